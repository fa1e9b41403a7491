import { basename, join } from 'node:path';
import { Argument, Command } from 'commander';
import { build as esbuild } from 'esbuild';
import { bundle } from './bundle.js';
import { compileCrateTests, testCrate } from './crate-tests.js';
import { FUZZ_TARGETS, fuzz } from './fuzz.js';
import { checkImports } from './imports.js';
import { checkUsersOfPackage, lintCrate, lintModules, lintScripts } from './lint.js';
import { root, run, runPackage, withAside } from './shell.js';
import { buildSite, serveSite } from './site.js';
import { buildTestTables } from './test-tables.js';
import { setUpToolchain } from './toolchain.js';
import { buildWasm } from './wasm.js';

async function buildPackage({ rust = true, quick, only, types } = {}) {
  if (rust) buildWasm({ quick, only });
  await bundle({ types });
}

async function buildAll(options = {}) {
  await buildPackage(options);
  if (options.site !== false) await buildSite(options);
}

/** Much of the build keeps only one core busy, and so do many tests. The crate's tests fill the other. */
async function testAll() {
  setUpToolchain();
  await withAside('compile-crate-tests', async () => {
    await buildAll();
    buildTestTables();
  });
  await withAside('test-crate', () => runVitest([]));
}

function runVitest(files) {
  runPackage('vitest/vitest.mjs', ['run', ...files]);
}

async function lint() {
  lintScripts();
  checkImports();
  lintCrate();
  lintModules();
  // The types of the modules come from compiling them.
  await buildPackage();
  checkUsersOfPackage();
}

/** The scripts find the checkout by their own paths, so a program imports them from where they are. */
const scriptsInPlace = {
  name: 'scripts-in-place',
  setup(bundler) {
    bundler.onResolve({ filter: /\/scripts\/[\w-]+\.js$/ }, ({ path }) => ({
      path: `../../scripts/${basename(path)}`,
      external: true,
    }));
  },
};

/** Runs a TypeScript program against the built package. */
async function runProgram(entry, args) {
  if (!args.includes('--help'))
    await buildPackage({ rust: !args.includes('--no-rust'), types: !args.includes('--no-rust') });
  // Two folders down, as tests/support is, so that paths relative to the source hold.
  const outfile = join(root, 'target', 'programs', `${entry.replaceAll('/', '-')}.js`);
  await esbuild({
    entryPoints: [join(root, entry)],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    plugins: [scriptsInPlace],
  });
  run(process.execPath, [outfile, ...args.filter((arg) => arg !== '--no-rust')], { cwd: process.env.INIT_CWD });
}

export const tasks = new Command('npm run').enablePositionalOptions();

const withBuildOptions = (task) =>
  task
    .option('--tables <set>', 'put a mirror of this set of tables, such as common, into the site')
    .option('--quick', 'compile sooner, into larger and slower modules')
    .option('--only <variants...>', 'compile only these variants of wasm-pack.toml')
    .option('--no-rust', 'keep the modules that are in js/wasm')
    .option('--no-types', 'skip type checking and the declarations');

withBuildOptions(tasks.command('build').description('build the package into dist and the site into www/dist'))
  .option('--no-site', 'build the package alone')
  .action(buildAll);

withBuildOptions(tasks.command('start').description('build, then serve the site with the isolation headers'))
  .option('--port <port>', 'by default $PORT or 8080, or the next free one')
  .option('--host <host>', 'the address to listen on', 'localhost')
  .action(async (options) => {
    await buildAll(options);
    await serveSite(options);
  });

tasks
  .command('test')
  .description('build, then run every test')
  .argument('[files...]', 'run only the TypeScript tests whose paths hold one of these')
  .action(async (files) => {
    if (files.length === 0) return testAll();
    await buildAll();
    runVitest(files);
  });
tasks.command('compile-crate-tests', { hidden: true }).action(compileCrateTests);
tasks.command('test-crate', { hidden: true }).action(testCrate);

tasks.command('lint').description('run Biome, tsc, rustfmt and clippy, and check the imports').action(lint);

tasks
  .command('fuzz')
  .description('feed a parser generated inputs')
  .addArgument(new Argument('<target>').choices(FUZZ_TARGETS))
  .option('--seconds <count>', 'how long', '60')
  .action(fuzz);

tasks
  .command('without-simd <folder>', { hidden: true })
  .description('build the package without SIMD, for the benchmark that compares the two')
  .action(async (into) => {
    const wasm = `${into}-modules`;
    buildWasm({ simd: false, into: wasm });
    await bundle({ types: false, wasm, into });
  });
tasks.command('set-up', { hidden: true }).action(setUpToolchain);
tasks.command('prepare', { hidden: true }).action(() => buildPackage());

const PROGRAMS = {
  bench: 'bench/main.ts',
  'check-all': 'tests/reference/check-all.ts',
  'record-stores': 'tests/release/record.ts',
};
for (const [name, entry] of Object.entries(PROGRAMS)) {
  const task = tasks.command(name).argument('[args...]').helpOption(false).allowUnknownOption().passThroughOptions();
  task.action((args) => runProgram(entry, args));
}
