import { TablebaseError } from '../errors.js';
import type { StorageInfo } from '../results.js';
import type { Bytes } from '../util/bytes.js';
import { RetryableError } from '../util/retry.js';
import type { Range } from './parts.js';
import type { StoreIndex } from './store-index.js';

/** The lock that is held around `writeParts`, `save` and `sweep`. */
export const WRITE_LOCK = 'write';

export type Unlock = () => Promise<void>;

export interface Capacity extends Pick<StorageInfo, 'quotaBytes' | 'persistent'> {
  defaultBudget: number;
}

/** Small files beside the tables. Any of them may be gone or damaged, so whoever reads one checks it. */
export interface SideFiles {
  names(): Promise<string[]>;
  get(name: string): Promise<Bytes | undefined>;
  put(files: ReadonlyMap<string, Bytes>): Promise<void>;
  delete(names: readonly string[]): Promise<void>;
}

/** A place for parts and for their index, which several tabs or processes may share. When full it throws `quota`. */
export interface Backend {
  readonly kind: StorageInfo['kind'];
  /** The parts that unfinished downloads already have, by their hashes. They belong to no table yet. */
  readonly downloads: SideFiles;
  /** The ranges of tables that were read from a mirror. */
  readonly ranges: SideFiles;
  /** Deletes the downloads that were written before this time. */
  expireDownloads?(time: number): Promise<void>;
  /** Returns the same object for as long as nothing has changed. */
  load(): Promise<StoreIndex>;
  /** A new buffer for each range, or `undefined` where the part is missing or short. Offsets are whole pages. */
  read(ranges: readonly Range[]): Promise<(Bytes | undefined)[]>;
  writeParts(parts: ReadonlyMap<string, Bytes>): Promise<void>;
  /**
   * Replaces the index, all or nothing, and deletes the parts that it gives up. It throws `conflict()` unless the
   * index is still `before`. A removal works even when the store is full.
   */
  save(after: StoreIndex, before: StoreIndex): Promise<void>;
  /** Deletes what unfinished writes left behind. */
  sweep?(): Promise<void>;
  /** Gets back the space of what was deleted, where that does not happen by itself. */
  compact?(): Promise<void>;
  /** `undefined` if the lock is taken. A lock ends with the tab or process that holds it. */
  tryLock(name: string): Promise<Unlock | undefined>;
  capacity(): Promise<Capacity>;
  notice?(): Promise<string | undefined>;
  /** True if nothing was ever written here, so that there are no leftovers to look for. */
  isBlank?(): Promise<boolean>;
  /** Calls `listener` when the index may have been changed from outside. */
  watch?(listener: () => void): void;
  /** Asks that the store be spared from the browser's clean-ups. */
  persist?(): void;
  close?(): void;
}

/** Another writer came between loading the index and saving it, so the change must be made afresh. */
export const conflict = (): RetryableError =>
  new RetryableError(new TablebaseError('unsupported', 'The stored tables keep being changed by another program.'));

/** Tells apart tabs, processes and revisions. `crypto.randomUUID` is absent over plain http. */
export const randomName = (): string => Math.random().toString(36).slice(2);
