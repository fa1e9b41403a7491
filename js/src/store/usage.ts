import type { TableId } from '../util/table-id.js';
import { randomName } from './backend.js';
import type { TableRecord } from './store-index.js';

/** How long other tabs and processes respect a hold that is not renewed. */
const HOLD_MS = 15_000;

/**
 * Which tables this tab or process has read, and which it holds, so that eviction spares them. It is counted in
 * memory and saved to the index now and then.
 */
export class Usage {
  private readonly owner = randomName();
  private readonly holds = new Map<TableId, number>();
  private readonly reads = new Map<TableId, { lastUsed: number; uses: number }>();
  private hasSavedHolds = false;

  get needsSaving(): boolean {
    return this.reads.size > 0 || this.holds.size > 0 || this.hasSavedHolds;
  }

  /** Keeps tables from being evicted until the returned function is called. */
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

  noteRead(tables: Iterable<TableId>): void {
    const lastUsed = Date.now();
    for (const table of tables) this.reads.set(table, { lastUsed, uses: (this.reads.get(table)?.uses ?? 0) + 1 });
  }

  lastUsed(record: TableRecord): number {
    return this.reads.get(record.table)?.lastUsed ?? record.lastUsed;
  }

  isInUse({ table, heldBy, heldUntil }: TableRecord): boolean {
    const left = heldUntil - Date.now();
    return this.holds.has(table) || (heldBy !== this.owner && left > 0 && left <= HOLD_MS);
  }

  /** Moves what was counted into the records. */
  saveInto(records: Map<TableId, TableRecord>): void {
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
    this.hasSavedHolds = this.holds.size > 0;
  }
}
