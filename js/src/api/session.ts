import { TablebaseError } from '../errors.js';
import { isOutage } from '../mirror/http.js';
import type { Platform } from '../platform/platform.js';
import type { BuildPool } from '../pool/build-pool.js';
import type { WorkerHandle } from '../pool/handle.js';
import type { ProbeWorker } from '../pool/probe-worker.js';
import { moved } from '../rpc/peer.js';
import type { ProbeSettings, ReadPages } from '../rpc/protocol.js';
import type { TableManager } from '../tables/manager.js';
import { progressOf } from '../tables/progress.js';
import type { ObtainOptions } from '../tables/sources.js';
import { checkAborted, notify, sleep, whenAborted, withSignal } from '../util/async.js';
import { MIB } from '../util/bytes.js';
import { RetryableError } from '../util/retry.js';
import { countMen, metricOf, type TableId } from '../util/table-id.js';
import * as check from './check.js';

/** What an analysis takes besides its tables. That is mostly decoded rows, whose caches only five men can fill. */
const ANALYSIS_BYTES = { fourMen: 64 * MIB, more: 224 * MIB };

/** How often a paused call looks whether the network is back. */
const PAUSE_MS = 2000;

/** The parts of one open tablebase. */
export class Session {
  private readonly closing = new AbortController();
  private closed: Promise<void> | undefined;
  private readonly warned = new Set<string>();

  constructor(
    readonly platform: Platform,
    private readonly plainProber: ProbeWorker,
    /** The probe worker with the full module, for PGN and Syzygy files. It starts when it is first called. */
    readonly fullProber: ProbeWorker,
    readonly pool: BuildPool,
    readonly tables: TableManager,
    private readonly onWarning: (warning: TablebaseError) => void,
  ) {}

  /** Tells of a failure that a call has got round, unless it has been told before. */
  readonly warn = (warning: TablebaseError): void => {
    if (!this.warned.has(warning.message)) notify(this.onWarning, warning);
    this.warned.add(warning.message);
  };

  get prober(): ProbeWorker {
    return this.fullProber.hasSyzygy ? this.fullProber : this.plainProber;
  }

  /**
   * The frame of every method. It checks the options that all methods share, runs `work` again after a table has
   * been repaired, and rejects at once when the call is cancelled. Nothing in it throws synchronously.
   */
  async run<Options extends object, T>(
    given: Options | undefined,
    work: (call: Call, options: Partial<Options>) => Promise<T>,
  ): Promise<T> {
    const options = check.options(given);
    if (this.closed) throw new TablebaseError('unsupported', 'This tablebase has been closed.');
    const request = check.request(options);
    return withSignal([this.closing.signal, request.signal], (signal) => {
      const call = new Call(this, { ...request, signal });
      return this.tables.withRepair(call.options, () => call.pausing(() => work(call, options)));
    });
  }

  close(): Promise<void> {
    this.closing.abort();
    this.pool.close();
    this.closed ??= this.tables.close().finally(() => {
      this.plainProber.close();
      this.fullProber.close();
    });
    return this.closed;
  }
}

/** One call of a method. The tables that it reads are not evicted until it ends. */
export class Call {
  private progress = progressOf('', 'waiting');
  private isPaused = false;

  constructor(
    private readonly session: Session,
    /** Its signal fires when the call ends, for whatever reason. */
    readonly options: ObtainOptions & { signal: AbortSignal },
  ) {
    const { onProgress } = options;
    options.onProgress &&= (progress) => {
      // The attempts during a pause are not news, until one of them gets bytes.
      if (this.isPaused && (progress.waitingFor || (progress.bytesDone === 0 && progress.phase !== 'solving'))) return;
      this.isPaused = false;
      this.progress = progress;
      onProgress?.(progress);
    };
  }

  /** With `waitForNetwork`, an outage makes the call pause and start again, which uses up none of its attempts. */
  async pausing<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      if (!this.options.waitForNetwork || !isOutage(error)) throw error;
      notify(this.options.onProgress, { ...this.progress, phase: 'waiting', waitingFor: 'network' });
      this.isPaused = true;
      await sleep(PAUSE_MS, this.options.signal);
      throw new RetryableError(error, 0);
    }
  }

  /** The probe worker calls this back for the pages that it lacks. */
  readonly readPages: ReadPages = async (wants, ahead) => {
    const { tables } = this.session;
    this.hold(wants.map(({ table }) => table));
    const ranges = await (ahead ? tables.getRanges(wants, ahead, this.options) : tables.store.readRanges(wants));
    const buffers = ranges?.map(({ bytes }) => bytes) ?? [];
    return ranges && moved(ranges, buffers);
  };

  /** WDL is asked for first. But DTZ comes from the same solve, and would cost a second one later, so it is taken along. */
  expectDtz(fen: string, settings: ProbeSettings = { metrics: ['dtz'] }): void {
    this.options.along = async () => {
      const tables = await this.session.prober.call('tablesToProbe', fen, { ...settings, partial: true });
      return tables.filter((table) => metricOf(table) === 'dtz');
    };
  }

  obtain(tables: readonly TableId[]): Promise<void> {
    this.hold(tables);
    return this.session.tables.obtain(tables, this.options);
  }

  /** Gets `tables`, and runs `work` in a worker of the pool that holds them. Progress is reported for `subject`. */
  async analyse<T>(
    subject: TableId,
    tables: TableId[],
    work: (worker: WorkerHandle, advance: (fraction: number) => void) => Promise<T>,
    kind: 'large' | 'dtm50' = 'large',
  ): Promise<T> {
    const { pool, tables: manager } = this.session;
    await this.obtain(tables);
    const isSmall = tables.every((table) => countMen(table) <= 4);
    const bytes = ANALYSIS_BYTES[isSmall ? 'fourMen' : 'more'] + manager.store.bytesOf(tables);
    const advance = this.beginAnalysis(subject);
    const { signal } = this.options;
    const load = (table: TableId) => manager.readFile(table, this.options);
    const onProgress = (_isCompressing: boolean, fraction: number): void => advance(fraction);
    const job = { kind, isBuild: false, tables, load, bytes, onProgress, signal } as const;
    return pool.run(job, (worker) => work(worker, advance));
  }

  /** Returns a function that reports how far the analysis has come. It throws once the call has ended. */
  beginAnalysis(table: TableId): (fraction: number) => void {
    const { onProgress, signal } = this.options;
    const start = performance.now();
    const advance = (fraction: number): void => {
      checkAborted(signal);
      notify(onProgress, progressOf(table, 'analysing', fraction, start));
    };
    advance(0);
    return advance;
  }

  private hold(tables: readonly TableId[]): void {
    checkAborted(this.options.signal);
    whenAborted(this.options.signal, this.session.tables.store.usage.hold(tables));
  }
}
