// The package under Node. Its exports are those of index.ts.
import { nodePlatform } from './client/node.js';
import { open } from './client/open.js';
import type { OpenOptions, Tablebase } from './index.js';

export { TablebaseError } from './errors.js';
export type * from './index.js';

export function openTablebase(options?: OpenOptions): Promise<Tablebase> {
  return open(nodePlatform, options);
}
