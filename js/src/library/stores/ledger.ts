import { fieldsOf, readEntry } from '../manifest.js';
import { type Entry, sameContents } from '../parts.js';
import type { Origin, TableId } from '../types.js';

export interface Usage {
  readonly origin: Origin;
  readonly lastUsed: number;
  readonly uses: number;
  /** Roughly the seconds it would take to get the table again. */
  readonly cost: number;
  /** A tab or process that has the table in use, and until when that holds unless it is renewed. */
  readonly heldBy: string;
  readonly heldUntil: number;
}

export type TableRecord = Entry & Usage;

/** Which tables a store holds. A table exists once it is here, so it is entered after its parts are written. */
export interface Ledger {
  readonly tables: ReadonlyMap<TableId, TableRecord>;
  /** Apart from the records, so that a pin may precede its table and outlast a damaged copy. */
  readonly pins: ReadonlySet<TableId>;
}

export const EMPTY_LEDGER: Ledger = { tables: new Map(), pins: new Set() };

const amount = (value: unknown): number => (typeof value === 'number' && value > 0 && value < Infinity ? value : 0);

/** Usage is only advice, so what is missing or damaged reads as never used. */
export function readUsage(value: unknown): Usage {
  const { origin, lastUsed, uses, cost, heldBy, heldUntil } = fieldsOf(value);
  return {
    origin: origin === 'built' || origin === 'fetched' ? origin : 'imported',
    lastUsed: amount(lastUsed),
    uses: amount(uses),
    cost: amount(cost),
    heldBy: typeof heldBy === 'string' ? heldBy : '',
    heldUntil: amount(heldUntil),
  };
}

/** Leaves out damaged records, whose tables then count as missing. */
export function readRecords(values: readonly unknown[]): Map<TableId, TableRecord> {
  const records = new Map<TableId, TableRecord>();
  for (const value of values) {
    const entry = readEntry(value);
    if (entry) records.set(entry.table, { ...entry, ...readUsage(value) });
  }
  return records;
}

/** The tables that were added, removed or given other contents. */
export function changedTables(before: Ledger, after: Ledger): TableId[] {
  const tables = new Set([...before.tables.keys(), ...after.tables.keys()]);
  return [...tables].filter((table) => !sameContents(before.tables.get(table), after.tables.get(table)));
}

export const samePins = (a: Ledger, b: Ledger): boolean =>
  a.pins.size === b.pins.size && [...a.pins].every((table) => b.pins.has(table));

/** Whether tables were removed and none added: a change that must succeed even in a full store. */
export function isRemoval(before: Ledger, after: Ledger): boolean {
  const changed = changedTables(before, after);
  return changed.length > 0 && !changed.some((table) => after.tables.has(table));
}

export const hashesIn = (ledger: Ledger): Set<string> =>
  new Set([...ledger.tables.values()].flatMap((record) => record.parts.map((part) => part.hash)));
