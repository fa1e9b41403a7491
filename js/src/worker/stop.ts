// Cancelling must free the cores within a second, but Chromium lets a busy worker run for two seconds after
// `terminate()`. So a long job looks for a sign whenever it reports progress.
import type { StopSign } from '../rpc/protocol.js';

const MILLISECONDS_BETWEEN_READS = 200;

function isReadable(url: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open('GET', url, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

/** A busy worker gets no messages. Without shared memory, all that it can notice is that a URL was revoked. */
function watchUrl(url: string): () => boolean {
  let nextRead: number | undefined;
  let wasReadable = false;
  return () => {
    const now = performance.now();
    if (nextRead === undefined) {
      nextRead = now + MILLISECONDS_BETWEEN_READS;
      // Timers wait for the work to end, so short jobs never read.
      setTimeout(() => {
        if (nextRead !== Infinity) nextRead = undefined;
      });
    }
    if (now < nextRead) return false;
    nextRead = now + MILLISECONDS_BETWEEN_READS;
    if (isReadable(url)) {
      wasReadable = true;
      return false;
    }
    if (wasReadable) return true;
    // If a fresh URL cannot be read either, it is the page's policy that forbids it, and `terminate()` has to do.
    nextRead = Infinity;
    return isReadable(URL.createObjectURL(new Blob()));
  };
}

export function watchForStop(sign: StopSign | undefined): () => boolean {
  if (sign === undefined) return () => false;
  return typeof sign === 'string' ? watchUrl(sign) : () => Atomics.load(sign, 0) !== 0;
}
