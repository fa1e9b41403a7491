// Which ranges of a mirror's files to ask for. Every request costs a round trip, so a few more bytes often save time.
import type { FileRange } from '../rpc/protocol.js';
import { endingOf, isWdl, type TableId } from '../util/table-id.js';

const KIB = 1024;

/** Ranges that lie this close are asked for as one. */
const GAP_BYTES = 4 * KIB;

/**
 * About how long a table's header is, going by the tables of up to five men. A header has an entry for each block,
 * pawns allow less symmetry, and a table of distances mostly leaves out one side to move. Too low a guess costs a
 * round trip.
 */
function headerBytes(table: TableId): number {
  const [men = '', pawnSquares] = endingOf(table).split('-');
  const [count, pawns] = [men.length - 1, men.split('P').length - 1];
  if (pawnSquares) return 4 * KIB;
  if (count < 5) return pawns < 2 ? KIB : 7 * KIB;
  return (pawns > 0 ? (isWdl(table) ? 48 : 28) : isWdl(table) ? 17 : 10) * KIB;
}

/** Widens a want of a file's first bytes, which only say how long its header is, to the whole header. */
export const withHeader = (want: FileRange): FileRange =>
  want.start === 0 ? { ...want, end: Math.max(want.end, headerBytes(want.table)) } : want;

/** Joins the ranges of one file that overlap or lie close. */
export function joinNear(ranges: readonly FileRange[]): FileRange[] {
  const joined: FileRange[] = [];
  for (const range of [...ranges].sort((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (last && range.start <= last.end + GAP_BYTES) last.end = Math.max(last.end, range.end);
    else joined.push({ ...range });
  }
  return joined;
}
