import { read } from '@lichess-org/chessground/fen';
import type { Piece, Role } from '@lichess-org/chessground/types';
import { h } from 'preact';
import { FILES } from '../explore/setup';

export const ROLES: Record<string, Role> = {
  K: 'king',
  Q: 'queen',
  R: 'rook',
  B: 'bishop',
  N: 'knight',
  P: 'pawn',
};

/** Chessground's style sheet draws a `<piece>` inside a `.cg-wrap`. */
export function PieceIcon({ piece }: { piece: Piece }) {
  return (
    <span class="cg-wrap piece-icon" aria-hidden="true">
      {h('piece', { class: `${piece.color} ${piece.role}` })}
    </span>
  );
}

/** A small still board, beside a text that says what it shows. */
export function Diagram({ fen }: { fen: string }) {
  return (
    <span class="diagram" aria-hidden="true">
      {[...read(fen)].map(([square, piece]) => (
        <span
          key={square}
          style={{ gridColumn: `${FILES.indexOf(square.charAt(0)) + 1}`, gridRow: `${9 - Number(square[1])}` }}
        >
          <PieceIcon piece={piece} />
        </span>
      ))}
    </span>
  );
}
