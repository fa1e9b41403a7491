import { type Signal, signal } from '@preact/signals';

const PREFIX = 'endgame-tablebase/v1/';

/** Takes from a stored value what is sound in it, so that one damaged entry does not cost the others. */
export type Salvage<T> = (value: unknown) => T | undefined;

/** What localStorage holds under this key, unless it is absent, damaged or forbidden. */
export function readStored<T>(key: string, salvage: Salvage<T>): T | undefined {
  try {
    return salvage(JSON.parse(localStorage.getItem(PREFIX + key) ?? ''));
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
export function storedSignal<T>(key: string, initial: T, salvage: Salvage<T>): Signal<T> {
  let known = readStored(key, salvage) ?? initial;
  const stored = signal(known);
  stored.subscribe((value) => {
    if (value !== known) writeStored(key, value);
    known = value;
  });
  addEventListener('storage', (event) => {
    if (event.key !== PREFIX + key) return;
    known = readStored(key, salvage) ?? initial;
    stored.value = known;
  });
  return stored;
}

export function oneOf<T>(...choices: T[]): Salvage<T> {
  return (value) => choices.find((choice) => choice === value);
}

export const asText: Salvage<string> = (value) => (typeof value === 'string' ? value : undefined);
export const asNumber: Salvage<number> = (value) => (typeof value === 'number' ? value : undefined);

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
