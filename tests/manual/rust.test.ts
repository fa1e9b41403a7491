// The manual's Rust runs against the crate, and every path and method that it names is there.
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { parse } from 'smol-toml';
import { beforeAll, expect, test } from 'vitest';
import { compiledLibraries } from '../../scripts/crate-tests.js';
import { folder } from '../library/toy.ts';
import { root } from '../support/paths.ts';
import { linkTables, sharedTables } from '../support/tables.ts';
import { examplesIn, namesIn, PAGES, quotedIn, TABLES } from './manual.ts';

const run = promisify(execFile);

let libraries: Record<string, string>;
beforeAll(() => {
  libraries = compiledLibraries();
});

/** Runs rustc or rustdoc on a program that depends on this crate alone, as the manual's `Cargo.toml` does. */
async function compile(tool: string, source: string, cwd: string): Promise<void> {
  writeFileSync(join(cwd, 'main.rs'), source);
  const crate = [`--extern=endgame_tablebase=${libraries.endgame_tablebase}`, '-L', dirname(libraries.shakmaty)];
  await run(tool, ['main.rs', '--edition=2024', '-Dwarnings', ...crate], { cwd });
}

test.each(examplesIn('rust'))('$place runs', async ({ code }) => {
  const cwd = folder();
  await sharedTables(['3']);
  await linkTables(join(cwd, 'tables'), /^K\wvK\.(wdl|dtz)/);
  await compile('rustc', `fn main() -> endgame_tablebase::Result<()> {\n${code}\nprintln!("the end");\nOk(())\n}`, cwd);
  expect((await run(join(cwd, 'main'), { cwd })).stdout).toMatch(/the end\n$/);
});

test.each(examplesIn('toml'))('$place names the crate and its features', ({ code }) => {
  const crate = parse(readFileSync(join(root, 'crate', 'Cargo.toml'), 'utf8'));
  const { features } = parse(code).dependencies[crate.package.name];
  expect(Object.keys(crate.features)).toEqual(expect.arrayContaining(features));
});

/** The type whose methods each table lists, by its section. */
const TYPES: Record<string, string> = { 'A folder of tables, from Rust': 'Tablebase', 'In Rust': 'Bitbase' };

/** rustdoc follows a link to a method or a field as well as to a type, and fails on one that leads nowhere. */
const linking = (paths: string[]) =>
  [
    ...paths.map((path) => `//! [\`${path}\`]`),
    'pub use endgame_tablebase::{analysis::Bitbase, prove::Prover, engine::{shakmaty, Tablebase}, *};',
  ].join('\n');

test('every name that the manual shows is in the crate', async () => {
  const paths = Object.values(PAGES).flatMap((page) =>
    quotedIn(page).flatMap((quoted) => /^\w+(::\w+)+/.exec(quoted)?.[0] ?? []),
  );
  const methods = TABLES.filter(({ page, header }) => page === 'engines.md' && header[0] === 'Call').flatMap(
    ({ section, rows }) =>
      rows.flatMap(([first]) =>
        namesIn(first).map((name) => (name.includes('::') ? name : `${TYPES[section]}::${name}`)),
      ),
  );
  expect([...paths, ...methods]).toEqual(expect.arrayContaining(['answer::legal_position', 'Tablebase::rank_moves']));
  await compile('rustdoc', linking([...paths, ...methods]), folder());
  await expect(compile('rustdoc', linking(['Tablebase::rank']), folder())).rejects.toThrow('unresolved link');
});
