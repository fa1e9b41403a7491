/** A table is named `<ending>.<metric>`, such as `KRPvKR.wdl`. */
export type TableId = string;

/** What to do about a table that is not stored. `auto` fetches what the mirror has and builds the rest. */
export type Missing = 'auto' | 'build' | 'fetch' | 'fail';

/** Foreground work starts first, and interrupts a long background build. */
export type Priority = 'foreground' | 'background';

export type Origin = 'built' | 'fetched' | 'imported';

export type Phase = 'waiting' | 'downloading' | 'solving' | 'compressing' | 'storing';

/** How far one request has come. */
export interface Progress {
  /** The table being worked on. */
  table: TableId;
  phase: Phase;
  /** Of the whole request, from 0 to 1. It never falls. */
  fraction: number;
  /** Of the whole request. */
  secondsLeft: number;
  tablesDone: number;
  tablesTotal: number;
  /** Bytes downloaded so far, of all that the request has to download. */
  bytesDone: number;
  bytesTotal: number;
}

export interface ObtainOptions {
  /** `auto` by default. */
  missing?: Missing | undefined;
  /** `foreground` by default. */
  priority?: Priority | undefined;
  /** Tables wanted soon. One is built if the same solve gives it anyway; none is ever fetched. */
  along?: readonly TableId[] | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
  signal?: AbortSignal | undefined;
}

export interface PlannedTable {
  table: TableId;
  action: 'build' | 'fetch';
  bytes: number;
  seconds: number;
}

/** What it takes to get some tables. */
export interface Plan {
  /** The tables that are not stored, each after those it is built from. */
  missing: PlannedTable[];
  /** Storage that they take. */
  bytes: number;
  /** The share of `bytes` that comes over the network. */
  downloadBytes: number;
  /** Peak memory of the largest step. */
  memory: number;
  seconds: number;
}

export interface StoredTable {
  table: TableId;
  ending: string;
  metric: string;
  bytes: number;
  origin: Origin;
  /** Milliseconds since 1970. */
  lastUsed: number;
  pinned: boolean;
}

export interface StorageInfo {
  kind: 'indexeddb' | 'folder' | 'memory';
  usedBytes: number;
  /** `null` if there is no limit. */
  budgetBytes: number | null;
  /** What the browser allows the whole site, if it says. */
  quotaBytes: number | null;
  /** Whether the tables are safe from the browser's own clean-ups. */
  persistent: boolean;
  /** Why tables are kept in memory only, if they are. */
  notice: string | null;
}

/** One build or download in the queue. */
export interface QueuedJob {
  tables: TableId[];
  action: 'build' | 'fetch';
  priority: Priority;
  phase: Phase;
  fraction: number;
  secondsLeft: number;
}

export interface PageWant {
  table: TableId;
  page: number;
}

export interface TableFacts {
  /** Every table that building this one reads. */
  inputs: TableId[];
  /** Guesses: the file's size, the build's peak memory, and its seconds on one thread. */
  bytes: number;
  memory: number;
  seconds: number;
}

/** What the library asks the core about tables. It answers without waiting for a build. */
export interface Catalogue {
  /** One entry for each table, in order. */
  describe(tables: readonly TableId[]): Promise<TableFacts[]>;
  /** The canonical name of an ending, or an `invalid-material` error. */
  canonical(ending: string): Promise<string>;
  /** The plain endings of exactly this many men. */
  endings(men: number): Promise<string[]>;
  /** Checks a whole file and says which table it is. The caller keeps the buffer, so do not transfer it. */
  check(file: Uint8Array<ArrayBuffer>): Promise<TableId>;
}

/** One solve. The library runs one at a time, or several small ones. */
export interface BuildOrder {
  /** Tables of one ending: WDL, DTZ or both, or DTM, or DTC. */
  tables: readonly TableId[];
  inputs: readonly TableId[];
  /** Too short to keep many threads busy. */
  isSmall: boolean;
  /** Reads an input into a new buffer that may be transferred. Skip those still held from the last build. */
  load(table: TableId): Promise<Uint8Array<ArrayBuffer>>;
  onProgress(phase: 'solving' | 'compressing', fraction: number): void;
  /** When it fires, stop at once and reject. */
  signal: AbortSignal;
}

export interface TableFile {
  table: TableId;
  file: Uint8Array<ArrayBuffer>;
}

export interface Builder {
  readonly threads: number;
  /** How many small solves it takes at once. By default one. */
  readonly sideBySide?: number;
  build(order: BuildOrder): Promise<TableFile[]>;
}
