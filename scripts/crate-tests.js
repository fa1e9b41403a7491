// Runs the crate's tests. Those that need something from outside are `#[ignore]`d with one of three reasons, so that
// a plain `cargo test` shows them as ignored. This script provides what they need and runs them.
import { readdirSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { releasedTables, releaseIsAbsent } from './release.js';
import { announce, root, run, StepFailed } from './shell.js';
import { testTablesFolder } from './test-tables.js';
import { setUpToolchain } from './toolchain.js';

const NEEDS_REFERENCE = 'needs the reference data';
const NEEDS_FIVE_MEN = 'needs tables of five men';
const NEEDS_FULL_CHECK = 'needs the tables of the full check';

/** The tests would build these themselves, each for itself. Nearly all are needed by the TypeScript tests too. */
const SHARED_TABLES = ['4', 'KBBvKN', 'KRRvKR.dtz'];

/** The name and reason of each ignored test in some Rust. It refuses any other reason, since nothing would run that test. */
export function ignoredTestsIn(source) {
  return [...source.matchAll(/^ *#\[ignore(?: = "(.*)")?\][\s\S]*?\bfn (\w+)/gm)].map(([, reason, name]) => {
    const reasons = [NEEDS_REFERENCE, NEEDS_FIVE_MEN, NEEDS_FULL_CHECK];
    if (reasons.includes(reason)) return { name, reason };
    throw new StepFailed(`Nothing runs the ignored test ${name}. Give it one of these reasons: ${reasons.join('; ')}.`);
  });
}

function ignoredTests() {
  return ['src', 'tests'].flatMap((name) => {
    const folder = join(root, 'crate', name);
    const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith('.rs'));
    return files.flatMap((file) => ignoredTestsIn(readFileSync(join(folder, file), 'utf8')));
  });
}

function cargoTest(args, env) {
  setUpToolchain();
  run('cargo', ['test', '--locked', '--no-fail-fast', '--features=engine', ...args], { env });
}

export function compileCrateTests() {
  cargoTest(['--quiet', '--tests', '--no-run']);
}

/** The package must have been built, since it solves the tables that the tests share. */
export function testCrate() {
  const reference = process.env.TABLEBASE_REFERENCE;
  const isAtHand = { [NEEDS_REFERENCE]: reference, [NEEDS_FIVE_MEN]: !releaseIsAbsent };
  const skipped = ignoredTests().filter(({ reason }) => !isAtHand[reason]);
  const dir = testTablesFolder();
  const build = ['build', '--quiet', '--dir', dir, '--metrics', 'wdl,dtz,dtm,dtc', ...SHARED_TABLES];
  announce('Testing the crate');
  run(process.execPath, [join(root, 'dist', 'cli.js'), ...build]);
  const folders = releaseIsAbsent ? dir : `${releasedTables()}${delimiter}${dir}`;
  const env = { TABLEBASE_TABLES: folders, ...(reference && { TABLEBASE_REFERENCE: resolve(root, reference) }) };
  cargoTest(['--tests', '--', '--include-ignored', ...skipped.map(({ name }) => `--skip=${name}`)], env);
  cargoTest(['--doc']);
  if (releaseIsAbsent) console.log(`There are no tables of five men, since ${releaseIsAbsent}.`);
  for (const { name, reason } of skipped) console.log(`test ${name} ... skipped, ${reason}`);
}

/** Runs the tests that `testCrate` always skips, on a folder that has all 145 endings. */
export function testCrateWithAllTables(dir) {
  const names = ignoredTests().flatMap(({ name, reason }) => (reason === NEEDS_FULL_CHECK ? [name] : []));
  cargoTest(['--tests', '--', '--ignored', ...names], { TABLEBASE_TABLES: resolve(dir) });
}
