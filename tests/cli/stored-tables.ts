import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashesIn, manifestIn } from '../library/real.ts';
import { sharedTables } from '../support/tables.ts';
import { emptyFolder } from './command.ts';

/** A folder that a test may change, with the tables of one ending and no others. */
export async function copyOfTables(ending: string): Promise<string> {
  const [shared, dir] = [await sharedTables([ending]), emptyFolder()];
  const all = manifestIn(shared);
  const manifest = { ...all, tables: all.tables.filter(({ table }) => table.startsWith(`${ending}.`)) };
  mkdirSync(join(dir, 'parts'));
  for (const hash of hashesIn(manifest))
    copyFileSync(join(shared, `parts/${hash}.bin`), join(dir, `parts/${hash}.bin`));
  writeFileSync(join(dir, 'manifest.json'), JSON.stringify(manifest));
  return dir;
}
