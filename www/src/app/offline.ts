import { signal } from '@preact/signals';
import { Workbox } from 'workbox-window';
import { readStored, writeStored } from './stored';

/** A reload that would help. It is left to the visitor, because it would interrupt them. */
export const reloadOffer = signal<{ reason: 'update' | 'threads'; accept: () => void } | null>(null);
export const worksOffline = signal(false);

const RETRY_ISOLATION_MS = 60_000;
const FIRST_ANSWER_MS = 2500;

const reload = () => {
  location.reload();
};

/** Installs the service worker, and handles the two reasons to load the page again: an update, and threads. */
export async function goOffline(): Promise<void> {
  // There is no service worker on insecure origins and in some private windows. The site then runs online.
  if (!('serviceWorker' in navigator)) return;
  const { controller } = navigator.serviceWorker;
  const workbox = new Workbox('./sw.js');

  let isInUse = false;
  for (const type of ['pointerdown', 'keydown', 'input', 'drop']) {
    addEventListener(type, () => (isInUse = true), { once: true, capture: true });
  }

  let isAcceptedHere = false;
  function acceptUpdate() {
    isAcceptedHere = true;
    workbox.messageSkipWaiting();
  }
  workbox.addEventListener('waiting', () => {
    reloadOffer.value = { reason: 'update', accept: acceptUpdate };
  });

  worksOffline.value = controller !== null;
  workbox.addEventListener('controlling', () => {
    if (isAcceptedHere) {
      reload();
    } else if (!worksOffline.value) {
      worksOffline.value = true;
      if (!crossOriginIsolated) isolate(isInUse);
    } else {
      // Another tab took the update. This one may have work in hand, and the worker still serves its files.
      reloadOffer.value = { reason: 'update', accept: reload };
    }
  });

  controller?.postMessage({ type: 'PAGE_LOADED' });
  // Storing the site, and reloading it for threads, would hold up a newcomer's first answer.
  if (!controller) await firstAnswer();
  await workbox.register({ immediate: true });
}

/** Resolves when a board has all of an answer, or after a while on a page that has none. */
function firstAnswer(): Promise<void> {
  return new Promise((resolve) => {
    addEventListener('endgame-answer', ({ detail }) => detail.complete && resolve());
    setTimeout(resolve, FIRST_ANSWER_MS);
  });
}

/** Reloads so that the page comes with the worker's isolation headers, or offers to if the visitor has begun. */
function isolate(isInUse: boolean): void {
  // A browser that ignores the worker's headers must not reload for ever.
  const tried = readStored('isolated-at', Number) || 0;
  if (isInUse || Date.now() - tried < RETRY_ISOLATION_MS) {
    reloadOffer.value = { reason: 'threads', accept: reload };
  } else {
    writeStored('isolated-at', Date.now());
    reload();
  }
}
