// Assumptions name men by their squares, so the names have to follow the men from one position to the next.
import { read } from '@lichess-org/chessground/fen';
import type { Key } from '@lichess-org/chessground/types';
import type { Assumptions } from '../../index.js';

/** Gives `undefined` unless the JSON has the shape of `Assumptions`. The library checks the squares. */
export function readAssumptions(json: string): Assumptions | undefined {
  try {
    const { confine = [], still = [], keep = [], preventPromotion = [], ...unknown }: Assumptions = JSON.parse(json);
    const lists = [still, keep, preventPromotion, ...confine.map(({ man, squares }) => [man].concat(squares))];
    const isSound = lists.every((list) => list.every((entry) => typeof entry === 'string'));
    return isSound && !Object.keys(unknown).length ? { confine, still, keep, preventPromotion } : undefined;
  } catch {
    return undefined;
  }
}

export const isAssuming = (assumptions: Assumptions | undefined): boolean =>
  Object.values(assumptions ?? {}).some((list) => list?.length);

/**
 * The assumptions about the position `before`, as they apply to `after`, in which the man on `from` stands on `to`.
 * It works for a move taken back too. An assumption ends when its man is captured, or moves in breach of it.
 */
export function moveAssumptions(
  assumptions: Assumptions,
  before: string,
  after: string,
  from: string,
  to: string,
): Assumptions {
  const [old, now] = [read(before), read(after)];
  const squareOf = (man: string): string[] => {
    if (man === from) return [to];
    const { color, role } = old.get(man as Key) ?? {};
    const alike = [...now].flatMap(([square, piece]) => (piece.color === color && piece.role === role ? square : []));
    // A man that has left its square without being moved is either captured, or the rook in castling.
    return alike.includes(man as Key) ? [man] : alike.filter((square) => square !== to && !old.has(square));
  };
  const { confine = [], still = [], keep = [], preventPromotion = [] } = assumptions;
  return {
    confine: confine.flatMap(({ man, squares: listed }) => {
      // A man may always return to the square on which it was named.
      const squares = [...new Set([...listed, man])];
      return squareOf(man).flatMap((square) => (squares.includes(square) ? { man: square, squares } : []));
    }),
    still: still.filter((man) => squareOf(man)[0] === man),
    keep: keep.flatMap(squareOf),
    preventPromotion,
  };
}
