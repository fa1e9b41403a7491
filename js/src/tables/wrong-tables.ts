// Removes tables that hold wrong values, and every table that may have taken those values over.
import { sameContents } from '../store/parts.js';
import type { TableRecord } from '../store/store-index.js';
import { endingOf, metricOf, type TableId } from '../util/table-id.js';
import type { Catalogue, Sources } from './sources.js';

/** WDL and DTZ come from one solve, and every distance takes its sign from WDL. So a fault in either taints the ending. */
function taints({ table: wrong }: TableRecord, table: TableId): boolean {
  return table === wrong || (['wdl', 'dtz'].includes(metricOf(wrong)) && endingOf(table) === endingOf(wrong));
}

/** Gives a test of whether a table is tainted, or is built from one that is, however indirectly. */
function dependenceOn(wrong: TableRecord, catalogue: Catalogue): (table: TableId) => Promise<boolean> {
  const known = new Map<TableId, Promise<boolean>>();
  async function decide(table: TableId): Promise<boolean> {
    if (taints(wrong, table)) return true;
    // A table that this version cannot name was stored by a newer one, and is left alone.
    const [facts] = await catalogue.facts([table]).catch(() => []);
    return (await Promise.all((facts?.inputs ?? []).map(depends))).includes(true);
  }
  function depends(table: TableId): Promise<boolean> {
    const answer = known.get(table) ?? decide(table);
    known.set(table, answer);
    return answer;
  }
  return depends;
}

/** A table that came from elsewhere was built there, and so not from the wrong copy unless that came the same way. */
function mayBeBuiltFrom(wrong: TableRecord, { origin, source }: TableRecord): boolean {
  const mayBeSameSource = source === wrong.source || source === null || wrong.source === null;
  return origin === 'built' || (origin === wrong.origin && mayBeSameSource);
}

/** Names all that it removes. Their pins stay, and a mirror's wrong files are remembered. */
export async function removeWrongTables({ store, catalogue }: Sources, wrong: TableRecord[]): Promise<TableId[]> {
  const tests = wrong.map((record) => ({ record, depends: dependenceOn(record, catalogue) }));
  const removed = new Set<TableId>();
  await store.update(async (draft) => {
    for (const { record, depends } of tests) {
      for (const other of draft.tables.values()) {
        // A copy that has replaced the wrong one in the meantime stays.
        if (other.table === record.table && !sameContents(other, record)) continue;
        if (mayBeBuiltFrom(record, other) && (await depends(other.table))) removed.add(other.table);
      }
    }
    for (const table of removed) draft.tables.delete(table);
    draft.rejected = [...draft.rejected, ...wrong.filter(({ origin }) => origin === 'fetched')];
  });
  // Pages are only a cache, so they go whichever mirror they came from.
  for (const { table } of await store.ranges.list()) {
    if ((await Promise.all(tests.map(({ depends }) => depends(table)))).includes(true)) await store.dropRanges([table]);
  }
  return [...removed].sort();
}
