// Runs the crate's tests. Those that need something from outside are `#[ignore]`d with one of three reasons, so that
// a plain `cargo test` shows them as ignored. This script provides what they need and runs them.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { announce, output, root, run, StepFailed } from './shell.js';
import { testTablesFolder } from './test-tables.js';
import { setUpToolchain } from './toolchain.js';

const CARGO_TEST = ['test', '--locked', '--no-fail-fast', '--features=engine'];
const INTEGRATION_TESTS = ['--test=*'];
/** These solve next to nothing, so optimising the crate a second time for them would take longer than it saves. */
const UNIT_TESTS = ['--lib', '--config=profile.dev.package.endgame-tablebase.opt-level=0'];

const NEEDS_REFERENCE = 'needs the reference data';
const NEEDS_FIVE_MEN = 'needs tables of five men';
const NEEDS_FULL_CHECK = 'needs the tables of the full check';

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
  run('cargo', [...CARGO_TEST, ...args], { env });
}

/** The files of the libraries that the tests are linked with, by their names. */
export function compiledLibraries() {
  setUpToolchain();
  const messages = output('cargo', [...CARGO_TEST, '--test=engine', '--no-run', '--message-format=json']);
  if (!messages) throw new StepFailed('The crate does not compile.');
  return Object.fromEntries(
    messages.split('\n').flatMap((line) => {
      const { target, filenames = [] } = JSON.parse(line);
      return filenames.filter((file) => file.endsWith('.rlib')).map((file) => [target.name, file]);
    }),
  );
}

export function compileCrateTests() {
  for (const targets of [INTEGRATION_TESTS, UNIT_TESTS]) cargoTest(['--quiet', ...targets, '--no-run']);
}

/** The tables that the tests share must have been built. */
export function testCrate() {
  const reference = process.env.TABLEBASE_REFERENCE;
  const isAtHand = { [NEEDS_REFERENCE]: reference, [NEEDS_FIVE_MEN]: true };
  const skipped = ignoredTests().filter(({ reason }) => !isAtHand[reason]);
  announce('Testing the crate');
  const env = {
    TABLEBASE_TABLES: testTablesFolder(),
    ...(reference && { TABLEBASE_REFERENCE: resolve(root, reference) }),
  };
  const chosen = ['--', '--include-ignored', ...skipped.map(({ name }) => `--skip=${name}`)];
  for (const targets of [UNIT_TESTS, INTEGRATION_TESTS]) cargoTest([...targets, ...chosen], env);
  cargoTest(['--doc']);
  for (const { name, reason } of skipped) console.log(`test ${name} ... skipped, ${reason}`);
}

/** Runs the tests that `testCrate` always skips, on a folder that has all 145 endings. */
export function testCrateWithAllTables(dir) {
  const names = ignoredTests().flatMap(({ name, reason }) => (reason === NEEDS_FULL_CHECK ? [name] : []));
  cargoTest(['--tests', '--', '--ignored', ...names], { TABLEBASE_TABLES: resolve(dir) });
}
