import { type Signal, signal } from '@preact/signals';

const PREFIX = 'endgame-tablebase/v1/';

type Guard<T> = (value: unknown) => value is T;

/** What localStorage holds under this key, unless it is absent, damaged or forbidden. */
export function readStored<T>(key: string, valid: Guard<T>): T | undefined {
  try {
    const value: unknown = JSON.parse(localStorage.getItem(PREFIX + key) ?? '');
    return valid(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function writeStored(key: string, value: unknown): void {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // Storage is full or forbidden: the value lasts as long as the page.
  }
}

/** A signal that outlives the page and follows other tabs, so that none overwrites another's work. */
export function storedSignal<T>(key: string, initial: T, valid: Guard<T>): Signal<T> {
  let known = readStored(key, valid) ?? initial;
  const stored = signal(known);
  stored.subscribe((value) => {
    if (value !== known) writeStored(key, value);
    known = value;
  });
  addEventListener('storage', (event) => {
    if (event.key !== PREFIX + key) return;
    known = readStored(key, valid) ?? initial;
    stored.value = known;
  });
  return stored;
}

export function oneOf<T>(...choices: T[]): Guard<T> {
  return (value): value is T => choices.includes(value as T);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
