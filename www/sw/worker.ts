// Serves the site offline, and cross-origin isolated even where the host sets no headers.
// It never touches IndexedDB, so no update can cost a stored table.
import { cacheNames, clientsClaim } from 'workbox-core';
import { addPlugins, getCacheKeyForURL, precacheAndRoute } from 'workbox-precaching';

declare const self: ServiceWorkerGlobalScope;
/** Set by the build, which writes the same text into `index.html`. */
declare const PAGE_VERSION: string;

const PAGE = new URL('index.html', self.registration.scope).href;
/** The scripts and modules, whose names hold their hashes and so differ from one version to the next. */
const ASSETS = new URL('assets/', self.registration.scope).href;
/** The cache of those that only earlier versions have. A tab that has not reloaded still starts workers from them. */
const EARLIER_ASSETS = `earlier-assets-${self.registration.scope}`;

/** The engine is not stored with the site. The page puts it in a cache when the visitor first asks for a hint. */
const STOCKFISH = new URL('stockfish/', self.registration.scope).href;

/** A page gets SharedArrayBuffer, and so threads, only when it and its workers come with these headers. */
function isolated(response: Response): Response {
  const headers = new Headers(response.headers);
  headers.set('Cross-Origin-Opener-Policy', 'same-origin');
  headers.set('Cross-Origin-Embedder-Policy', 'require-corp');
  return new Response(response.body, { status: response.status, headers });
}

const isEarlierAsset = (url: string) => url.startsWith(ASSETS) && !getCacheKeyForURL(url);

/** Copies the files that Workbox is going to delete when this version takes over. */
async function keepEarlierAssets(): Promise<void> {
  const [current, earlier] = await Promise.all([caches.open(cacheNames.precache), caches.open(EARLIER_ASSETS)]);
  for (const request of await current.keys()) {
    const url = request.url.replace(/\?.*/, '');
    const response = isEarlierAsset(url) && (await current.match(request));
    if (response) await earlier.put(url, response);
  }
}

async function earlierAsset(request: Request): Promise<Response> {
  return isolated((await caches.match(request.url, { cacheName: EARLIER_ASSETS })) ?? (await fetch(request)));
}

async function stockfishFile(request: Request): Promise<Response> {
  return isolated((await caches.match(request.url, { ignoreVary: true })) ?? (await fetch(request)));
}

/** When the page that has just loaded is the only one, and no update is on its way, nothing needs the copies. */
async function dropEarlierAssets(): Promise<void> {
  const { installing, waiting } = self.registration;
  if (!installing && !waiting && (await self.clients.matchAll()).length === 1) await caches.delete(EARLIER_ASSETS);
}

/** A host may add to the page, as for analytics, so it is checked by the version that it names and not by a hash. */
async function checkVersion(page: Response): Promise<Response> {
  if ((await page.clone().text()).includes(PAGE_VERSION)) return page;
  throw new Error('The host has the index.html of another version of the site.');
}

addPlugins([
  {
    fetchDidSucceed: async ({ event, request, response }) =>
      event.type === 'install' && request.url === PAGE ? checkVersion(response) : response,
    handlerWillRespond: async ({ response }) => isolated(response),
  },
]);

// The page names its version and each asset has its hash, so installing fails while a deployment is half copied.
precacheAndRoute(self.__WB_MANIFEST, { ignoreURLParametersMatching: [/.*/] });
clientsClaim();

self.addEventListener('install', (event) => event.waitUntil(keepEarlierAssets()));

self.addEventListener('fetch', (event) => {
  if (isEarlierAsset(event.request.url.replace(/\?.*/, ''))) event.respondWith(earlierAsset(event.request));
  else if (event.request.url.startsWith(STOCKFISH)) event.respondWith(stockfishFile(event.request));
});

self.addEventListener('message', (event) => {
  // A new version waits until the visitor accepts it.
  if (event.data?.type === 'SKIP_WAITING') void self.skipWaiting();
  if (event.data?.type === 'PAGE_LOADED') event.waitUntil(dropEarlierAssets());
});
