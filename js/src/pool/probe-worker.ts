import { hasCode, TablebaseError } from '../errors.js';
import type { Platform } from '../platform/platform.js';
import type { SyzygyFile, Variant } from '../rpc/protocol.js';
import type { TableStore } from '../store/table-store.js';
import { abortError, ignore } from '../util/async.js';
import type { TableId } from '../util/table-id.js';
import { type CallWorker, WorkerHandle } from './handle.js';

/** The small worker that answers questions about positions. The first call starts it, and so does one after a crash. */
export class ProbeWorker {
  /** Hears of a Syzygy file that has turned out to be damaged. */
  onSkipped: (warning: TablebaseError) => void = ignore;
  private readonly syzygy = new Map<string, SyzygyFile>();
  private store: TableStore | undefined;
  private handle: WorkerHandle | undefined;
  private isClosed = false;

  constructor(
    private readonly platform: Platform,
    private readonly variant: Variant,
  ) {}

  get hasSyzygy(): boolean {
    return this.syzygy.size > 0;
  }

  readonly call: CallWorker = (name, ...args) =>
    this.isClosed ? Promise.reject(abortError()) : this.start().call(name, ...args);

  /** Keeps the worker's cached pages in step with a store, and tells the store which tables the answers used. */
  follow(store: TableStore): void {
    this.store = store;
    store.invalidations.add((tables) => this.noteTables(tables));
  }

  start(): WorkerHandle {
    if (this.handle && !this.handle.hasEnded) return this.handle;
    this.handle = new WorkerHandle(this.platform, this.variant);
    this.handle.events.used = (tables) => this.store?.usage.noteRead(tables);
    this.handle.events.skipped = (message) => this.onSkipped(new TablebaseError('corrupt-table', message));
    this.noteTables([...(this.store?.index.tables.keys() ?? [])]);
    for (const file of this.syzygy.values()) this.handle.call('addSyzygy', file).catch(ignore);
    return this.handle;
  }

  /** Names the files that were added. A bad one is skipped. */
  async addSyzygy(files: readonly SyzygyFile[], onSkipped: (warning: TablebaseError) => void): Promise<string[]> {
    const adding = files.map(async (file) => {
      const isAdded = await this.call('addSyzygy', file).catch((error) => {
        if (!hasCode(error, 'corrupt-table')) throw error;
        onSkipped(new TablebaseError(error.code, `${error.message} It is skipped.`));
      });
      if (isAdded) this.syzygy.set(file.name, file);
      return isAdded ? [file.name] : [];
    });
    return (await Promise.all(adding)).flat();
  }

  close(): void {
    this.isClosed = true;
    this.handle?.end();
  }

  private noteTables(tables: readonly TableId[]): void {
    const notes = tables.map((table) => ({ table, isStored: this.store?.has(table) ?? false }));
    this.handle?.call('noteTables', notes).catch(ignore);
  }
}
