import type { StoredTable } from '../results.js';
import { distinct, type TableId } from '../util/table-id.js';
import { fieldsOf, isTableId, readEntry } from './manifest.js';
import { type Entry, sameContents } from './parts.js';

export interface TableRecord extends Entry, Pick<StoredTable, 'origin' | 'source' | 'lastUsed'> {
  readonly uses: number;
  /** Roughly the seconds it would take to get the table again. */
  readonly cost: number;
  /** A tab or process that has the table in use, and until when that holds unless it is renewed. */
  readonly heldBy: string;
  readonly heldUntil: number;
}

/** A table that the user pinned by name, and every table that was pinned for its sake, itself included. */
export interface PinRequest {
  readonly table: TableId;
  readonly needs: readonly TableId[];
}

/** Which tables a store holds. A table exists once it is here, so it is entered after its parts are written. */
export interface StoreIndex {
  readonly tables: ReadonlyMap<TableId, TableRecord>;
  /** The tables that are never evicted. A pin may precede its table, and outlast a damaged copy. */
  readonly pins: ReadonlySet<TableId>;
  /** Why those tables are pinned. The earliest stores do not have this, so some pins may have no request. */
  readonly pinRequests: readonly PinRequest[];
  /** The fetched tables in which `verify` has found wrong values. A mirror that still offers one is not used. */
  readonly rejected: readonly TableRecord[];
}

/** An index that is being edited. */
export interface Draft extends StoreIndex {
  tables: Map<TableId, TableRecord>;
  pins: Set<TableId>;
  pinRequests: readonly PinRequest[];
  rejected: readonly TableRecord[];
}

export const EMPTY_INDEX: StoreIndex = { tables: new Map(), pins: new Set(), pinRequests: [], rejected: [] };

export const draftOf = (index: StoreIndex): Draft => ({
  ...index,
  tables: new Map(index.tables),
  pins: new Set(index.pins),
});

const amount = (value: unknown): number => (typeof value === 'number' && value > 0 && value < Infinity ? value : 0);
const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

/** The figures of use are only advice, so one that is missing or damaged reads as never used. */
export function recordOf(entry: Entry, usage: unknown): TableRecord {
  const { origin, source, lastUsed, uses, cost, heldBy, heldUntil } = fieldsOf(usage);
  return {
    ...entry,
    origin: origin === 'built' || origin === 'fetched' ? origin : 'imported',
    source: typeof source === 'string' ? source : null,
    lastUsed: amount(lastUsed),
    uses: amount(uses),
    cost: amount(cost),
    heldBy: typeof heldBy === 'string' ? heldBy : '',
    heldUntil: amount(heldUntil),
  };
}

const readRecords = (values: unknown): TableRecord[] =>
  listOf(values).flatMap((value) => {
    const entry = readEntry(value);
    return entry ? [recordOf(entry, value)] : [];
  });

/** Reads stored values. It leaves out damaged records, whose tables then count as missing. */
export function readIndex(records: unknown, pinned: unknown, requests: unknown, wrong: unknown): StoreIndex {
  const tables = new Map(readRecords(records).map((record) => [record.table, record]));
  const pinRequests = listOf(requests)
    .map(fieldsOf)
    .flatMap(({ table, needs }) => (isTableId(table) ? [{ table, needs: listOf(needs).filter(isTableId) }] : []));
  return { tables, pins: new Set(listOf(pinned).filter(isTableId)), pinRequests, rejected: readRecords(wrong) };
}

/** The tables that were added, removed or given other contents. */
export const changedTables = (before: StoreIndex, after: StoreIndex): TableId[] =>
  distinct([...before.tables.keys(), ...after.tables.keys()]).filter(
    (table) => !sameContents(before.tables.get(table), after.tables.get(table)),
  );

export const samePins = (a: StoreIndex, b: StoreIndex): boolean =>
  a.pins.size === b.pins.size && [...a.pins].every((table) => b.pins.has(table));

/** Whether tables were removed and none added: a change that must succeed even in a full store. */
export function isRemoval(before: StoreIndex, after: StoreIndex): boolean {
  const changed = changedTables(before, after);
  return changed.length > 0 && !changed.some((table) => after.tables.has(table));
}

export const hashesIn = (index: StoreIndex): Set<string> =>
  new Set([...index.tables.values()].flatMap((record) => record.parts.map((part) => part.hash)));

/** The hashes of the parts that `before` lists and `after` does not. */
export function droppedParts(before: StoreIndex, after: StoreIndex): string[] {
  const kept = hashesIn(after);
  return [...hashesIn(before)].filter((hash) => !kept.has(hash));
}
