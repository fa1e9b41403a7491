// The one tablebase that the pages and all their boards share, and what it is doing.
import { computed, effect, signal } from '@preact/signals';
import { openTablebase, type QueuedJob, type StorageInfo, type StoredTable } from 'endgame-tablebase';
import { configureBoards } from 'endgame-tablebase/element';
import { messageOf } from '../ui/format';
import { keepingProofs } from './proofs';
import { ownMirror } from './settings';

/** Set by the build when it puts a mirror beside the site. */
declare const SITE_MIRROR: string | null;

export const siteMirror = SITE_MIRROR === null ? undefined : new URL(SITE_MIRROR, location.href).href;
export const mirror = computed(() => ownMirror.value || siteMirror);

export const tablebase = openTablebase({ mirror: mirror.value });
configureBoards({ tablebase: tablebase.then(keepingProofs) });

export const threads = signal<number | null>(null);
export const jobs = signal<QueuedJob[]>([]);
export const storedTables = signal<StoredTable[] | null>(null);
export const storage = signal<StorageInfo | null>(null);
export const openingError = signal<string | null>(null);

export async function refreshTables(): Promise<void> {
  const tb = await tablebase;
  [storedTables.value, storage.value] = await Promise.all([tb.list(), tb.storage()]);
}

function report(error: unknown): void {
  openingError.value = messageOf(error);
}

let refreshDue = false;

/** One request may store hundreds of small tables in a second. */
function refreshSoon(): void {
  if (refreshDue) return;
  refreshDue = true;
  setTimeout(() => {
    refreshDue = false;
    refreshTables().catch(report);
  }, 250);
}

tablebase
  .then((tb) => {
    threads.value = tb.threads;
    tb.onQueue(() => {
      jobs.value = tb.queue();
    });
    tb.onChange(refreshSoon);
    effect(() => tb.setMirror(mirror.value));
    return refreshTables();
  })
  .catch(report);
