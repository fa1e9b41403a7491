import { serve } from './serve.js';

serve({
  post: (message, transfer) => postMessage(message, { transfer }),
  listen: (listener) => addEventListener('message', ({ data }) => listener(data)),
});
