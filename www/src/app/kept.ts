// What a visitor has in hand but the address does not hold, such as a text that is half typed. It belongs to one tab,
// and outlives a visit to another page and a reload.
import { useReducer } from 'preact/hooks';
import type { Salvage } from './stored';

const PREFIX = 'endgame-tablebase/tab/';
/** A longer text would be slow to store at every key, so like a file it lasts only until a reload. */
const LONGEST_STORED = 200_000;

const inMemory = new Map<string, unknown>();

export function kept<T>(key: string, salvage: Salvage<T>): T | undefined {
  try {
    return salvage(inMemory.has(key) ? inMemory.get(key) : JSON.parse(sessionStorage.getItem(PREFIX + key) ?? ''));
  } catch {
    return undefined;
  }
}

export function keep(key: string, value: unknown): void {
  inMemory.set(key, value);
  try {
    sessionStorage.removeItem(PREFIX + key);
    const isTooLong = typeof value === 'string' && value.length > LONGEST_STORED;
    if (value !== undefined && !isTooLong) sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // Storage is full or forbidden: the value lasts as long as the page.
  }
}

/** Like `useState`, for a value that is kept under this key. */
export function useKept<T>(key: string, salvage: Salvage<T>): [T | undefined, (value: T | undefined) => void] {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  function set(value: T | undefined) {
    keep(key, value);
    redraw();
  }
  return [kept(key, salvage), set];
}
