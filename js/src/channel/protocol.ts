// What the client and its workers say to each other. The workers' methods are the types of their own objects.
import type { PageWant, TableId } from '../library/types.js';
import type { Failure } from './failure.js';

export type Bytes = Uint8Array<ArrayBuffer>;

/** A worker's first message, which shows that its script has loaded. */
export const HELLO = 'endgame-tablebase';

/** What a desk may ask of the client. `call` is the number of the call that it is working for. */
export interface DeskClient {
  /** Rejects if the call has ended. */
  pages(call: number, wants: PageWant[]): Promise<Bytes[]>;
  advance(call: number, fraction: number): void;
  used(tables: TableId[]): void;
}

/** What a workshop and the threads of its pool may tell the client. */
export interface WorkshopClient {
  progress(isCompressing: boolean, fraction: number): void;
  crashed(failure: Failure): void;
}

/** `plain` only builds and probes. `full` adds analysis and Syzygy files, and `threaded` adds threads to that. */
export type Variant = 'plain' | 'full' | 'threaded';

export interface Setup {
  variant: Variant;
  module: WebAssembly.Module;
  /** Only for the threaded module. */
  memory?: WebAssembly.Memory | undefined;
  stop?: StopSign | undefined;
}

/** A flag that is raised to cancel or, where no memory can be shared, a `blob:` URL that is revoked. */
export type StopSign = Int32Array | string;

/** A Syzygy file: a `File` in the browser, and a path under Node. */
export interface SyzygyFile {
  name: string;
  size: number;
  source: Blob | string;
}
