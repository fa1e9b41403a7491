// Reads the men out of a FEN without the library, for drawing and describing them. It checks no rule of chess.
import { read } from '@lichess-org/chessground/fen';
import type { Role } from '@lichess-org/chessground/types';
import type { Side } from '../index.js';

const ROLES: Role[] = ['king', 'queen', 'rook', 'bishop', 'knight', 'pawn'];

/** The men of one side, from the king down to the pawns. */
export function menOf(fen: string, side: Side): { role: Role; square: string }[] {
  const men = [...read(fen)].filter(([, { color }]) => color === side).map(([square, { role }]) => ({ role, square }));
  return men.sort((a, b) => ROLES.indexOf(a.role) - ROLES.indexOf(b.role));
}

/** The first field of a FEN, wherever it stands in the text, if it has eight ranks of eight squares. */
export function placementIn(text: string): string | undefined {
  const [placement = ''] = /[1-8pnbrqk]+(\/[1-8pnbrqk]+){7,}/i.exec(text.slice(0, 1000)) ?? [];
  const squares = placement.replace(/\d/g, (empty) => '.'.repeat(Number(empty)));
  return /^[^/]{8}(\/[^/]{8}){7}$/.test(squares) ? placement : undefined;
}
