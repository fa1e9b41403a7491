import { closeSync, openSync, readSync } from 'node:fs';
import { type MessagePort, parentPort } from 'node:worker_threads';
import { serve } from './serve.js';

const port = parentPort as MessagePort;

serve(
  {
    post: (message, transfer) => port.postMessage(message, transfer),
    listen: (listener) => port.on('message', listener),
  },
  // A full set of Syzygy files is more than a process may keep open, so each read opens its file.
  (path, start, end) => {
    const file = openSync(path, 'r');
    try {
      const bytes = new Uint8Array(end - start);
      return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
    } finally {
      closeSync(file);
    }
  },
);
