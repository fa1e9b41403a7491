import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Metric, openTablebase } from 'endgame-tablebase';
import { dist, root } from './paths.ts';

/** A folder for these very modules, so that no test reads what an older solver wrote. */
function currentFolder(): string {
  const hash = createHash('sha256');
  for (const module of ['plain.wasm', 'threaded.wasm']) hash.update(readFileSync(join(dist, module)));
  const current = hash.digest('hex').slice(0, 16);
  const folders = join(root, 'target', 'test-tables');
  mkdirSync(join(folders, current), { recursive: true });
  for (const name of readdirSync(folders)) {
    if (name !== current) rmSync(join(folders, name), { recursive: true, force: true });
  }
  return join(folders, current);
}

/**
 * The folder of tables that all tests share, with at least these endings in it; it serves as a `dir` or as a mirror.
 * Other tests add to it, so never remove or damage anything there, and never rely on a table being absent.
 */
export async function sharedTables(endings: string[], metrics: Metric[] = ['wdl', 'dtz', 'dtm']): Promise<string> {
  const dir = currentFolder();
  const tablebase = await openTablebase({ dir });
  try {
    for (const ending of endings) await tablebase.ensure(ending, { metrics, missing: 'build' });
  } finally {
    await tablebase.close();
  }
  return dir;
}
