import type { Tablebase } from '../../node.js';
import type { Deadline } from './deadline.js';

/** A worker that has its next questions already does not wait for the main thread between them. */
const QUESTIONS_A_READER = 4;

/** There was no time for a question. Asking again later may succeed. */
export class NotReadyError extends Error {}

/**
 * Tablebases that share one folder, so that each core has a probe worker. A worker cannot drop a question, so the
 * questions wait here, where one whose time has passed costs nothing.
 */
export class Readers {
  private readonly free: Tablebase[];
  private readonly waiting: ((reader: Tablebase) => void)[] = [];

  constructor(readers: readonly Tablebase[]) {
    this.free = Array.from({ length: QUESTIONS_A_READER }, () => readers).flat();
  }

  async ask<T>(deadline: Deadline, question: (reader: Tablebase) => Promise<T>): Promise<T> {
    const free = this.free.pop();
    const reader = free ?? (await new Promise<Tablebase>((resolve) => this.waiting.push(resolve)));
    try {
      if (!free && deadline.secondsLeft === 0) throw new NotReadyError('There are too many questions at once.');
      return await question(reader);
    } finally {
      const next = this.waiting.shift();
      if (next) next(reader);
      else this.free.push(reader);
    }
  }
}
