import { startTimer, whenAborted } from '../../util/async.js';

/** The time by which an answer is due. `stop` makes it due at once. */
export class Deadline {
  private readonly time: number;

  constructor(
    seconds: number,
    readonly stop?: AbortSignal,
  ) {
    this.time = performance.now() + 1000 * seconds;
  }

  get secondsLeft(): number {
    return this.stop?.aborted ? 0 : Math.max(0, this.time - performance.now()) / 1000;
  }

  /** An earlier deadline, after this share of the time that is left or after `mostSeconds`. */
  part(share: number, mostSeconds = Infinity): Deadline {
    return new Deadline(Math.min(share * this.secondsLeft, mostSeconds), this.stop);
  }

  /** The result of `work`, or `undefined` if the deadline comes first. The work goes on. */
  wait<T>(work: Promise<T>): Promise<T | undefined> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => {
        clearTimeout(timer);
        resolve(undefined);
      };
      const timer = startTimer(1000 * this.secondsLeft, giveUp);
      const stopListening = whenAborted(this.stop, giveUp);
      work.then(resolve, reject).finally(() => {
        clearTimeout(timer);
        stopListening();
      });
    });
  }
}
