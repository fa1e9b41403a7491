import { abortError, whenAborted } from './waiting.js';

export interface Contender {
  /** Lower goes first. It may change while the contender waits. */
  readonly rank: number;
  readonly signal: AbortSignal;
  /** Whether it takes the whole width of its lane. */
  readonly runsAlone: boolean;
  /** Whether it should stop, and start again later, to let `other` in. */
  yieldsTo(other: Contender): boolean;
}

export interface Turn {
  /** Fires when the contender is cancelled or has to yield. */
  readonly signal: AbortSignal;
  leave(): void;
}

/** Lets a few jobs run at a time, by rank and then in order of arrival. */
export class Lane {
  private readonly width: number;
  private readonly waiting = new Map<Contender, () => void>();
  private readonly running = new Map<Contender, AbortController>();

  constructor(width: number) {
    this.width = width;
  }

  enter(contender: Contender): Promise<Turn> {
    return new Promise((resolve, reject) => {
      const controller = new AbortController();
      const leave = (): void => {
        stopListening();
        if (this.running.get(contender) === controller && this.running.delete(contender)) this.admit();
      };
      this.waiting.set(contender, () => {
        this.running.set(contender, controller);
        resolve({ signal: controller.signal, leave });
      });
      const stopListening = whenAborted(contender.signal, () => {
        controller.abort();
        if (this.waiting.delete(contender)) reject(abortError());
      });
      this.admit();
    });
  }

  /** Call it when a rank has changed. */
  admit(): void {
    for (let next = this.best(); next; next = this.best()) {
      const { rank } = next;
      // Nothing starts beside a more urgent job, which would have to share the line with it.
      if ([...this.running.keys()].some((other) => other.rank < rank)) return;
      const isCrowded = this.running.size > 0 && [next, ...this.running.keys()].some((one) => one.runsAlone);
      if (isCrowded || this.running.size >= this.width) {
        for (const [other, controller] of this.running) if (other.yieldsTo(next)) controller.abort();
        return;
      }
      const start = this.waiting.get(next);
      this.waiting.delete(next);
      start?.();
    }
  }

  private best(): Contender | undefined {
    let best: Contender | undefined;
    for (const contender of this.waiting.keys()) if (!best || contender.rank < best.rank) best = contender;
    return best;
  }
}
