import type { Contender } from './lane.js';
import { isVerdict } from './names.js';
import type { Phase, QueuedJob, TableId } from './types.js';

/** Background work with less than this to go is finished rather than thrown away. */
const YIELD_SECONDS = 2;

/** A solve that would take no longer on all threads is better run on one, beside others. */
const SMALL_SECONDS = 0.02;

const BACKGROUND_RANK = 2;

/** A download of one table, or a solve whose inputs are stored. */
export interface Task {
  action: 'build' | 'fetch';
  tables: readonly TableId[];
  inputs: readonly TableId[];
  seconds: number;
}

/** One request's interest in one table of a job. */
export interface Waiter {
  table: TableId;
  isBackground: boolean;
  /** Whether the request builds what cannot be fetched. */
  canBuild: boolean;
  onProgress(job: Job): void;
  resolve(): void;
  reject(error: unknown): void;
}

/** A task in the queue. It runs for as long as anyone waits for it. */
export class Job implements Contender {
  readonly action: Task['action'];
  readonly seconds: number;
  readonly tables: Set<TableId>;
  readonly inputs: Set<TableId>;
  readonly waiters = new Set<Waiter>();
  phase: Phase = 'waiting';
  fraction = 0;
  rank = 0;
  private began = 0;
  private readonly controller = new AbortController();
  private readonly onChange: () => void;

  constructor(task: Task, onChange: () => void) {
    this.action = task.action;
    this.seconds = task.seconds;
    this.tables = new Set(task.tables);
    this.inputs = new Set(task.inputs);
    this.onChange = onChange;
  }

  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get runsAlone(): boolean {
    return this.action === 'build' && this.seconds > SMALL_SECONDS;
  }

  get secondsLeft(): number {
    if (this.phase === 'waiting') return this.seconds;
    // The estimate gives way to the pace seen so far as the job goes on.
    const elapsed = (performance.now() - this.began) / 1000;
    return ((1 - this.fraction) * (elapsed + this.seconds / 10)) / (this.fraction + 1 / 10);
  }

  /** Foreground before background, and within each the verdicts before the distances. */
  rerank(): void {
    const waiters = [...this.waiters];
    const isBackground = waiters.every((waiter) => waiter.isBackground);
    this.rank = (isBackground ? BACKGROUND_RANK : 0) + ([...this.tables].some(isVerdict) ? 0 : 1);
  }

  yieldsTo(other: Contender): boolean {
    return this.rank >= BACKGROUND_RANK && other.rank < BACKGROUND_RANK && this.secondsLeft > YIELD_SECONDS;
  }

  report(phase: Phase, fraction: number): void {
    if (this.phase === 'waiting') this.began = performance.now();
    this.phase = phase;
    this.fraction = Math.min(1, Math.max(0, fraction));
    for (const waiter of [...this.waiters]) waiter.onProgress(this);
    this.onChange();
  }

  /** Releases those who wait for this table, though the job may have another to store. */
  deliver(table: TableId): void {
    for (const waiter of [...this.waiters]) if (waiter.table === table) waiter.resolve();
  }

  cancel(): void {
    this.controller.abort();
  }

  describe(): QueuedJob {
    const { action, phase, fraction, secondsLeft } = this;
    const priority = this.rank < BACKGROUND_RANK ? 'foreground' : 'background';
    return { tables: [...this.tables], action, priority, phase, fraction, secondsLeft };
  }
}
