// Finds the pinned Rust tools on PATH or in the cache, and installs the missing ones into the cache.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { announce, cache, npm, output, root, run, StepFailed } from './shell.js';

export const config = parse(readFileSync(join(root, 'wasm-pack.toml'), 'utf8'));

const { tools } = config;
const WASM = 'wasm32-unknown-unknown';
const folder = join(cache, `tools-${Object.values(tools).join('-')}`);
const conda = join(folder, 'conda');

function hasVersion(command, version) {
  return output(command, ['--version'])?.split(/\s+/).includes(version) ?? false;
}

function hasRust() {
  if (!hasVersion('rustc', tools.rust)) return false;
  const libraries = join(output('rustc', ['--print', 'sysroot']), 'lib', 'rustlib');
  return existsSync(join(libraries, WASM)) && existsSync(join(libraries, 'src', 'rust', 'library'));
}

function prependPath(...folders) {
  process.env.PATH = [...folders, process.env.PATH].join(delimiter);
}

function findInRustup() {
  const rustc = output('rustup', ['which', '--toolchain', tools.rust, 'rustc'], { RUSTUP_AUTO_INSTALL: '0' });
  if (rustc) prependPath(dirname(rustc));
  return hasRust();
}

function installByRustup() {
  if (!output('rustup', ['--version'])) return false;
  announce(`Installing Rust ${tools.rust} with rustup`);
  const parts = ['--profile=minimal', '--component=rust-src,clippy,rustfmt', `--target=${WASM}`];
  const installed = output('rustup', ['toolchain', 'install', tools.rust, '--no-self-update', ...parts]);
  if (installed === undefined) announce('rustup could not install it');
  return findInRustup();
}

function findInConda() {
  if (!existsSync(conda)) return false;
  prependPath(join(conda, 'bin'), join(conda, 'Library', 'bin'));
  return hasRust();
}

function installByMicromamba() {
  if (!output('micromamba', ['--version'])) return false;
  announce(`Installing Rust ${tools.rust} from conda-forge`);
  const rust = ['rust', 'rust-src', `rust-std-${WASM}`].map((name) => `${name}=${tools.rust}`);
  const packages = [...rust, `wasm-pack=${tools['wasm-pack']}`, `binaryen=${tools.binaryen}`];
  // What an interrupted installation left behind.
  rmSync(conda, { recursive: true, force: true });
  run('micromamba', ['create', '--yes', '--quiet', '--prefix', conda, '--channel', 'conda-forge', ...packages]);
  return findInConda();
}

function cargoInstall(crate, command) {
  const version = tools[command];
  if (hasVersion(command, version)) return;
  announce(`Compiling ${command} ${version}`);
  // These tools run for a second or two; optimising them would take minutes.
  const env = { CARGO_PROFILE_RELEASE_OPT_LEVEL: '0', CARGO_PROFILE_RELEASE_LTO: 'off' };
  run('cargo', ['install', '--quiet', crate, '--version', version, '--bin', command, '--root', folder], { env });
}

function installBinaryen() {
  if (hasVersion('wasm-opt', tools.binaryen)) return;
  announce(`Installing binaryen ${tools.binaryen}`);
  npm(['install', '--no-save', '--prefix', folder, `binaryen@${tools.binaryen}.0.0`]);
}

let ready = false;

/** Puts cargo, wasm-pack, wasm-bindgen and wasm-opt on this process's PATH, in the pinned versions. */
export function setUpToolchain() {
  if (ready) return;
  if (!(hasRust() || findInConda() || findInRustup() || installByRustup() || installByMicromamba())) {
    throw new StepFailed(
      `Building needs Rust ${tools.rust} with rust-src and the ${WASM} target. ` +
        'Install rustup (https://rustup.rs) or micromamba, and run this command again.',
    );
  }
  prependPath(join(folder, 'bin'), join(folder, 'node_modules', '.bin'));
  cargoInstall('wasm-pack', 'wasm-pack');
  cargoInstall('wasm-bindgen-cli', 'wasm-bindgen');
  installBinaryen();
  ready = true;
}
