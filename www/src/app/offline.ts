import { signal } from '@preact/signals';
import { readStored, writeStored } from './stored';

/** A reload that would help, left to the visitor because it would interrupt them. */
export const reloadOffer = signal<{ reason: 'update' | 'threads'; accept: () => void } | null>(null);
export const worksOffline = signal(false);

const RETRY_ISOLATION_MS = 60_000;

const reload = () => {
  location.reload();
};

/** Installs the service worker, and handles the two moments at which a page has to load again. */
export async function goOffline(): Promise<void> {
  // Absent on insecure origins and in some private windows, where the site runs online on one thread.
  if (!('serviceWorker' in navigator)) return;
  const workers = navigator.serviceWorker;

  let busy = false;
  for (const type of ['pointerdown', 'keydown', 'input', 'drop']) {
    addEventListener(type, () => (busy = true), { once: true, capture: true });
  }

  worksOffline.value = workers.controller !== null;
  workers.addEventListener('controllerchange', () => {
    // After an update this page's own files are gone from the cache.
    if (worksOffline.value) reload();
    else if (!crossOriginIsolated) isolate(busy);
    worksOffline.value = true;
  });

  offerUpdates(await workers.register('./sw.js'));
}

function isolate(busy: boolean): void {
  // A browser that ignores the worker's headers must not reload for ever.
  const tried = readStored('isolated-at', Number) || 0;
  if (busy || Date.now() - tried < RETRY_ISOLATION_MS) {
    reloadOffer.value = { reason: 'threads', accept: reload };
  } else {
    writeStored('isolated-at', Date.now());
    reload();
  }
}

function offerUpdates(registration: ServiceWorkerRegistration): void {
  const offer = () => {
    if (!registration.waiting || !registration.active) return;
    reloadOffer.value = {
      reason: 'update',
      accept: () => registration.waiting?.postMessage('take-over'),
    };
  };
  const watch = () => registration.installing?.addEventListener('statechange', offer);
  registration.addEventListener('updatefound', watch);
  watch();
  offer();
}
