import type { TableRecord } from './stores/ledger.js';
import { randomName } from './stores/store.js';
import type { TableId } from './types.js';

/** How long other tabs and processes respect a hold that is not renewed. */
const HOLD_MS = 15_000;

/** What this library reads and has in use. It is noted in memory and entered in the ledger now and then. */
export class Activity {
  private readonly owner = randomName();
  private readonly holds = new Map<TableId, number>();
  private readonly reads = new Map<TableId, { lastUsed: number; uses: number }>();
  private hasEnteredHolds = false;

  get needsEntering(): boolean {
    return this.reads.size > 0 || this.holds.size > 0 || this.hasEnteredHolds;
  }

  hold(tables: Iterable<TableId>): () => void {
    const held = [...tables];
    for (const table of held) this.holds.set(table, (this.holds.get(table) ?? 0) + 1);
    return () => {
      for (const table of held.splice(0)) {
        const count = (this.holds.get(table) ?? 1) - 1;
        if (count > 0) this.holds.set(table, count);
        else this.holds.delete(table);
      }
    };
  }

  noteRead(table: TableId): void {
    this.reads.set(table, { lastUsed: Date.now(), uses: (this.reads.get(table)?.uses ?? 0) + 1 });
  }

  lastUsed(record: TableRecord): number {
    return this.reads.get(record.table)?.lastUsed ?? record.lastUsed;
  }

  isInUse({ table, heldBy, heldUntil }: TableRecord): boolean {
    const left = heldUntil - Date.now();
    return this.holds.has(table) || (heldBy !== this.owner && left > 0 && left <= HOLD_MS);
  }

  /** Moves what was noted into the records. */
  enter(records: Map<TableId, TableRecord>): void {
    for (const [table, { lastUsed, uses }] of this.reads) {
      const record = records.get(table);
      if (record) records.set(table, { ...record, lastUsed, uses: record.uses + uses });
    }
    this.reads.clear();
    const now = Date.now();
    for (const [table, record] of records) {
      if (!this.holds.has(table)) {
        if (record.heldBy === this.owner) records.set(table, { ...record, heldBy: '', heldUntil: 0 });
      } else if (record.heldUntil < now + HOLD_MS / 2) {
        records.set(table, { ...record, heldBy: this.owner, heldUntil: now + HOLD_MS });
      }
    }
    this.hasEnteredHolds = this.holds.size > 0;
  }
}
