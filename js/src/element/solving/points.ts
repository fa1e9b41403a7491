// Compares results as they count over the board, where a cursed win and a blessed loss are draws.
import type { Category } from '../../index.js';

export const POINTS = { win: 2, draw: 1, loss: 0 };

/** A result that Syzygy files leave in doubt counts as the draw that is sure. */
export const points = (outcome: Category): number =>
  outcome === 'win' || outcome === 'loss' ? POINTS[outcome] : POINTS.draw;

/** What is proved of a position or a move: it is worth between `least` and `most` points. */
export interface Range {
  least: number;
  most: number;
}

/** Tables give one result, or `unknown`. A solution gives two bounds, which need not meet. */
export function rangeOf(known: { least: Category; most: Category } | Category | undefined): Range {
  if (!known || known === 'unknown') return { least: POINTS.loss, most: POINTS.win };
  const { least, most } = typeof known === 'string' ? { least: known, most: known } : known;
  return { least: points(least), most: points(most) };
}

/** The same range as the other side sees it. */
export const reversed = ({ least, most }: Range): Range => ({ least: POINTS.win - most, most: POINTS.win - least });
