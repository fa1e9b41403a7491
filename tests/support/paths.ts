import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const dist = join(root, 'dist');
export const site = join(root, 'www', 'dist');

/** The folder of reference data, if there is one. A test that needs it skips without it, and says so. */
export const reference = process.env.TABLEBASE_REFERENCE ? resolve(root, process.env.TABLEBASE_REFERENCE) : undefined;

/** A new empty folder outside the checkout. */
export function scratchFolder(): { path: string; remove(): void } {
  const path = mkdtempSync(join(tmpdir(), 'tablebase-'));
  return { path, remove: () => rmSync(path, { recursive: true, force: true }) };
}
