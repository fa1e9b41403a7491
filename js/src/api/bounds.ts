// Comparing what `solve` has proved.
import type { Bound, Solution, SolvedMove } from '../results.js';
import { sum } from '../util/bytes.js';

const BOUNDS: readonly Bound[] = ['loss', 'blessed-loss', 'draw', 'cursed-win', 'win'];

export const isBelow = (a: Bound, b: Bound): boolean => BOUNDS.indexOf(a) < BOUNDS.indexOf(b);

const gap = ({ least, most }: Solution | SolvedMove): number => BOUNDS.indexOf(most) - BOUNDS.indexOf(least);

/** Lower for a solution that says more, first of the position and then of its moves. */
export const doubt = (solution: Solution): number => 1000 * gap(solution) + sum(solution.moves, gap);
