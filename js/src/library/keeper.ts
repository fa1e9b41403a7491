import { Activity } from './activity.js';
import { sameContents } from './parts.js';
import { changedTables, EMPTY_LEDGER, hashesIn, type Ledger, samePins, type TableRecord } from './stores/ledger.js';
import { lock, type Store } from './stores/store.js';
import type { TableId } from './types.js';
import { ignore, Listeners, repeat } from './waiting.js';

const WRITE_LOCK = 'write';
const UPKEEP_MS = 2000;

/** How long an interrupted download can be resumed. */
const RESUME_MS = 24 * 60 * 60 * 1000;

/** A ledger being edited. */
export interface Draft {
  tables: Map<TableId, TableRecord>;
  pins: Set<TableId>;
}

/**
 * Keeps a store's ledger: a cached copy for readers, and one writer at a time across tabs and processes.
 * Parts are only written under the same lock, so a part that its holder finds unlisted is a leftover.
 */
export class Keeper {
  readonly store: Store;
  readonly activity = new Activity();
  readonly changes = new Listeners<TableId[]>();
  ledger: Ledger = EMPTY_LEDGER;
  private tickets = 0;
  private adoptedTicket = 0;
  private lastWrite: Promise<unknown> = Promise.resolve();
  private writes = 0;
  private hasLock = false;
  private stopUpkeep: () => void = ignore;

  constructor(store: Store) {
    this.store = store;
  }

  async open(): Promise<void> {
    this.store.watch?.(() => void this.refresh().catch(ignore));
    await this.refresh();
    this.lastWrite = this.reclaim().catch(ignore);
    this.stopUpkeep = repeat(UPKEEP_MS, async () => this.writes === 0 && this.enterActivity());
  }

  has(table: TableId): boolean {
    return this.ledger.tables.has(table);
  }

  async refresh(): Promise<void> {
    // Nobody else can change the ledger while we have the lock.
    if (!this.hasLock) await this.load();
  }

  /** Edits the ledger, all or nothing, then deletes the parts that no table lists any more. */
  update(edit: (draft: Draft) => unknown): Promise<void> {
    this.writes++;
    const write = this.lastWrite.then(() => this.write(edit)).finally(() => this.writes--);
    this.lastWrite = write.catch(ignore);
    return write;
  }

  /** Drops damaged tables and keeps their pins. One that was replaced in the meantime stays. */
  async drop(records: readonly TableRecord[]): Promise<void> {
    if (records.length === 0) return;
    await this.update(({ tables }) => {
      for (const record of records) if (sameContents(record, tables.get(record.table))) tables.delete(record.table);
    });
  }

  async close(): Promise<void> {
    this.stopUpkeep();
    await this.lastWrite;
    await this.enterActivity().catch(ignore);
    this.store.close?.();
  }

  private async write(edit: (draft: Draft) => unknown): Promise<void> {
    const unlock = await lock(this.store, WRITE_LOCK);
    try {
      const before = await this.load();
      this.hasLock = true;
      const draft = { tables: new Map(before.tables), pins: new Set(before.pins) };
      this.activity.enter(draft.tables);
      try {
        await edit(draft);
        await this.save(draft, before);
      } catch (error) {
        await this.sweep().catch(ignore);
        throw error;
      }
      await this.load();
      if (changedTables(before, draft).some((table) => before.tables.has(table))) await this.sweep().catch(ignore);
    } finally {
      this.hasLock = false;
      await unlock();
    }
  }

  private async save(draft: Draft, before: Ledger): Promise<void> {
    const isKept = ([table, record]: [TableId, TableRecord]): boolean => draft.tables.get(table) === record;
    const isSame = draft.tables.size === before.tables.size && [...before.tables].every(isKept);
    if (!isSame || !samePins(before, draft)) await this.store.save(draft, before);
  }

  private async enterActivity(): Promise<void> {
    if (this.activity.needsEntering) await this.update(ignore);
  }

  /** Deletes what a closed tab or a killed process left behind. */
  private async reclaim(): Promise<void> {
    if (await this.store.isBlank?.()) return;
    await this.store.downloads.expire(Date.now() - RESUME_MS);
    // Opening does not wait for another writer: the next opening or removal sweeps instead.
    const unlock = await this.store.tryLock(WRITE_LOCK);
    if (unlock) await this.sweep().finally(unlock);
  }

  private async sweep(): Promise<void> {
    await this.store.keepParts(hashesIn(await this.load()));
  }

  private async load(): Promise<Ledger> {
    const ticket = ++this.tickets;
    const ledger = await this.store.load();
    this.adopt(ledger, ticket);
    return ledger;
  }

  /** Loads may finish out of order. The one that began last has seen the most. */
  private adopt(ledger: Ledger, ticket: number): void {
    if (ticket < this.adoptedTicket) return;
    this.adoptedTicket = ticket;
    const before = this.ledger;
    if (ledger === before) return;
    this.ledger = ledger;
    const changed = changedTables(before, ledger);
    if (changed.length > 0 || !samePins(before, ledger)) this.changes.emit(changed);
  }
}
