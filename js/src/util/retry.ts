// Tries again what has failed for a passing reason: a request to a mirror, a write to a store, a call after a repair.
import { checkAborted, sleep } from './async.js';

/** Wraps an error that may not happen again. The wrapped error is thrown once the attempts are used up. */
export class RetryableError extends Error {
  constructor(
    cause: unknown,
    /** How many attempts this failure uses up. One that is unlikely to pass counts for more. */
    readonly cost = 1,
    /** What failed. Each subject has attempts of its own. */
    readonly subject = '',
  ) {
    super('This may be tried again.', { cause });
  }
}

export interface RetryPolicy {
  attempts: number;
  /** The pause before the first retry. Each later one is twice as long. */
  backoffMs: number;
}

export const RETRY_AT_ONCE: RetryPolicy = { attempts: 4, backoffMs: 0 };

/** Runs `work` until it ends with anything but a `RetryableError`, or has used up its attempts. */
export async function retry<T>(
  { attempts, backoffMs }: RetryPolicy,
  work: (isRetry: boolean) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const usedBySubject = new Map<string, number>();
  for (;;) {
    checkAborted(signal);
    try {
      return await work(usedBySubject.size > 0);
    } catch (error) {
      if (!(error instanceof RetryableError)) throw error;
      const used = (usedBySubject.get(error.subject) ?? 0) + error.cost;
      if (used >= attempts) throw error.cause;
      usedBySubject.set(error.subject, used);
      // The random share keeps clients that failed together from coming back together.
      if (backoffMs > 0) await sleep(backoffMs * 2 ** (used - 1) * (1 + Math.random() / 4), signal);
    }
  }
}
