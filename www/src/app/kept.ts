// What a visitor has in hand but the address does not hold, such as a text that is half typed or a finished review. It
// belongs to one tab, and outlives a visit to another page, a reload and an update.
import { openDB } from 'idb';
import { useReducer } from 'preact/hooks';
import type { Salvage } from './stored';

const PREFIX = 'endgame-tablebase/tab/';
/** Small values go to `sessionStorage`, which can be written as a page closes. Files and longer ones go to IndexedDB. */
const LONGEST_SMALL = 200_000;
/** Stands in `sessionStorage` for a value that is in IndexedDB, and is followed by its key there. */
const LARGE = '@';
/** A tab does not say when it is closed for good, so its large values are dropped after this time. */
const LIFE_MS = 30 * 86_400_000;

const inMemory = new Map<string, unknown>();

const database = () => openDB('endgame-tablebase-site', 1, { upgrade: (created) => created.createObjectStore('kept') });

/** Reads the large values back. It is called once, before anything is drawn. */
export async function restoreKept(): Promise<void> {
  const large = Object.entries<string>(sessionStorage).filter(
    ([key, text]) => key.startsWith(PREFIX) && text.startsWith(LARGE),
  );
  if (large.length === 0) return;
  const store = await database();
  for (const [key, text] of large)
    inMemory.set(key.slice(PREFIX.length), await store.get('kept', Number(text.slice(1))));
  store.close();
}

/** The key of a large value is the time at which it was stored. The one before it is dropped only once it is safe. */
async function storeLarge(key: string, value: unknown): Promise<void> {
  const [store, place] = [await database(), Date.now() + Math.random()];
  await store.put('kept', value, place);
  const spare = inMemory.get(key) === value ? point(key, LARGE + place) : place;
  await Promise.all([store.delete('kept', spare), store.delete('kept', IDBKeyRange.upperBound(place - LIFE_MS))]);
  store.close();
}

/** Writes to `sessionStorage`, and gives the key of the large value that stood there, or 0. */
function point(key: string, text: string | undefined): number {
  const before = sessionStorage.getItem(PREFIX + key);
  sessionStorage.removeItem(PREFIX + key);
  if (text !== undefined) sessionStorage.setItem(PREFIX + key, text);
  return before?.startsWith(LARGE) ? Number(before.slice(1)) : 0;
}

async function store(key: string, value: unknown): Promise<void> {
  const text = value instanceof Blob ? undefined : JSON.stringify(value);
  if (value instanceof Blob || (text?.length ?? 0) > LONGEST_SMALL) return storeLarge(key, value);
  const spare = point(key, text);
  if (spare) await (await database()).delete('kept', spare);
}

export function kept<T>(key: string, salvage: Salvage<T>): T | undefined {
  try {
    if (!inMemory.has(key)) inMemory.set(key, JSON.parse(sessionStorage.getItem(PREFIX + key) ?? ''));
    return salvage(inMemory.get(key));
  } catch {
    return undefined;
  }
}

/** Resolves when it is stored. If storage is full or forbidden, the value lasts as long as the page. */
export function keepSafely(key: string, value: unknown): Promise<void> {
  inMemory.set(key, value);
  return store(key, value).catch(() => {});
}

/** The value is a file, or data that JSON can hold. */
export const keep = (key: string, value: unknown): void => void keepSafely(key, value);

/** Like `useState`, for a value that is kept under this key. */
export function useKept<T>(key: string, salvage: Salvage<T>): [T | undefined, (value: T | undefined) => void] {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  function set(value: T | undefined) {
    keep(key, value);
    redraw();
  }
  return [kept(key, salvage), set];
}
