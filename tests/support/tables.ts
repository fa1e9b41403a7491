import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Metric, openTablebase } from 'endgame-tablebase';
import type { Entry } from '../../js/src/store/parts.ts';
import { testTablesFolder } from '../../scripts/test-tables.js';

/**
 * The folder of tables that all tests share, with at least these endings or tables in it. It serves as a `dir` or as a
 * mirror. Other tests add to it at the same time, so never remove or damage anything there, and never rely on a table
 * being absent.
 */
export async function sharedTables(names: string[], metrics: Metric[] = ['wdl', 'dtz', 'dtm']): Promise<string> {
  const dir = testTablesFolder();
  if (names.length === 0) return dir;
  const tablebase = await openTablebase({ dir });
  await tablebase.ensure(names, { metrics, missing: 'build' }).finally(() => tablebase.close());
  return dir;
}

/** Fills a folder with links to the shared tables that match. The test may change that folder as it likes. */
export async function linkTables(into: string, names: RegExp): Promise<void> {
  const shared = await sharedTables([]);
  const manifest: { tables: Entry[] } = JSON.parse(readFileSync(join(shared, 'manifest.json'), 'utf8'));
  const tables = manifest.tables.filter(({ table }) => names.test(table));
  mkdirSync(join(into, 'parts'), { recursive: true });
  for (const file of new Set(tables.flatMap(({ parts }) => parts.map(({ hash }) => join('parts', `${hash}.bin`))))) {
    symlinkSync(join(shared, file), join(into, file));
  }
  writeFileSync(join(into, 'manifest.json'), JSON.stringify({ ...manifest, tables }));
}
