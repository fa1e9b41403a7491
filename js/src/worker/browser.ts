import { serve } from './serve.js';

declare const FileReaderSync: new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer };

serve(
  {
    post: (message, transfer) => postMessage(message, { transfer }),
    listen: (listener) => addEventListener('message', ({ data }) => listener(data)),
  },
  (file, start, end) => new Uint8Array(new FileReaderSync().readAsArrayBuffer((file as Blob).slice(start, end))),
);
