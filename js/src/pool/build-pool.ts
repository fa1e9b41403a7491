import { hasCode } from '../errors.js';
import type { Platform } from '../platform/platform.js';
import type { WorkerEvents } from '../rpc/protocol.js';
import { abortable, ignore, startTimer, type Timer, unref, whenAborted } from '../util/async.js';
import { type Bytes, MIB } from '../util/bytes.js';
import { RETRY_AT_ONCE, RetryableError, retry } from '../util/retry.js';
import type { TableId } from '../util/table-id.js';
import { WorkerHandle } from './handle.js';

/** With fewer threads, even a small table has work for all of them. */
const LEAST_THREADS_FOR_SMALL_BUILDS = 4;
const MOST_SMALL_BUILDS = 8;
/** The least shared memory for a kind of job. */
const LEAST_SHARED_BYTES: Partial<Record<PoolJob['kind'], number>> = {
  // One worker then serves every build and scan of up to four men.
  large: 80 * MIB,
  // It learns which tables it needs as it goes, and a change of worker would lose what it has solved.
  dtm50: 512 * MIB,
};

/** The size of the next shared memory, for a job that has outgrown one of `bytes`. */
const enlarged = (bytes: number): number => bytes + Math.max(bytes / 2, 128 * MIB);

/**
 * How long a worker is kept for the next job of its kind, and up to what size. A build's is kept just long enough to
 * bridge two tables of one queue. A memory never shrinks, and the gaps that earlier jobs left would push a later one
 * past its estimate, so one that has held much is thrown away.
 */
const KEPT = {
  large: { milliseconds: 3000, bytes: 448 * MIB },
  small: { milliseconds: 3000, bytes: 448 * MIB },
  // It holds the proof that a player may be following, and it keeps within its own limit of memory.
  solve: { milliseconds: 5 * 60_000, bytes: Infinity },
  // It holds the slices of a line that a player may be following.
  dtm50: { milliseconds: 60_000, bytes: 1024 * MIB },
};

export interface PoolJob {
  /** A `small` job has a single thread, and runs beside others of its kind. Any other has every thread. */
  kind: keyof typeof KEPT;
  /** Whether it only builds, which is all that the plain module can do. */
  isBuild: boolean;
  /** The files that the worker holds when the job starts. `load` gives each in a buffer that may be transferred. */
  tables: readonly TableId[];
  load(table: TableId): Promise<Bytes>;
  /** The memory that it is expected to take, those files included. */
  bytes: number;
  onProgress: WorkerEvents['progress'];
  /** Ends the worker when it fires. */
  signal: AbortSignal;
}

interface Member {
  worker: WorkerHandle;
  kind: PoolJob['kind'];
  loaded: Set<TableId>;
  idleTimer?: Timer;
  /** The pool's `generation` when the worker started. */
  generation: number;
}

/** The workers that hold whole tables. Each job has one to itself, which is ended unless the job succeeds. */
export class BuildPool {
  /** How many threads a large job really has. */
  threads: number;
  readonly smallBuildsAtOnce: number;
  peakMemoryBytes = 0;
  private readonly wantedThreads: number;
  private readonly idle = new Set<Member>();
  private generation = 0;
  private isClosed = false;

  constructor(
    private readonly platform: Platform,
    threads = platform.cores,
  ) {
    this.wantedThreads = platform.sharesMemory ? threads : 1;
    this.threads = this.wantedThreads;
    this.smallBuildsAtOnce = this.threads < LEAST_THREADS_FOR_SMALL_BUILDS ? 1 : Math.min(threads, MOST_SMALL_BUILDS);
  }

  /** Builds tables of one ending: WDL, DTZ or both, or DTM, or DTC. The files are in the order of the metrics. */
  build(ending: string, metrics: string[], job: PoolJob): Promise<Bytes[]> {
    return this.run(job, (worker) => worker.call('build', ending, metrics));
  }

  /** A shared memory cannot grow. So if `work` outgrows one, it is called again with another worker. */
  run<T>(job: PoolJob, work: (worker: WorkerHandle) => Promise<T>): Promise<T> {
    let [bytes, done] = [job.bytes, 0];
    // The reports of different threads overtake each other, and a second attempt starts from nothing.
    const onProgress: PoolJob['onProgress'] = (isCompressing, fraction) => {
      done = Math.max(done, fraction);
      job.onProgress(isCompressing, done);
    };
    const onOutgrown = (roomBytes: number): void => {
      bytes = enlarged(roomBytes);
    };
    return retry(RETRY_AT_ONCE, () => this.attempt({ ...job, bytes, onProgress }, work, onOutgrown), job.signal);
  }

  /** Gives no further job to the workers that exist now. They may hold a table that has gone, or what was solved from it. */
  retireWorkers(): void {
    this.generation++;
    for (const member of this.idle) this.dismiss(member);
  }

  close(): void {
    this.isClosed = true;
    this.retireWorkers();
  }

  private async attempt<T>(
    job: PoolJob,
    work: (worker: WorkerHandle) => Promise<T>,
    onOutgrown: (roomBytes: number) => void,
  ): Promise<T> {
    const kept = this.takeIdle(job);
    const member = kept ?? (await this.start(job, job.kind === 'small' ? 1 : this.wantedThreads));
    const { worker } = member;
    const stopListening = whenAborted(job.signal, () => worker.end());
    worker.events.progress = job.onProgress;
    try {
      await abortable(this.load(member, job), job.signal);
      const result = await work(worker);
      worker.events.progress = ignore;
      this.keep(member, await worker.call('memoryBytes').catch(() => 0));
      return result;
    } catch (error) {
      const hasOutgrown = hasCode(error, 'out-of-memory') && worker.hasEnded && worker.roomBytes < Infinity;
      // This also drops whatever it held of a damaged table.
      worker.end();
      if (!hasOutgrown) throw error;
      // In a kept worker the gaps that earlier jobs left may be to blame, so a new one of the job's size comes first.
      if (!kept) onOutgrown(worker.roomBytes);
      // This uses up no attempt. It ends when the device, or WebAssembly, has no larger memory to give.
      throw new RetryableError(error, 0);
    } finally {
      stopListening();
    }
  }

  private async start(job: PoolJob, threads: number): Promise<Member> {
    const variant = threads > 1 ? 'threaded' : job.isBuild ? 'plain' : 'full';
    const bytes = Math.max(job.bytes, LEAST_SHARED_BYTES[job.kind] ?? 0);
    const worker = new WorkerHandle(this.platform, variant, { helpers: threads - 1, bytes });
    try {
      await abortable(worker.ready, job.signal);
    } catch (error) {
      worker.end();
      if (threads === 1 || job.signal.aborted) throw error;
      // Where threads cannot be had after all, one does the work.
      return this.start(job, 1);
    }
    if (job.kind !== 'small') this.threads = threads;
    return { worker, kind: job.kind, loaded: new Set(), generation: this.generation };
  }

  /** Leaves the worker with exactly the job's tables, and with room for the job. */
  private async load({ worker, loaded }: Member, job: PoolJob): Promise<void> {
    const wanted = new Set(job.tables);
    const spare = [...loaded].filter((table) => !wanted.has(table) && loaded.delete(table));
    const lacking = [...wanted].filter((table) => !loaded.has(table));
    const preparing = [worker.call('unload', spare), worker.call('reserve', job.bytes)];
    await Promise.all([...preparing, worker.load(lacking, job.load, (table) => loaded.add(table))]);
  }

  private takeIdle(job: PoolJob): Member | undefined {
    for (const member of this.idle) {
      if (member.kind !== job.kind) continue;
      const { hasEnded, variant, roomBytes } = member.worker;
      const isFit = !hasEnded && (job.isBuild || variant !== 'plain') && roomBytes >= job.bytes;
      clearTimeout(member.idleTimer);
      if (isFit && this.idle.delete(member)) return member;
      this.dismiss(member);
    }
    return undefined;
  }

  private keep(member: Member, bytes: number): void {
    this.peakMemoryBytes = Math.max(this.peakMemoryBytes, bytes);
    for (const other of this.idle) if (other.kind === member.kind && other.kind !== 'small') this.dismiss(other);
    this.idle.add(member);
    member.idleTimer = unref(startTimer(KEPT[member.kind].milliseconds, () => this.dismiss(member)));
    const isRetired = this.isClosed || member.generation < this.generation;
    if (isRetired || bytes > KEPT[member.kind].bytes) this.dismiss(member);
  }

  private dismiss(member: Member): void {
    clearTimeout(member.idleTimer);
    this.idle.delete(member);
    member.worker.end();
  }
}
