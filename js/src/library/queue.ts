import { Job, type Task, type Waiter } from './job.js';
import { Lane, type Turn } from './lane.js';
import { solveOf, twinOf } from './names.js';
import { lock, type Store } from './stores/store.js';
import type { QueuedJob, TableId } from './types.js';
import { abortError, checkAborted, Listeners } from './waiting.js';

/** Does a job's work and stores the result. It may leave its turn early, to let the next job start. */
export type Work = (job: Job, turn: Turn) => Promise<void>;

export type Interest = Omit<Waiter, 'resolve' | 'reject'>;

/** The wait for one table. `leave` ends it with an `AbortError`. */
export interface Ticket {
  done: Promise<void>;
  leave(): void;
}

/**
 * Every build and download of a library. Jobs know nothing of each other: each request waits for the
 * inputs of a table before it asks for the table, so its priority and its cancelling reach them all.
 */
export class Queue {
  readonly changes = new Listeners();
  private readonly store: Store;
  private readonly work: Work;
  private readonly lanes: Record<Task['action'], Lane>;
  private readonly jobs = new Map<TableId, Job>();
  private readonly running = new Set<Promise<void>>();
  private isChangePending = false;

  constructor(store: Store, work: Work, smallBuildsAtOnce = 1) {
    this.lanes = { build: new Lane(smallBuildsAtOnce), fetch: new Lane(4) };
    this.store = store;
    this.work = work;
  }

  actionFor(table: TableId): Task['action'] | undefined {
    return this.jobs.get(table)?.action;
  }

  list(): QueuedJob[] {
    const isWaiting = (job: Job): number => Number(job.phase === 'waiting');
    return [...new Set(this.jobs.values())]
      .sort((a, b) => isWaiting(a) - isWaiting(b) || a.rank - b.rank)
      .map((job) => job.describe());
  }

  /** Waits for the job that has this table in hand, or else for a new one that does `task`. */
  join(interest: Interest, task: Task): Ticket {
    const existing = this.jobs.get(interest.table) ?? this.extendTwin(interest.table, task);
    const job = existing ?? this.create(task);
    let leave = (): void => undefined;
    const done = new Promise<void>((resolve, reject) => {
      const waiter: Waiter = {
        ...interest,
        resolve: () => {
          job.waiters.delete(waiter);
          resolve();
        },
        reject,
      };
      job.waiters.add(waiter);
      leave = () => {
        reject(abortError());
        if (job.waiters.delete(waiter)) this.reconsider(job);
      };
    });
    this.reconsider(job);
    if (!existing) this.start(job);
    return { done, leave };
  }

  cancel(table: TableId): void {
    const job = this.jobs.get(table);
    if (!job) return;
    for (const waiter of job.waiters) waiter.reject(abortError());
    job.waiters.clear();
    this.reconsider(job);
  }

  /** Resolves when the tables that were already built or fetched are stored. */
  async close(): Promise<void> {
    for (const job of this.jobs.values()) job.cancel();
    await Promise.all(this.running);
  }

  /** A solve that has not begun can give its twin as well. */
  private extendTwin(table: TableId, task: Task): Job | undefined {
    const job = this.jobs.get(twinOf(table) ?? table);
    if (task.action !== 'build' || job?.action !== 'build' || job.phase !== 'waiting') return undefined;
    job.tables.add(table);
    for (const input of task.inputs) job.inputs.add(input);
    this.jobs.set(table, job);
    return job;
  }

  private create(task: Task): Job {
    const tables = task.tables.filter((table) => !this.jobs.has(table));
    const job = new Job({ ...task, tables }, () => this.changed());
    for (const table of tables) this.jobs.set(table, job);
    return job;
  }

  private reconsider(job: Job): void {
    const { rank } = job;
    if (job.waiters.size > 0) {
      job.rerank();
      if (job.rank !== rank) this.lanes[job.action].admit();
    } else {
      this.retire(job);
      job.cancel();
    }
    this.changed();
  }

  private retire(job: Job): void {
    for (const table of job.tables) if (this.jobs.get(table) === job) this.jobs.delete(table);
  }

  private start(job: Job): void {
    const finish = (settle: (waiter: Waiter) => void): void => {
      this.retire(job);
      for (const waiter of [...job.waiters]) settle(waiter);
      job.waiters.clear();
      this.running.delete(run);
      this.changed();
    };
    const run: Promise<void> = this.run(job).then(
      () => finish((waiter) => waiter.resolve()),
      (error) => finish((waiter) => waiter.reject(error)),
    );
    this.running.add(run);
  }

  /** The lock is taken only during a turn, so two tabs with long queues share out the work. */
  private async run(job: Job): Promise<void> {
    const [table = ''] = job.tables;
    const name = job.action === 'build' ? `build-${solveOf(table)}` : `fetch-${table}`;
    for (;;) {
      const turn = await this.lanes[job.action].enter(job);
      try {
        const unlock = await this.store.tryLock(name);
        if (unlock) return await this.work(job, turn).finally(unlock);
      } catch (error) {
        checkAborted(job.signal);
        if (!turn.signal.aborted) throw error;
      } finally {
        turn.leave();
      }
      job.report('waiting', 0);
      // Another tab has the table in hand. When it lets go, the next turn finds the table stored.
      const unlock = await lock(this.store, name, job.signal);
      await unlock();
    }
  }

  /** A request may queue hundreds of jobs at once, and listeners hear of them together. */
  private changed(): void {
    if (this.isChangePending) return;
    this.isChangePending = true;
    queueMicrotask(() => {
      this.isChangePending = false;
      this.changes.emit();
    });
  }
}
