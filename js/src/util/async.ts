// Cancelling, waiting and listening.

export const abortError = (): DOMException => new DOMException('The request was cancelled.', 'AbortError');

export const isAbort = (error: unknown): boolean => error instanceof DOMException && error.name === 'AbortError';

/** Unlike `throwIfAborted`, this always gives an `AbortError`, whatever reason the caller chose. */
export function checkAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw abortError();
}

/** A thousand calls may share one signal. Node warns of more than ten listeners, so each signal gets only one. */
const abortListeners = new WeakMap<AbortSignal, Listeners>();

/** Calls `listener` when `signal` fires, or now if it has. Returns a function that stops listening. */
export function whenAborted(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  if (!signal || signal.aborted) return ignore;
  const listeners = abortListeners.get(signal) ?? new Listeners();
  if (!abortListeners.has(signal)) signal.addEventListener('abort', () => listeners.emit(), { once: true });
  abortListeners.set(signal, listeners);
  return listeners.add(listener);
}

/** Stops waiting when `signal` fires. The work itself goes on, for whoever else wants it. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = whenAborted(signal, () => reject(abortError()));
    // It stops listening first, since `withSignal` fires its signal next, and an error is costly to make.
    work.finally(stop).then(resolve, reject);
  });
}

/** Runs `work` with a signal of its own, which fires when one of `parents` does, and when the work has ended. */
export async function withSignal<T>(
  parents: (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  parents.forEach(checkAborted);
  const controller = new AbortController();
  const stops = parents.map((parent) => whenAborted(parent, () => controller.abort(ENDED)));
  try {
    return await abortable(work(controller.signal), controller.signal);
  } finally {
    for (const stop of stops) stop();
    controller.abort(ENDED);
  }
}

/** Given as the reason, since the default one records a stack trace, which would slow every probe. */
const ENDED = 'ended';

export type Timer = ReturnType<typeof setTimeout>;

/** `setTimeout` fires at once if it is set for longer than this. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const startTimer = (milliseconds: number, action: () => void): Timer =>
  setTimeout(action, Math.min(milliseconds, LONGEST_TIMER_MS));

/** Lets a Node process end before this timer has fired. */
export function unref(timer: Timer): Timer {
  (timer as { unref?: () => void }).unref?.();
  return timer;
}

/** Runs `work` with a signal that fires with `parent`, and at a `Date.now()` of `deadline`. The work decides how to end. */
export function until<T>(deadline: number, parent: AbortSignal, work: (due: AbortSignal) => Promise<T>): Promise<T> {
  const due = new AbortController();
  const timer = startTimer(deadline - Date.now(), () => due.abort());
  const stopListening = whenAborted(parent, () => due.abort());
  return work(due.signal).finally(() => {
    clearTimeout(timer);
    stopListening();
  });
}

export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  let timer: Timer;
  const elapsed = new Promise<void>((resolve) => {
    timer = startTimer(milliseconds, resolve);
  });
  return abortable(elapsed, signal).finally(() => clearTimeout(timer));
}

/** Repeats upkeep without keeping a Node process alive. Returns a function that ends it. */
export function repeat(milliseconds: number, upkeep: () => Promise<unknown>): () => void {
  const timer = unref(setInterval(() => void upkeep().catch(ignore), milliseconds));
  return () => clearInterval(timer);
}

/** Returns a function that runs work in the order of arrival, and no more than `places` at a time. */
export function limiter(places: number): <T>(work: () => T | Promise<T>) => Promise<T> {
  const waiting: (() => void)[] = [];
  let unfinished = 0;
  return async (work) => {
    await (++unfinished > places ? new Promise<void>((resolve) => waiting.push(resolve)) : undefined);
    try {
      return await work();
    } finally {
      unfinished--;
      waiting.shift()?.();
    }
  };
}

/** For upkeep whose failure costs nothing, because it is tried again later. */
export function ignore(): undefined {
  return undefined;
}

/** Calls a user's listener. If it throws, that is logged and the work goes on. */
export function notify<T>(listener: ((value: T) => void) | undefined, value: T): void {
  try {
    listener?.(value);
  } catch (error) {
    console.error(error);
  }
}

export class Listeners<T = void> {
  private readonly listeners = new Set<(value: T) => void>();

  add(listener: (value: T) => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  emit(value: T): void {
    for (const listener of this.listeners) notify(listener, value);
  }
}
