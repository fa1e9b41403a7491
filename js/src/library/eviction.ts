import { isVerdict } from './names.js';
import type { TableRecord } from './stores/ledger.js';

/** How much it would hurt to lose a table: more if it is costly to get again, used often, or used lately. */
function worth({ cost, uses, lastUsed }: TableRecord, now: number): number {
  const idleMinutes = Math.max(0, now - lastUsed) / 60_000;
  return ((1 + cost) * Math.log2(2 + uses)) / (1 + idleMinutes);
}

/** The tables to give up for `bytes` of room, distances before WDL, or `undefined` if all would not do. */
export function chooseVictims(
  candidates: readonly TableRecord[],
  bytes: number,
  now: number,
): TableRecord[] | undefined {
  const ranked = [...candidates].sort(
    (a, b) => Number(isVerdict(a.table)) - Number(isVerdict(b.table)) || worth(a, now) - worth(b, now),
  );
  let freed = 0;
  for (const [i, record] of ranked.entries()) {
    freed += record.bytes;
    if (freed >= bytes) return ranked.slice(0, i + 1);
  }
  return undefined;
}
