// The folder of tables that the Rust and TypeScript tests share, so that each table is solved once.
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { announce, cache, root, run } from './shell.js';
import { SOLVER_STAMP } from './wasm.js';

/**
 * The SHA-256 of each table that the tests share, in groups. A release wrote them, and they hold for all of its format.
 * @type {Record<string, Record<string, string>>}
 */
export const RECORDED_HASHES = JSON.parse(readFileSync(join(root, 'tests/release/fixtures/hashes.json'), 'utf8'));

const FOLDERS_KEPT = 2;

/** Another clone may still be testing with a folder that was used this recently. */
const IN_USE_MS = 3_600_000;

/** A folder of the cache for the solver that was built last, so that no test reads what another solver wrote. */
export function testTablesFolder() {
  const hash = createHash('sha256');
  for (const variant of ['plain', 'threaded'])
    hash.update(readFileSync(join(root, 'js', 'wasm', variant, SOLVER_STAMP)));
  const folders = join(cache, 'test-tables');
  const current = join(folders, hash.digest('hex').slice(0, 16));
  const now = new Date();
  mkdirSync(current, { recursive: true });
  utimesSync(current, now, now);

  const newestFirst = readdirSync(folders)
    .map((name) => join(folders, name))
    .map((path) => ({ path, used: statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
    .sort((a, b) => b.used - a.used);
  for (const { path, used } of newestFirst.slice(FOLDERS_KEPT)) {
    if (used < now.getTime() - IN_USE_MS) rmSync(path, { recursive: true, force: true });
  }
  return current;
}

/** Fills that folder, so that no test has to wait for a table. `tests/release/bytes.test.ts` checks what is built. */
export function buildTestTables() {
  announce('Building the tables that the tests share');
  const tables = Object.values(RECORDED_HASHES).flatMap(Object.keys);
  run(process.execPath, [join(root, 'dist', 'cli.js'), 'build', '--quiet', '--dir', testTablesFolder(), ...tables]);
}
