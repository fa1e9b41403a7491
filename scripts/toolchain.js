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

/** If one installer fails, the other may still work. */
function attempt(command, args) {
  try {
    run(command, args);
  } catch (error) {
    announce(error.message);
  }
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
  attempt('rustup', ['toolchain', 'install', tools.rust, '--no-self-update', ...parts]);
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
  attempt('micromamba', ['create', '--yes', '--quiet', '--prefix', conda, '--channel', 'conda-forge', ...packages]);
  return findInConda();
}

/** Looks on PATH first, and then where this script would have installed it. */
function findTool(command, version, installedIn) {
  if (hasVersion(command, version)) return true;
  prependPath(installedIn);
  return hasVersion(command, version);
}

function cargoInstall(crate, command) {
  const version = tools[command];
  if (findTool(command, version, join(folder, 'bin'))) return;
  announce(`Compiling ${command} ${version}`);
  // These tools run for a second or two; optimising them would take minutes.
  const env = { CARGO_PROFILE_RELEASE_OPT_LEVEL: '0', CARGO_PROFILE_RELEASE_LTO: 'off' };
  run('cargo', ['install', '--quiet', crate, '--version', version, '--bin', command, '--root', folder], { env });
}

function installBinaryen() {
  if (findTool('wasm-opt', tools.binaryen, join(folder, 'node_modules', '.bin'))) return;
  announce(`Installing binaryen ${tools.binaryen}`);
  npm(['install', '--no-save', '--prefix', folder, `binaryen@${tools.binaryen}.0.0`]);
}

let ready = false;

/** Puts cargo, wasm-pack, wasm-bindgen and wasm-opt on this process's PATH, in the pinned versions. */
export function setUpToolchain() {
  if (ready) return;
  // Where both are installed micromamba is the quicker, since it brings wasm-pack and wasm-opt ready built.
  if (!(hasRust() || findInConda() || findInRustup() || installByMicromamba() || installByRustup())) {
    throw new StepFailed(
      `Building needs Rust ${tools.rust} with rust-src and the ${WASM} target. ` +
        'Install rustup (https://rustup.rs) or micromamba, and run this command again.',
    );
  }
  cargoInstall('wasm-pack', 'wasm-pack');
  cargoInstall('wasm-bindgen-cli', 'wasm-bindgen');
  installBinaryen();
  ready = true;
}
