import { type Metric, openTablebase } from 'endgame-tablebase';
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
