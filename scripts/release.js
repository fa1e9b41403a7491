// Builds the released commit from git history into the cache, for the tests and benchmarks that run beside it.
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { announce, cache, output, run } from './shell.js';

export const RELEASE = 'c8a95d2da115ab4dcd5ccfbd3e2b29d789bb040a';

/** Why the release cannot be built, or `undefined` if it can. */
export const releaseIsAbsent =
  output('git', ['cat-file', '-t', RELEASE]) === 'commit'
    ? undefined
    : `this checkout's git history does not reach the release, ${RELEASE.slice(0, 7)}`;

const kept = join(cache, `release-${RELEASE.slice(0, 7)}`);

/** Checks the release out into a folder of the cache, unless that is there. The folder appears once `finish` is done. */
function checkOut(name, finish) {
  const folder = join(kept, name);
  if (existsSync(folder)) return folder;
  const draft = `${folder}.${process.pid}`;
  mkdirSync(draft, { recursive: true });
  try {
    // An index of its own leaves the checkout's untouched.
    const env = { GIT_INDEX_FILE: join(draft, '.index') };
    run('git', [`--work-tree=${draft}`, 'checkout', '--quiet', RELEASE, '--', '.'], { env });
    finish?.(draft);
    // Another process may have been quicker.
    if (!existsSync(folder)) renameSync(draft, folder);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}

/** A folder with the release's files. */
export const releasedSource = () => checkOut('source');

/** A folder in which the release has been built by its own scripts. */
export function builtRelease() {
  return checkOut('built', (folder) => {
    announce(`Building the release, ${RELEASE.slice(0, 7)}`);
    run(process.execPath, [join(folder, 'scripts', 'main.js'), 'build'], { cwd: folder });
    rmSync(join(folder, 'target'), { recursive: true, force: true });
  });
}

/** Castling with five men, and six men. Each is built from dozens of other tables. */
const COSTLY_TABLES = ['KRPvKP-K.dtz', 'KRPvKR-q.dtz', 'KRPvKRP-e2e6.dtz', 'KRPvKRP-e2e6.dtc', 'KRPvKRP-e4e5.dtc'];

/**
 * A folder in which the release has built the costly tables and all that they are built from. A test solves one of them
 * again from those inputs. Since the bytes of a table never change, the folder is good for every later solver.
 */
export function releasedTables() {
  const dir = join(kept, 'tables');
  if (!existsSync(dir)) announce('Building the tables that the tests of six men start from, which takes some minutes');
  run(process.execPath, [join(builtRelease(), 'dist', 'cli.js'), 'build', '--quiet', '--dir', dir, ...COSTLY_TABLES]);
  return dir;
}
