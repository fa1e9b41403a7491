import type { Side } from '../../node.js';
import { Deadline } from '../answers/deadline.js';
import { clockOf, type Limits, otherEngineSeconds, secondsFor, writeLimits } from './limits.js';

/**
 * How long work is waited for once it is overdue. Even an empty clock gives the least, since bots keep time in hand and
 * report a millisecond.
 */
const GRACE_SECONDS = { least: 0.5, most: 5 };

/** The time of one move. */
export class Clock {
  /** When our own search should end. */
  readonly own: Deadline;
  /** When the other engine is told to stop. */
  readonly other: Deadline;

  constructor(
    private readonly limits: Limits,
    private readonly turn: Side,
    private readonly overheadMs: number,
    /** When `go` arrived, by `performance.now()`. */
    private readonly began: number,
    stop: AbortSignal,
  ) {
    this.own = new Deadline(secondsFor(limits, turn, overheadMs) - this.spentMs / 1000, stop);
    this.other = new Deadline(otherEngineSeconds(limits, turn, overheadMs) - this.spentMs / 1000, stop);
  }

  get spentMs(): number {
    return performance.now() - this.began;
  }

  /** What follows `go` for the other engine, as the time now stands. */
  goFor(searchmoves: string[]): string {
    return writeLimits({ ...this.limits, searchmoves }, this.turn, this.spentMs + this.overheadMs);
  }

  /**
   * The result of `work`, or `undefined` if it is given up. At the deadline `onDue` is called, and the work gets a
   * little longer, since a late good move beats a punctual bad one. That is half of what is left on the clock.
   */
  async wait<T>(work: Promise<T>, deadline: Deadline, onDue?: () => void): Promise<T | undefined> {
    const result = await deadline.wait(work);
    if (result !== undefined) return result;
    onDue?.();
    const { numbers, ponder } = this.limits;
    const leftMs = (numbers[clockOf(this.turn)[0]] ?? Infinity) - (ponder ? 0 : this.spentMs) - this.overheadMs;
    return new Deadline(Math.max(GRACE_SECONDS.least, Math.min(leftMs / 2000, GRACE_SECONDS.most))).wait(work);
  }
}
