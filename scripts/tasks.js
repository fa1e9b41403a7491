import { join } from 'node:path';
import { Command } from 'commander';
import { build as esbuild } from 'esbuild';
import { bundle } from './bundle.js';
import { checkUsersOfPackage, lintCrate, lintModules, lintScripts } from './lint.js';
import { announce, output, root, run, runPackage, startAside } from './shell.js';
import { buildSite, serveSite } from './site.js';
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

function testCrate() {
  setUpToolchain();
  announce('Testing the crate');
  if (output('cargo', ['nextest', '--version'])) {
    run('cargo', ['nextest', 'run', '--locked']);
    run('cargo', ['test', '--locked', '--doc']);
  } else {
    run('cargo', ['test', '--locked']);
  }
}

/** Linking the modules leaves a core idle, and the crate's tests fill it. Browser tests must not share the machine. */
async function buildAndTestCrate() {
  setUpToolchain();
  const crate = startAside('test-crate');
  await buildAll().finally(crate.finish);
}

async function lint() {
  lintScripts();
  await buildPackage();
  checkUsersOfPackage();
  lintCrate();
  lintModules();
}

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
    await (files.length === 0 ? buildAndTestCrate() : buildAll());
    runPackage('vitest/vitest.mjs', ['run', ...files]);
  });
tasks.command('test-crate', { hidden: true }).action(testCrate);

tasks.command('lint').description('run Biome, tsc, rustfmt and clippy').action(lint);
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

for (const [name, entry] of Object.entries({ bench: 'bench/main.ts', 'check-all': 'tests/reference/check-all.ts' })) {
  const task = tasks.command(name).argument('[args...]').helpOption(false).allowUnknownOption().passThroughOptions();
  task.action((args) => runProgram(entry, args));
}
