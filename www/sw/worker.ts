// Serves the site offline, and cross-origin isolated even where the host sets no headers.
// It never touches IndexedDB, so no update can cost a stored table.
import { clientsClaim } from 'workbox-core';
import { addPlugins, precacheAndRoute } from 'workbox-precaching';

declare const self: ServiceWorkerGlobalScope;

/** A page gets SharedArrayBuffer, and so threads, only when it and its workers come with these headers. */
function isolated(response: Response): Response {
  const headers = new Headers(response.headers);
  headers.set('Cross-Origin-Opener-Policy', 'same-origin');
  headers.set('Cross-Origin-Embedder-Policy', 'require-corp');
  return new Response(response.body, { status: response.status, headers });
}

addPlugins([{ handlerWillRespond: ({ response }) => Promise.resolve(isolated(response)) }]);

// Every entry carries its hash, so installing fails as a whole while a deployment is half copied.
precacheAndRoute(self.__WB_MANIFEST, { ignoreURLParametersMatching: [/.*/] });
clientsClaim();

// A new version waits until it is asked for: open pages still load their workers from the old one.
self.addEventListener('message', (event) => {
  if (event.data === 'take-over') void self.skipWaiting();
});
