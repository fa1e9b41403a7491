import { hasCode, TablebaseError } from '../errors.js';
import { HTTP_POLICY, type HttpPolicy } from '../mirror/http.js';
import { Mirror } from '../mirror/mirror.js';
import type { OpenOptions } from '../options.js';
import type { Plan } from '../results.js';
import type { FileRange, RangeRead } from '../rpc/protocol.js';
import { readArchive } from '../store/archive.js';
import type { Backend } from '../store/backend.js';
import { sideFilesInMemory } from '../store/memory.js';
import { sameContents } from '../store/parts.js';
import { uncovered } from '../store/range-cache.js';
import { TableLostError, TableStore } from '../store/table-store.js';
import { TableWriter } from '../store/table-writer.js';
import { checkAborted, withSignal } from '../util/async.js';
import type { Bytes } from '../util/bytes.js';
import { RETRY_AT_ONCE, RetryableError, retry } from '../util/retry.js';
import type { TableId } from '../util/table-id.js';
import { noMirror, Planner } from './planner.js';
import { Queue } from './queue.js';
import { RemoteReader } from './remote-reader.js';
import { request } from './request.js';
import { checkFile, runJob } from './run-job.js';
import type { Catalogue, ObtainOptions, Sources } from './sources.js';

/** A message names more tables than this only by the first and the last. */
const MOST_NAMED = 10;

export interface ManagerOptions
  extends Pick<Sources, 'catalogue' | 'pool'>,
    Pick<OpenOptions, 'mirror' | 'trustMirror' | 'budgetBytes' | 'evict'> {
  backend: Backend;
  httpPolicy?: HttpPolicy;
}

/** The tables of one store. It reads them, gets those that are missing, and replaces those that are damaged. */
export class TableManager implements Sources {
  readonly store: TableStore;
  readonly writer: TableWriter;
  readonly queue: Queue;
  readonly catalogue: Catalogue;
  readonly pool: Sources['pool'];
  /** The mirror that pages are read from, whether it is trusted or not. */
  pageMirror: Mirror | undefined;
  private readonly remote = new RemoteReader(this);
  private readonly closing = new AbortController();

  private constructor(private readonly options: ManagerOptions) {
    this.catalogue = options.catalogue;
    this.pool = options.pool;
    // The pages of a mirror that is not trusted neither join those that the store keeps, nor displace them.
    this.store = new TableStore(options.backend, this.trustsMirror ? options.backend.ranges : sideFilesInMemory());
    this.writer = new TableWriter(this.store, options.budgetBytes, options.evict ?? true);
    this.queue = new Queue(this.store, (job, signal) => runJob(this, job, signal), this.pool.smallBuildsAtOnce);
  }

  static async open(options: ManagerOptions): Promise<TableManager> {
    const manager = new TableManager(options);
    try {
      manager.setMirror(options.mirror);
      await manager.store.open();
    } catch (error) {
      options.backend.close?.();
      throw error;
    }
    return manager;
  }

  /** The mirror that whole tables are fetched from. They are stored and built on, so it must be a trusted one. */
  get mirror(): Mirror | undefined {
    return this.trustsMirror ? this.pageMirror : undefined;
  }

  get trustsMirror(): boolean {
    return this.options.trustMirror ?? true;
  }

  setMirror(address: string | URL | undefined): void {
    const policy = this.options.httpPolicy ?? HTTP_POLICY;
    this.pageMirror = address
      ? new Mirror(address, policy, this.closing.signal, () => this.store.index.rejected)
      : undefined;
  }

  async plan(tables: readonly TableId[], options: ObtainOptions = {}): Promise<Plan> {
    const sources = options.missing === 'pages' ? { ...this, mirror: this.pageMirror } : this;
    const planner = new Planner(sources, options.missing === 'fail' ? { ...options, missing: 'auto' } : options);
    await this.store.refresh();
    await planner.add(tables);
    return planner.summary();
  }

  /** Resolves when all these tables are stored. */
  obtain(tables: readonly TableId[], options: ObtainOptions = {}): Promise<void> {
    const release = this.store.usage.hold(tables);
    return withSignal([this.closing.signal, options.signal], (signal) =>
      request(this, this.queue, tables, { ...options, signal }),
    ).finally(release);
  }

  /** Gets what the store lacks for these wants: whole tables or, under the policy `pages`, just the ranges. */
  async getRanges(wants: FileRange[], ahead: FileRange[], options: ObtainOptions): Promise<RangeRead[]> {
    const { store, pageMirror } = this;
    if (options.missing === 'pages') await store.refresh();
    const lacking = wants.filter(
      (want) => !store.has(want.table) && uncovered(want, store.ranges.of(want.table)).length > 0,
    );
    const [first] = lacking;
    if (!first) return [];
    if (options.missing === 'pages') {
      if (!pageMirror) throw noMirror(first.table);
      return this.remote.read(pageMirror, lacking, ahead, options);
    }
    await this.obtain(
      lacking.map(({ table }) => table),
      options,
    );
    return [];
  }

  async readFile(table: TableId, options: ObtainOptions = {}): Promise<Bytes> {
    if (!this.store.has(table)) await this.obtain([table], options);
    return this.store.readFile(table);
  }

  /**
   * The one place that repairs a table. If `work` fails on a table that is damaged or has gone, the table is
   * dropped, and `work` starts again and gets it anew. One that proves sound gets its second try too, since another
   * call may just have replaced it.
   */
  withRepair<T>(options: ObtainOptions, work: () => Promise<T>): Promise<T> {
    const { missing, signal } = options;
    const repair = async (error: unknown): Promise<never> => {
      const isLost = error instanceof TableLostError;
      if (!(isLost || hasCode(error, 'corrupt-table', 'unsupported'))) throw error;
      const { table } = error as TablebaseError;
      if (table === undefined || signal?.aborted) throw error;
      if (!isLost && !this.store.has(table)) this.pageMirror?.distrustRanges(table);
      if (await this.dropIfDamaged(table)) options.onDamaged?.(table);
      if (!isLost && missing === 'fail' && !this.store.has(table)) throw error;
      throw new RetryableError(error, isLost ? 1 : 2, table);
    };
    return retry(RETRY_AT_ONCE, () => work().catch(repair), signal);
  }

  /** Stores the tables of an archive one by one, so those ahead of a damaged one are kept. */
  async import(archive: Blob, signal?: AbortSignal): Promise<TableId[]> {
    const contents = await readArchive(archive);
    const tables = contents.map(({ entry }) => entry.table);
    const source = (archive as Partial<File>).name || null;
    const release = this.store.usage.hold(tables);
    let imported = 0;
    try {
      for (const { entry, read } of contents) {
        await checkFile(this, entry.table, read, 'the import file');
        // The archive may be gone by the time the table is wanted again, so its cost is that of a build.
        const [facts] = await this.catalogue.facts([entry.table]);
        checkAborted(signal);
        await this.writer.add({ entry, read, origin: 'imported', source, cost: facts?.seconds ?? 0 });
        imported++;
      }
    } catch (cause) {
      if (!(cause instanceof TablebaseError) || imported === 0) throw cause;
      const names =
        imported > MOST_NAMED ? `${tables[0]} to ${tables[imported - 1]}` : tables.slice(0, imported).join(', ');
      const kept = `${imported} of its ${tables.length} tables had been imported by then, and stay: ${names}.`;
      throw new TablebaseError(cause.code, `${cause.message} ${kept}`, { cause });
    } finally {
      release();
    }
    return tables;
  }

  /** Cancels every request, and resolves when what was finished is stored. */
  async close(): Promise<void> {
    this.closing.abort();
    await this.queue.close();
    await this.store.close();
  }

  /**
   * Says whether the table was damaged. It keeps its pin. The hashes are checked first: they tell a damaged version
   * field from a file that really is of a newer format, and such a file is kept.
   */
  async dropIfDamaged(table: TableId): Promise<boolean> {
    const { store } = this;
    await store.refresh();
    const record = store.index.tables.get(table);
    // A part that fails its hash is reported before Rust sees it.
    const isSound =
      record &&
      (await this.catalogue.check(store.partsOf(record)).then(
        (found) => found === table,
        (error) => !hasCode(error, 'corrupt-table'),
      ));
    // A copy that has been replaced in the meantime stays.
    if (record && !isSound)
      await store.update(({ tables }) => sameContents(record, tables.get(table)) && tables.delete(table));
    await store.dropRanges([table]);
    return !!record && !isSound;
  }
}
