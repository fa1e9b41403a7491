// The package in a page or a worker. Importing it touches nothing, so it is safe in server-side rendering.
import type { OpenOptions } from './options.js';
import type { Tablebase } from './tablebase.js';

export { type ErrorCode, TablebaseError } from './errors.js';
export type * from './options.js';
export type * from './results.js';
export type { Tablebase };

export declare function openTablebase(options?: OpenOptions): Promise<Tablebase>;
