import { TablebaseError } from '../errors.js';
import { exportTables, importTables } from './archive.js';
import { PATIENCE, type Patience } from './http.js';
import { bytesOf, Intake } from './intake.js';
import { Keeper } from './keeper.js';
import { byTable } from './manifest.js';
import { Mirror } from './mirror.js';
import { endingOf, metricOf } from './names.js';
import type { Bytes } from './parts.js';
import { Planner } from './planner.js';
import { Queue } from './queue.js';
import { dropDamaged, readFile, readPages } from './reading.js';
import { Request } from './request.js';
import { endingsIn } from './sets.js';
import type { Store } from './stores/store.js';
import { type Sources, supply } from './supplier.js';
import type {
  Builder,
  Catalogue,
  ObtainOptions,
  PageWant,
  Plan,
  QueuedJob,
  StorageInfo,
  StoredTable,
  TableId,
} from './types.js';
import { checkAborted } from './waiting.js';

export interface LibraryOptions {
  store: Store;
  catalogue: Catalogue;
  builder: Builder;
  mirror?: string | URL | undefined;
  budgetBytes?: number | undefined;
  patience?: Patience | undefined;
}

/** How often a read gets its tables anew before it gives up on a store that keeps losing them. */
const MAX_READS = 4;

/** The tables of one store: gets those that are missing, keeps them within a budget, and reads them. */
export class Library {
  private readonly sources: Sources;
  private readonly keeper: Keeper;
  private readonly jobs: Queue;
  private readonly patience: Patience;
  private readonly requests = new Set<Request>();
  private readonly closing = new AbortController();

  private constructor({ store, catalogue, builder, budgetBytes, patience }: LibraryOptions) {
    const keeper = new Keeper(store);
    this.keeper = keeper;
    this.sources = { keeper, catalogue, builder, intake: new Intake(keeper, budgetBytes), mirror: undefined };
    this.jobs = new Queue(store, (job, turn) => supply(this.sources, job, turn), builder.sideBySide);
    this.patience = patience ?? PATIENCE;
  }

  static async open(options: LibraryOptions): Promise<Library> {
    const library = new Library(options);
    try {
      library.setMirror(options.mirror);
      await library.keeper.open();
    } catch (error) {
      options.store.close?.();
      throw error;
    }
    return library;
  }

  setMirror(address: string | URL | undefined): void {
    this.sources.mirror = address ? new Mirror(address, this.patience, this.closing.signal) : undefined;
  }

  /** From the cached ledger, which `obtain`, `plan` and `list` bring up to date. */
  has(table: TableId): boolean {
    return this.keeper.has(table);
  }

  /** Marks tables as in use, and so safe from eviction, until the returned function is called. */
  hold(tables: Iterable<TableId>): () => void {
    return this.keeper.activity.hold(tables);
  }

  /** Counts as a use of tables that were read from pages kept elsewhere. It touches no storage. */
  noteUse(tables: Iterable<TableId>): void {
    for (const table of tables) this.keeper.activity.noteRead(table);
  }

  /** Hears of tables that were added, removed or replaced, here or in another tab. None if only pins changed. */
  onChange(listener: (tables: TableId[]) => void): () => void {
    return this.keeper.changes.add(listener);
  }

  endings(names: readonly string[]): Promise<string[]> {
    return endingsIn(this.sources.catalogue, names);
  }

  async plan(tables: readonly TableId[], options: ObtainOptions = {}): Promise<Plan> {
    const planner = new Planner(this.sources, options.missing === 'fail' ? { ...options, missing: 'auto' } : options);
    await this.keeper.refresh();
    await planner.add(tables);
    return planner.summary();
  }

  /** Resolves when all these tables are stored. */
  async obtain(tables: readonly TableId[], options: ObtainOptions = {}): Promise<void> {
    checkAborted(this.closing.signal);
    checkAborted(options.signal);
    const request = new Request(this.sources, this.jobs, options);
    this.requests.add(request);
    await request.run(tables).finally(() => this.requests.delete(request));
  }

  /** Obtains what is missing. Each page has a buffer of its own, and one past the end of its file is empty. */
  readPages(wants: readonly PageWant[], options: ObtainOptions = {}): Promise<Bytes[]> {
    return this.read([...new Set(wants.map((want) => want.table))], options, () => readPages(this.keeper, wants));
  }

  readFile(table: TableId, options: ObtainOptions = {}): Promise<Bytes> {
    return this.read([table], options, () => readFile(this.keeper, table));
  }

  /** Removes those of the tables that are damaged, keeps their pins, and says which they were. */
  dropDamaged(tables: readonly TableId[]): Promise<TableId[]> {
    return dropDamaged(this.keeper, this.sources.catalogue, tables);
  }

  async list(): Promise<StoredTable[]> {
    await this.keeper.refresh();
    const { tables, pins } = this.keeper.ledger;
    return [...tables.values()].sort(byTable).map((record) => {
      const { table, bytes, origin } = record;
      const lastUsed = this.keeper.activity.lastUsed(record);
      return {
        table,
        ending: endingOf(table),
        metric: metricOf(table),
        bytes,
        origin,
        lastUsed,
        pinned: pins.has(table),
      };
    });
  }

  async storage(): Promise<StorageInfo> {
    const { store } = this.keeper;
    const [{ quotaBytes, persistent }, budget] = await Promise.all([
      store.capacity(),
      this.sources.intake.budget(),
      this.keeper.refresh(),
    ]);
    const usedBytes = bytesOf(this.keeper.ledger.tables.values());
    const budgetBytes = budget < Infinity ? budget : null;
    return { kind: store.kind, usedBytes, budgetBytes, quotaBytes, persistent, notice: store.notice ?? null };
  }

  /** Removes tables and their pins. */
  remove(tables: readonly TableId[]): Promise<void> {
    return this.keeper.update((draft) => {
      for (const table of tables) {
        draft.tables.delete(table);
        draft.pins.delete(table);
      }
    });
  }

  /** A table may be pinned before it is stored. */
  pin(tables: readonly TableId[]): Promise<void> {
    this.keeper.store.persist?.();
    return this.keeper.update(({ pins }) => {
      for (const table of tables) pins.add(table);
    });
  }

  unpin(tables: readonly TableId[]): Promise<void> {
    return this.keeper.update(({ pins }) => {
      for (const table of tables) pins.delete(table);
    });
  }

  queue(): QueuedJob[] {
    return this.jobs.list();
  }

  /** Ends the job that has this table in hand. Every request that waits for it rejects with an `AbortError`. */
  cancel(table: TableId): void {
    this.jobs.cancel(table);
  }

  onQueue(listener: () => void): () => void {
    return this.jobs.changes.add(listener);
  }

  /** The bytes of an export file, a part at a time. */
  export(tables: readonly TableId[]): AsyncGenerator<Bytes> {
    return exportTables(this.keeper, tables);
  }

  async exportBlob(tables: readonly TableId[]): Promise<Blob> {
    // A blob for each piece lets the browser move them to disk as they come.
    const pieces: Blob[] = [];
    for await (const piece of this.export(tables)) pieces.push(new Blob([piece]));
    return new Blob(pieces, { type: 'application/octet-stream' });
  }

  import(file: Blob | ArrayBuffer | Uint8Array, options: Pick<ObtainOptions, 'signal'> = {}): Promise<TableId[]> {
    const archive = 'arrayBuffer' in file ? file : new Blob([file as ArrayBuffer | Bytes]);
    return importTables(this.sources, archive, [this.closing.signal, ...(options.signal ? [options.signal] : [])]);
  }

  /** Cancels every request, and resolves when what was finished is stored. */
  async close(): Promise<void> {
    this.closing.abort();
    for (const request of this.requests) request.end();
    await this.jobs.close();
    await this.keeper.close();
  }

  private async read<T>(tables: TableId[], options: ObtainOptions, read: () => Promise<T | undefined>): Promise<T> {
    const release = this.hold(tables);
    try {
      for (let attempt = 0; attempt < MAX_READS; attempt++) {
        checkAborted(options.signal);
        if (!tables.every((table) => this.has(table))) await this.obtain(tables, options);
        const result = await read();
        if (result) return result;
      }
    } finally {
      release();
    }
    throw new TablebaseError('corrupt-table', `The storage keeps losing one of ${tables.join(', ')}.`);
  }
}
