import type { Bytes, WorkshopClient } from '../channel/protocol.js';
import { endingOf, metricOf } from '../library/names.js';
import type { Builder, BuildOrder, Catalogue, TableFile, TableId } from '../library/types.js';
import { abortable, abortError, checkAborted, whenAborted } from '../library/waiting.js';
import type { Worker } from './crew.js';
import type { Platform } from './platform.js';
import { Workshop } from './workshop.js';

/** Long enough to bridge the gap between two tables of one queue, or two rounds of one probe. */
const IDLE_MILLISECONDS = 3000;
/** A memory never shrinks, and the gaps that earlier jobs left would push a later one past its estimate. */
const MAX_KEPT_BYTES = 448 * 1024 * 1024;

export interface Job {
  /** Anything but a build, which is all that the plain module can do. */
  isAnalysis: boolean;
  tables: readonly TableId[];
  /** The memory that it is expected to take, tables included. */
  bytes: number;
  load(table: TableId): Promise<Bytes>;
  onProgress: WorkshopClient['progress'];
  /** Ends the workshop when it fires. */
  signal: AbortSignal;
}

/** A workshop that is stocked for one job. */
export interface Lease {
  worker: Worker;
  /** After a job that went well. */
  handBack(): Promise<void>;
  /** Ends the workshop, and with it whatever it held of a damaged table, unless it has been handed back. */
  end(): void;
}

/** Gives each job a workshop of its own, and keeps the last one warm for a moment. */
export class Workshops implements Builder {
  threads: number;
  peakMemoryBytes = 0;
  private readonly platform: Platform;
  private readonly catalogue: Catalogue;
  private readonly wantedThreads: number;
  private isClosed = false;
  private idle: Workshop | undefined;
  private idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(platform: Platform, catalogue: Catalogue, threads = platform.cores) {
    this.platform = platform;
    this.catalogue = catalogue;
    this.wantedThreads = platform.sharesMemory ? threads : 1;
    this.threads = this.wantedThreads;
  }

  async build({ tables, inputs, load, onProgress, signal }: BuildOrder): Promise<TableFile[]> {
    const facts = await this.catalogue.describe(tables);
    let done = 0;
    const job: Job = {
      isAnalysis: false,
      tables: inputs,
      bytes: Math.max(...facts.map(({ memory }) => memory)),
      load,
      signal,
      onProgress(isCompressing, fraction) {
        // Reports of different threads overtake each other.
        done = Math.max(done, fraction);
        onProgress(isCompressing ? 'compressing' : 'solving', done);
      },
    };
    const ending = endingOf(tables[0] as TableId);
    const files = await this.run(job, (worker) => worker.call('build', ending, tables.map(metricOf)));
    return tables.map((table, index) => ({ table, file: files[index] as Bytes }));
  }

  async run<T>(job: Job, work: (worker: Worker) => Promise<T>): Promise<T> {
    const lease = await this.lease(job);
    try {
      const result = await work(lease.worker);
      await lease.handBack();
      return result;
    } finally {
      lease.end();
    }
  }

  async lease(job: Job): Promise<Lease> {
    checkAborted(job.signal);
    if (job.isAnalysis && this.idle?.variant === 'plain') this.endIdle();
    const workshop = this.takeIdle() ?? (await this.open(job));
    let isHandedBack = false;
    const stopListening = whenAborted(job.signal, () => workshop.crew.end(abortError()));
    const end = (): void => {
      stopListening();
      if (!isHandedBack) workshop.crew.end(abortError());
    };
    const handBack = async (): Promise<void> => {
      isHandedBack = true;
      stopListening();
      workshop.onProgress = undefined;
      this.keep(workshop, await workshop.worker.call('memoryBytes').catch(() => 0));
    };
    await abortable(workshop.stock(job.tables, job.bytes, job.load), job.signal).catch((error) => {
      end();
      throw error;
    });
    workshop.onProgress = job.onProgress;
    return { worker: workshop.worker, handBack, end };
  }

  close(): void {
    this.isClosed = true;
    this.endIdle();
  }

  private async open(job: Job, threads = this.wantedThreads): Promise<Workshop> {
    const workshop = new Workshop(this.platform, threads > 1 ? 'threaded' : job.isAnalysis ? 'full' : 'plain');
    try {
      await abortable(workshop.open(threads, job.bytes), job.signal);
    } catch (error) {
      workshop.crew.end(error);
      if (threads === 1 || job.signal.aborted) throw error;
      // Where threads cannot be had after all, one does the work.
      return this.open(job, 1);
    }
    this.threads = threads;
    return workshop;
  }

  private keep(workshop: Workshop, bytes: number): void {
    this.peakMemoryBytes = Math.max(this.peakMemoryBytes, bytes);
    this.endIdle();
    this.idle = workshop;
    if (this.isClosed || bytes > MAX_KEPT_BYTES) {
      this.endIdle();
    } else {
      this.idleTimer = setTimeout(() => this.endIdle(), IDLE_MILLISECONDS);
      (this.idleTimer as { unref?: () => void }).unref?.();
    }
  }

  private endIdle(): void {
    this.takeIdle()?.crew.end(abortError());
  }

  private takeIdle(): Workshop | undefined {
    const { idle } = this;
    clearTimeout(this.idleTimer);
    this.idle = undefined;
    return idle?.crew.hasEnded ? undefined : idle;
  }
}
