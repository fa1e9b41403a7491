// Calls that give their results a piece at a time.
import type { RequestOptions } from '../options.js';
import { abortable, ignore, withSignal } from '../util/async.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';

/** Hands on the item with this number, and resolves when the reader wants another. */
export type Emit<T> = (item: T, index: number) => Promise<void>;

export type Produce<T> = (call: Call, emit: Emit<T>) => Promise<unknown>;

/**
 * Runs a call that emits items, no faster than they are read. After a repair the call starts again, and the items
 * that were given already are passed over. Cancelling the stream cancels the call.
 */
export function streamOf<T>(
  session: Session,
  given: RequestOptions | undefined,
  produce: Produce<T>,
): ReadableStream<T> {
  const cancelled = new AbortController();
  let resume: (() => void) | undefined;
  let count = 0;
  const run = async (stream: ReadableStreamDefaultController<T>): Promise<void> => {
    const options = check.request(check.options(given));
    await withSignal([cancelled.signal, options.signal], (signal) =>
      session.run({ ...options, signal }, (call) =>
        produce(call, async (item, index) => {
          if (index < count) return;
          count++;
          const wanted = new Promise<void>((resolve) => {
            resume = resolve;
          });
          stream.enqueue(item);
          await abortable(wanted, call.options.signal);
        }),
      ),
    );
    stream.close();
  };
  return new ReadableStream<T>(
    {
      start: (stream) => void run(stream).catch((error) => stream.error(error)),
      pull: () => resume?.(),
      cancel: () => cancelled.abort(),
    },
    { highWaterMark: 0 },
  );
}

/** The same for `for await`, which Safari's streams do not support. Nothing starts until the first item is wanted. */
export async function* itemsOf<T>(session: Session, given: RequestOptions | undefined, produce: Produce<T>) {
  const reader = streamOf(session, given, produce).getReader();
  try {
    for (let step = await reader.read(); !step.done; step = await reader.read()) yield step.value;
  } finally {
    reader.cancel().catch(ignore);
  }
}
