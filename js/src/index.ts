// The package in a page or a worker. Importing it touches nothing, so it is safe in server-side rendering.
import { open } from './api/open.js';
import type { OpenOptions } from './options.js';
import { browserPlatform } from './platform/browser.js';
import { openBrowserBackend } from './store/indexeddb.js';
import type { Tablebase } from './tablebase.js';

export { restoreReview } from './api/review-filter.js';
export { isQuick } from './api/solve/cost.js';
export { readText } from './api/text.js';
export { type ErrorCode, TablebaseError } from './errors.js';
export type * from './options.js';
export type * from './results.js';
export type { Tablebase };

/** Opens the tables that this site has stored or, under Node, those of a folder. */
export function openTablebase(options?: OpenOptions): Promise<Tablebase> {
  return open(browserPlatform, openBrowserBackend, options);
}
