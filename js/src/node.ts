// The package under Node. Its exports are those of index.ts.
import { open } from './api/open.js';
import type { OpenOptions, Tablebase } from './index.js';
import { nodePlatform } from './platform/node.js';
import { FolderBackend } from './store/folder.js';

export { restoreReview } from './api/review-filter.js';
export { isQuick } from './api/solve/cost.js';
export { readText } from './api/text.js';
export { TablebaseError } from './errors.js';
export type * from './index.js';

export function openTablebase(options?: OpenOptions): Promise<Tablebase> {
  return open(nodePlatform, async ({ dir }) => new FolderBackend(dir), options);
}
