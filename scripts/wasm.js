// Compiles each variant of wasm-pack.toml into js/wasm/<variant>/.
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { announce, cache, cargoTarget, output, root, run } from './shell.js';
import { fingerprint, isStamped, stamp } from './stamp.js';
import { config, runBinaryen, setUpToolchain } from './toolchain.js';
import { isolateWaits } from './waits.js';

const SOURCES = [
  'Cargo.toml',
  'Cargo.lock',
  'crate/Cargo.toml',
  'crate/src',
  'crate/text',
  'wasm-pack.toml',
  'scripts/wasm.js',
  'scripts/waits.js',
];
/** All that the bytes of a table can depend on. The layers above `build` only read tables, as lint makes sure. */
const SOLVER_SOURCES = [
  ...SOURCES.filter((path) => !['crate/src', 'crate/text'].includes(path)),
  ...'chess error.rs parallel.rs rows slices solver table format storage build allocator.rs wasm/build_worker.rs'
    .split(' ')
    .map((name) => `crate/src/${name}`),
];
/** A file in each module's folder, with the fingerprint of those sources. */
export const SOLVER_STAMP = '.solver';
const QUICK_PROFILE = {
  CARGO_PROFILE_RELEASE_LTO: 'off',
  CARGO_PROFILE_RELEASE_CODEGEN_UNITS: '16',
  CARGO_PROFILE_RELEASE_INCREMENTAL: 'true',
};
const MODULES_KEPT = 24;
const compiled = join(cache, 'modules');

function rustFlags(variant, simd) {
  const features = variant['target-features'].filter((feature) => simd || feature !== 'simd128');
  // Panic messages name source files, and must not carry the builder's folders into the package.
  const folders = [process.env.CARGO_HOME ?? join(homedir(), '.cargo'), output('rustc', ['--print', 'sysroot'])];
  return [
    ...features.map((feature) => `-Ctarget-feature=+${feature}`),
    ...variant['link-args'].map((argument) => `-Clink-arg=${argument}`),
    ...folders.map((folder) => `--remap-path-prefix=${folder}=`),
  ];
}

function compile(variant, folder, { quick, simd }) {
  setUpToolchain();
  const env = {
    // Lets stable Rust rebuild the standard library. Set for every variant, so that they share their macros.
    RUSTC_BOOTSTRAP: '1',
    CARGO_ENCODED_RUSTFLAGS: rustFlags(variant, simd).join('\x1f'),
    CARGO_TARGET_DIR: join(cargoTarget, 'wasm'),
    ...(quick && QUICK_PROFILE),
  };
  const options = ['--release', '--target=web', '--mode=no-install', '--no-opt', '--no-pack', '--out-name=tablebase'];
  const cargo = ['--locked', ...variant['cargo-args']];
  run('wasm-pack', ['--quiet', 'build', ...options, '--out-dir', folder, variant.crate ?? 'crate', '--', ...cargo], {
    env,
  });
  rmSync(join(folder, '.gitignore'), { force: true });
  const module = join(folder, 'tablebase_bg.wasm');
  const { args } = config['wasm-opt'];
  if (!quick) runBinaryen('wasm-opt', [...args, ...(variant['wasm-opt-args'] ?? []), module, '-o', module]);
  const features = args.filter((argument) => argument.startsWith('--enable-'));
  if (variant['target-features'].includes('atomics')) isolateWaits(module, features);
  if (variant.inline) inline(module, folder);
}

/** Turns a module into a script, so that it needs no URL of its own. */
function inline(module, folder) {
  writeFileSync(join(folder, 'inline.js'), `export const base64 = '${readFileSync(module, 'base64')}';\n`);
  writeFileSync(join(folder, 'inline.d.ts'), 'export const base64: string;\n');
  rmSync(module);
}

/** Keeps a compiled module for other checkouts of the same sources, such as the clone behind `npm install <git URL>`. */
function remember(folder, inputs) {
  const draft = join(compiled, `${inputs}.${process.pid}`);
  mkdirSync(compiled, { recursive: true });
  cpSync(folder, draft, { recursive: true });
  rmSync(join(compiled, inputs), { recursive: true, force: true });
  renameSync(draft, join(compiled, inputs));
  const newestFirst = readdirSync(compiled)
    .map((name) => join(compiled, name))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const old of newestFirst.slice(MODULES_KEPT)) rmSync(old, { recursive: true, force: true });
}

/** `quick` leaves out link-time optimisation and wasm-opt. `simd: false` is for the benchmark that compares the two. */
export function buildWasm({ quick = false, simd = true, only, into = join(root, 'js', 'wasm') } = {}) {
  for (const [name, variant] of Object.entries(config.variants)) {
    const folder = join(into, name);
    const inputs = fingerprint(SOURCES, { name, quick, simd });
    if ((only && !only.includes(name)) || isStamped(folder, inputs)) continue;
    rmSync(folder, { recursive: true, force: true });
    if (existsSync(join(compiled, inputs))) {
      cpSync(join(compiled, inputs), folder, { recursive: true });
      continue;
    }
    announce(`Compiling the ${name} module`);
    compile(variant, folder, { quick, simd });
    writeFileSync(join(folder, SOLVER_STAMP), fingerprint(SOLVER_SOURCES, { name, quick, simd }));
    stamp(folder, inputs);
    remember(folder, inputs);
  }
}
