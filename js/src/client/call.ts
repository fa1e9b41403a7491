import type { Bytes } from '../channel/protocol.js';
import { TablebaseError } from '../errors.js';
import type { Library } from '../library/library.js';
import type { ObtainOptions, PageWant, TableId } from '../library/types.js';
import { abortError, tell, whenAborted } from '../library/waiting.js';
import type { RequestOptions } from '../options.js';
import type { Progress } from '../results.js';
import * as check from './check.js';

/** One call of a method: its options, its progress, and the tables that must not be evicted until it ends. */
export class Call {
  /** Tables that the call may come to need, and that are cheap to build along with those that it needs now. */
  along: () => Promise<TableId[]> = async () => [];
  readonly options: ObtainOptions;
  private readonly library: Library;
  private readonly forget: (tables: TableId[]) => void;
  private readonly onProgress: RequestOptions['onProgress'];
  private readonly ending = new AbortController();
  private readonly releases: (() => void)[] = [];
  private readonly suspected = new Set<TableId>();
  private analysis = { table: '', start: 0 };
  private reason: unknown;

  constructor(library: Library, options: RequestOptions, forget: (tables: TableId[]) => void) {
    this.library = library;
    this.forget = forget;
    this.onProgress = check.callback('onProgress', options.onProgress);
    this.options = {
      missing: check.choice('missing', options.missing, ['auto', 'build', 'fetch', 'fail']),
      priority: check.choice('priority', options.priority, ['foreground', 'background']),
      onProgress: this.onProgress,
      signal: this.signal,
    };
    this.releases.push(whenAborted(check.signal(options.signal), () => this.end(abortError())));
  }

  /** Fires when the call ends, for whatever reason. */
  get signal(): AbortSignal {
    return this.ending.signal;
  }

  /** Work that is still under way rejects with `reason`. */
  end(reason?: unknown): void {
    if (this.signal.aborted) return;
    this.reason = reason;
    this.ending.abort();
    for (const release of this.releases.splice(0)) release();
  }

  /** Does some work, again after each repair of a damaged table, and rejects at once if the call ends. */
  run<T>(work: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const stop = whenAborted(this.signal, () => reject(this.reason ?? abortError()));
      if (!this.signal.aborted) this.repairing(work).finally(stop).then(resolve, reject);
    });
  }

  async obtain(tables: readonly TableId[]): Promise<void> {
    this.hold(tables);
    await this.library.obtain(tables, { ...this.options, along: await this.along() });
  }

  readFile(table: TableId): Promise<Bytes> {
    return this.library.readFile(table, this.options);
  }

  /** A failure here ends the call, so that the caller gets the error itself and not a worker's copy of it. */
  async pages(wants: readonly PageWant[]): Promise<Bytes[] | undefined> {
    const tables = wants.map(({ table }) => table);
    this.hold(tables);
    try {
      const along = tables.every((table) => this.library.has(table)) ? [] : await this.along();
      return await this.library.readPages(wants, { ...this.options, along });
    } catch (error) {
      this.end(error);
      return undefined;
    }
  }

  beginAnalysis(table: TableId): void {
    this.analysis = { table, start: performance.now() };
    this.analysed(0);
  }

  analysed(fraction: number): void {
    if (!this.onProgress || this.signal.aborted) return;
    const { table, start } = this.analysis;
    const secondsLeft = fraction > 0 ? ((performance.now() - start) / 1000) * (1 / fraction - 1) : 0;
    const counts = { tablesDone: 0, tablesTotal: 0, bytesDone: 0, bytesTotal: 0 };
    tell<Progress>(this.onProgress, { table, phase: 'analysing', fraction, secondsLeft, ...counts });
  }

  /**
   * Whether to try again after this error, which is so once for each table. A damaged one is dropped, to be got
   * anew. One that proves sound gets its second try too, since another call may just have replaced it.
   */
  async repair(error: unknown): Promise<boolean> {
    if (!(error instanceof TablebaseError) || error.table === undefined || this.signal.aborted) return false;
    if (error.code !== 'corrupt-table' && error.code !== 'unsupported') return false;
    const { table } = error;
    await this.library.dropDamaged([table]);
    this.forget([table]);
    if (this.suspected.has(table)) return false;
    this.suspected.add(table);
    return this.options.missing !== 'fail' || this.library.has(table);
  }

  private async repairing<T>(work: () => Promise<T>): Promise<T> {
    for (;;) {
      try {
        return await work();
      } catch (error) {
        if (!(await this.repair(error))) throw error;
      }
    }
  }

  private hold(tables: readonly TableId[]): void {
    if (!this.signal.aborted) this.releases.push(this.library.hold(tables));
  }
}
