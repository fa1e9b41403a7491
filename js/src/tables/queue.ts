import type { QueuedJob } from '../results.js';
import type { TableStore } from '../store/table-store.js';
import { abortError, Listeners, whenAborted } from '../util/async.js';
import { distinct, endingOf, isWdl, metricOf, type TableId, twinOf } from '../util/table-id.js';

const DOWNLOADS_AT_ONCE = 4;
/** Background work with less than this to go is finished rather than thrown away. */
const YIELD_SECONDS = 2;
/** A solve that would take no longer on all threads is better run on one, beside others. */
const SMALL_SECONDS = 0.02;
const BACKGROUND_RANK = 2;

/** A download of one table, or a solve whose inputs are stored. */
export interface JobOrder {
  action: QueuedJob['action'];
  tables: TableId[];
  inputs: TableId[];
  seconds: number;
  /** Beside the files of the inputs. */
  memory: number;
}

/** One request's wait for one table. */
export interface Waiter {
  table: TableId;
  isBackground: boolean;
  /** Whether the request builds in place of waiting for a mirror that is down or slow. */
  canBuild: boolean;
  onProgress(job: Job): void;
}

/** A task in the queue. It runs for as long as anyone waits for it. */
export class Job {
  readonly waiters = new Map<Waiter, { resolve(): void; reject(error: unknown): void }>();
  /** Aborted when the job has ended, or nobody waits for it any more. */
  readonly life = new AbortController();
  /** Set while the job takes one of the queue's places. Aborting it makes the job stop, and wait for another turn. */
  turn: AbortController | undefined;
  isStarted = false;
  phase: QueuedJob['phase'] = 'waiting';
  fraction = 0;
  /** Whether a download has heard nothing from the mirror for a while. */
  isStalled = false;
  private began = 0;

  constructor(
    readonly task: JobOrder,
    private readonly onChange: () => void,
  ) {}

  get runsAlone(): boolean {
    return this.task.action === 'build' && this.task.seconds > SMALL_SECONDS;
  }

  /** Lower goes first: foreground before background, and within each WDL before distances. */
  get rank(): number {
    const isBackground = this.waiters.size > 0 && [...this.waiters.keys()].every((waiter) => waiter.isBackground);
    return (isBackground ? BACKGROUND_RANK : 0) + (this.task.tables.some(isWdl) ? 0 : 1);
  }

  get secondsLeft(): number {
    if (this.phase === 'waiting') return this.task.seconds;
    // The estimate gives way to the pace seen so far as the job goes on.
    const elapsed = (performance.now() - this.began) / 1000;
    return ((1 - this.fraction) * (elapsed + this.task.seconds / 10)) / (this.fraction + 1 / 10);
  }

  report(phase: Job['phase'], fraction: number, isStalled = false): void {
    if (this.phase === 'waiting') this.began = performance.now();
    this.phase = phase;
    this.isStalled = isStalled;
    this.fraction = Math.min(1, Math.max(0, fraction));
    for (const waiter of [...this.waiters.keys()]) waiter.onProgress(this);
    this.onChange();
  }

  /** Lets the next job start, while this one stores its tables. */
  leaveTurn(): void {
    this.turn = undefined;
    this.onChange();
  }

  /** Releases those who wait for this table, though the job may have another to store. */
  deliver(table: TableId): void {
    for (const [waiter, { resolve }] of this.waiters)
      if (waiter.table === table && this.waiters.delete(waiter)) resolve();
  }

  /** Rejects those who still wait, and stops the work. */
  end(error: unknown = abortError()): void {
    for (const { reject } of this.waiters.values()) reject(error);
    this.waiters.clear();
    this.life.abort();
    this.turn?.abort();
    this.onChange();
  }
}

/** Within a rank the small builds go first, so that an answer of milliseconds does not wait for those of seconds. */
const byTurn = (a: Pick<Job, 'rank' | 'runsAlone'>, b: typeof a): number =>
  a.rank - b.rank || Number(a.runsAlone) - Number(b.runsAlone);

/**
 * Every build and download of one tablebase. Jobs know nothing of each other: each request waits for the inputs of
 * a table before it asks for the table, so its priority and its cancelling reach them all.
 */
export class Queue {
  readonly changes = new Listeners();
  /** In order of arrival. A job that was cancelled stays here until its work has stopped. */
  private readonly jobs = new Set<Job>();
  private readonly running = new Set<Promise<void>>();
  private isChangePending = false;

  constructor(
    private readonly store: TableStore,
    /** Does a job's work, and delivers each of its tables. */
    private readonly work: (job: Job, signal: AbortSignal) => Promise<void>,
    private readonly smallBuildsAtOnce: number,
  ) {}

  jobFor(table: TableId | undefined): Job | undefined {
    return this.liveJobs().find((job) => job.task.tables.includes(table ?? ''));
  }

  list(): QueuedJob[] {
    const isWaiting = (job: Job): number => Number(job.phase === 'waiting');
    return this.liveJobs()
      .sort((a, b) => isWaiting(a) - isWaiting(b) || byTurn(a, b))
      .map(({ task, rank, phase, fraction, secondsLeft }) => {
        const priority = rank < BACKGROUND_RANK ? 'foreground' : 'background';
        return { tables: [...task.tables], action: task.action, priority, phase, fraction, secondsLeft };
      });
  }

  /** Waits, until `signal` fires, for the job that has this table in hand, or else for a new one that does `task`. */
  wait(waiter: Waiter, task: JobOrder, signal: AbortSignal): Promise<void> {
    const job = this.extend(waiter.table, task) ?? this.jobFor(waiter.table) ?? this.add(task);
    const done = new Promise<void>((resolve, reject) => job.waiters.set(waiter, { resolve, reject }));
    this.changed();
    return done.finally(
      whenAborted(signal, () => {
        job.waiters.get(waiter)?.reject(abortError());
        if (job.waiters.delete(waiter) && job.waiters.size === 0) job.end();
        this.changed();
      }),
    );
  }

  /** Resolves when the tables that were already built or fetched are stored. */
  async close(): Promise<void> {
    for (const job of this.jobs) job.end();
    await Promise.all(this.running);
  }

  private liveJobs(): Job[] {
    return [...this.jobs].filter((job) => !job.life.signal.aborted);
  }

  /** A solve that has not begun can give WDL and DTZ both, whichever of them it was queued for. */
  private extend(table: TableId, task: JobOrder): Job | undefined {
    const job = this.jobFor(table) ?? this.jobFor(twinOf(table));
    if (task.action !== 'build' || job?.task.action !== 'build' || job.phase !== 'waiting') return undefined;
    job.task.tables.push(...task.tables.filter((table) => !this.jobFor(table)));
    job.task.inputs = distinct([...job.task.inputs, ...task.inputs]);
    job.task.memory = Math.max(job.task.memory, task.memory);
    return job;
  }

  private add(task: JobOrder): Job {
    const job = new Job({ ...task, tables: task.tables.filter((table) => !this.jobFor(table)) }, () => this.changed());
    this.jobs.add(job);
    return job;
  }

  /** A request may queue or cancel hundreds of jobs at once, and they are looked at together. */
  private changed(): void {
    if (this.isChangePending) return;
    this.isChangePending = true;
    queueMicrotask(() => {
      this.isChangePending = false;
      for (const job of this.jobs) if (job.life.signal.aborted && !job.isStarted) this.jobs.delete(job);
      this.startJobs('build', this.smallBuildsAtOnce);
      this.startJobs('fetch', DOWNLOADS_AT_ONCE);
      this.changes.emit();
    });
  }

  private startJobs(action: JobOrder['action'], places: number): void {
    const jobs = [...this.jobs].filter((job) => job.task.action === action);
    const running = jobs.filter((job) => job.turn);
    const waiting = jobs
      .filter((job) => !job.isStarted)
      .map((job) => ({ job, rank: job.rank, runsAlone: job.runsAlone }));
    for (const { job, rank } of waiting.sort(byTurn)) {
      // Nothing starts beside a more urgent job, which would have to share the cores or the line with it.
      if (running.some((other) => other.rank < rank)) return;
      if (running.length >= places || (running.length > 0 && [job, ...running].some((one) => one.runsAlone))) {
        const isLong = (other: Job) => other.rank >= BACKGROUND_RANK && other.secondsLeft > YIELD_SECONDS;
        if (rank < BACKGROUND_RANK) for (const other of running.filter(isLong)) other.turn?.abort();
        return;
      }
      running.push(job);
      const run = this.run(job).finally(() => this.running.delete(run));
      this.running.add(run);
    }
  }

  /** One turn of a job. Its lock is held only during a turn, so two tabs with long queues share out the work. */
  private async run(job: Job): Promise<void> {
    const [table = ''] = job.task.tables;
    const solve = metricOf(table) === 'dtz' ? `${endingOf(table)}.wdl` : table;
    const lock = job.task.action === 'build' ? `build-${solve}` : `fetch-${table}`;
    job.isStarted = true;
    job.turn = new AbortController();
    const { signal } = job.turn;
    try {
      const unlock = await this.store.backend.tryLock(lock);
      if (unlock) {
        await this.work(job, signal).finally(unlock);
        // A twin may have been added while the work found nothing to do. It then gets a turn of its own.
        if (job.waiters.size === 0) job.end();
      } else {
        // Another tab has the table in hand. When it lets go, the next turn finds the table stored.
        job.leaveTurn();
        await (await this.store.lock(lock, job.life.signal))();
      }
    } catch (error) {
      if (!signal.aborted) job.end(error);
    }
    job.isStarted = false;
    job.leaveTurn();
    job.report('waiting', 0);
  }
}
