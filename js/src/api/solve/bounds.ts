// Comparing what `solve` has proved.
import type { Bound, Solution, SolvedMove } from '../../results.js';
import { sum } from '../../util/bytes.js';

const BOUNDS: readonly Bound[] = ['loss', 'blessed-loss', 'draw', 'cursed-win', 'win'];

export const isBelow = (a: Bound, b: Bound): boolean => BOUNDS.indexOf(a) < BOUNDS.indexOf(b);

const gap = ({ least, most }: Solution | SolvedMove): number => BOUNDS.indexOf(most) - BOUNDS.indexOf(least);

/** Lower for a solution that says more, first of the position and then of its moves. */
export const doubt = (solution: Solution): number => 1000 * gap(solution) + sum(solution.moves, gap);

/** Leaves out each move for which there is another that is proved to be as good, and that may be better. */
export function movesInPlay<Move extends Pick<SolvedMove, 'least' | 'most'>>(moves: Move[]): Move[] {
  const beats = (a: Move, b: Move) => !isBelow(a.least, b.most) && isBelow(b.least, a.most);
  return moves.filter((move) => !moves.some((other) => beats(other, move)));
}

/** A win or a loss is of use only with some distance, by which the winner makes progress. */
export const isPlayable = ({ least, most, plies, mateWithin }: SolvedMove): boolean =>
  least === most && (least === 'draw' || plies !== null || mateWithin !== null);

/** Whether the result is exact, and the first move is proved to keep it. */
export const hasBestMove = ({ exact, least, moves: [first] }: Solution): boolean =>
  exact && (!first || (first.least === least && isPlayable(first)));

/** The moves to a mate that is proved. For a move, its own ply is added to the distances after it. */
export function mateOf({ dtm, mateWithin }: Solution | SolvedMove, added: number) {
  if (!mateWithin) return undefined;
  return { moves: Math.ceil((mateWithin + added) / 2), isExact: Math.abs(dtm ?? 0) === mateWithin };
}
