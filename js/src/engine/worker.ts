import { messageOf, refuse, TablebaseError } from '../errors.js';
import type { StartEngine } from './client.js';

function workerOf(url: string | URL): Worker {
  try {
    return new Worker(url);
  } catch (cause) {
    const message = `The engine ${url} cannot be started. It must be on the page's own origin. ${messageOf(cause)}`;
    throw new TablebaseError('unsupported', message, { cause });
  }
}

/** Runs a script as an engine, in a browser. It takes and gives lines of UCI as messages, as Stockfish's builds do. */
export function engineWorker(url: unknown): StartEngine {
  if (!(url instanceof URL) && (typeof url !== 'string' || !url)) {
    return refuse('In a browser, engine', "the URL of a worker's script", url);
  }
  return (onLine, onEnd) => {
    const worker = workerOf(url);
    worker.onmessage = ({ data }) => {
      for (const line of String(data).split('\n')) onLine(line);
    };
    worker.onerror = (event) => {
      event.preventDefault();
      onEnd(`${url} ${event.message ? `failed: ${event.message}` : 'could not be loaded'}`);
    };
    return { send: (line) => worker.postMessage(line), end: () => worker.terminate() };
  };
}
