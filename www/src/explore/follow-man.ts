import { read } from '@lichess-org/chessground/fen';
import type { Key } from '@lichess-org/chessground/types';

/** Where the man on `square` stands after one move, made or taken back. A captured man stands nowhere. */
function afterMove(square: Key, before: string, after: string): Key | undefined {
  const [old, now] = [read(before), read(after)];
  const man = old.get(square);
  if (now.get(square)?.color === man?.color) return square;
  const arrivals = [...now].filter(([key, { color }]) => color === man?.color && old.get(key)?.color !== color);
  // Two men arrive in castling, and a pawn that promotes arrives as another man.
  return (arrivals.find(([, { role }]) => role === man?.role) ?? arrivals[0])?.[0];
}

/**
 * Follows a man from the end of one line to the end of another: back to where they part, and then forward.
 * Each line is a list of FENs, and both start in the same position.
 */
export function followMan(square: string, from: string[], to: string[]): string | undefined {
  const parting = from.findIndex((fen, ply) => fen !== to[ply]);
  const shared = parting < 0 ? from.length : parting;
  if (shared === 0) return undefined;
  const way = [...from.slice(shared - 1).reverse(), ...to.slice(shared)];
  return way
    .slice(1)
    .reduce<Key | undefined>((at, fen, index) => at && afterMove(at, way[index] as string, fen), square as Key);
}

/** The square if a man stands on it, and otherwise that of the king whose side is to move. */
export function manOrKing(square: string | undefined, fen: string): string | undefined {
  const men = read(fen);
  if (men.has(square as Key)) return square;
  return [...men].find(([, { role, color }]) => role === 'king' && fen.includes(` ${color[0]} `))?.[0];
}
