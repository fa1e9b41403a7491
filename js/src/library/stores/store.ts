import { TablebaseError } from '../../errors.js';
import type { Bytes, Part, Range } from '../parts.js';
import type { StorageInfo } from '../types.js';
import { sleep } from '../waiting.js';
import type { Ledger } from './ledger.js';

export type Unlock = () => Promise<void>;

export interface Capacity {
  defaultBudget: number;
  quotaBytes: number | null;
  persistent: boolean;
}

/** The parts that unfinished downloads already have. They belong to no table yet. */
export interface Downloads {
  get(part: Part): Promise<Bytes | undefined>;
  put(hash: string, data: Bytes): Promise<void>;
  delete(hashes: readonly string[]): Promise<void>;
  /** Deletes those written before this time. */
  expire(time: number): Promise<void>;
}

/**
 * A place for parts and for the ledger that lists them, which several tabs or processes may share.
 * Callers hold one lock around `save`, `writeParts` and `keepParts`. A full store throws `quota`.
 */
export interface Store {
  readonly kind: StorageInfo['kind'];
  readonly notice?: string | undefined;
  readonly downloads: Downloads;
  /** Returns the same object for as long as nothing has changed. */
  load(): Promise<Ledger>;
  /** All or nothing. `before` is what `load` last gave under the lock. A removal works in a full store too. */
  save(ledger: Ledger, before: Ledger): Promise<void>;
  /** A new buffer for each range, or `undefined` where the part is missing or short. Offsets are whole pages. */
  read(ranges: readonly Range[]): Promise<(Bytes | undefined)[]>;
  writeParts(parts: ReadonlyMap<string, Bytes>): Promise<void>;
  /** Deletes every part but these, and whatever an interrupted write left behind. */
  keepParts(hashes: ReadonlySet<string>): Promise<void>;
  /** `undefined` if the lock is taken. A lock ends with the tab or process that holds it. */
  tryLock(name: string): Promise<Unlock | undefined>;
  capacity(): Promise<Capacity>;
  /** True if nothing was ever written here, so that there are no leftovers to look for. */
  isBlank?(): Promise<boolean>;
  /** Calls `listener` when the ledger may have been changed from outside. */
  watch?(listener: () => void): void;
  /** Asks that the store be spared from the browser's clean-ups. */
  persist?(): void;
  close?(): void;
}

export const isFull = (error: unknown): boolean => error instanceof TablebaseError && error.code === 'quota';

export async function lock(store: Store, name: string, signal?: AbortSignal): Promise<Unlock> {
  for (let pause = 4; ; pause = Math.min(2 * pause, 200)) {
    const unlock = await store.tryLock(name);
    if (unlock) return unlock;
    await sleep(pause * (0.5 + Math.random()), signal);
  }
}

/** Tells apart tabs, processes and revisions. `crypto.randomUUID` is absent over plain http. */
export const randomName = (): string => Math.random().toString(36).slice(2);
