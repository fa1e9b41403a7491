export const abortError = (): DOMException => new DOMException('The request was cancelled.', 'AbortError');

export const isAbort = (error: unknown): boolean => error instanceof DOMException && error.name === 'AbortError';

/** Unlike `throwIfAborted`, this always gives an `AbortError`, whatever reason the caller chose. */
export function checkAborted(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw abortError();
}

/** Calls `listener` when `signal` fires, or now if it has. Returns a function that stops listening. */
export function whenAborted(signal: AbortSignal | undefined, listener: () => void): () => void {
  if (signal?.aborted) listener();
  else signal?.addEventListener('abort', listener, { once: true });
  return () => signal?.removeEventListener('abort', listener);
}

/** Stops waiting when `signal` fires. The work itself goes on, for whoever else wants it. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = whenAborted(signal, () => reject(abortError()));
    work.then(resolve, reject).finally(stop);
  });
}

export function sleep(milliseconds: number, signal?: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => {
    timer = setTimeout(resolve, milliseconds);
  });
  return abortable(elapsed, signal).finally(() => clearTimeout(timer));
}

/** Repeats upkeep without keeping a Node process alive. Returns a function that ends it. */
export function repeat(milliseconds: number, upkeep: () => Promise<unknown>): () => void {
  const timer = setInterval(() => void upkeep().catch(ignore), milliseconds);
  (timer as { unref?: () => void }).unref?.();
  return () => clearInterval(timer);
}

/** For upkeep whose failure costs nothing, because it is tried again later. */
export function ignore(): undefined {
  return undefined;
}

/** Calls a user's listener. If it throws, that is logged and the work goes on. */
export function tell<T>(listener: (value: T) => void, value: T): void {
  try {
    listener(value);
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
    for (const listener of this.listeners) tell(listener, value);
  }
}
