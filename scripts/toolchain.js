// Finds the pinned Rust tools on PATH or in the cache, and installs the missing ones into the cache.
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { parse } from 'smol-toml';
import { announce, cache, npm, output, root, run, StepFailed } from './shell.js';

export const config = parse(readFileSync(join(root, 'wasm-pack.toml'), 'utf8'));

const { tools } = config;
const WASM = 'wasm32-unknown-unknown';
export const toolsFolder = join(cache, `tools-${Object.values(tools).join('-')}`);
const conda = join(toolsFolder, 'conda');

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

/** Puts a program from crates.io on this process's PATH. */
export function cargoInstall(crate, command, version = tools[command], flags = []) {
  if (hasVersion(command, version)) return;
  prependPath(join(toolsFolder, 'bin'));
  if (hasVersion(command, version)) return;
  announce(`Compiling ${command} ${version}`);
  // These tools run for a second or two; optimising them would take minutes.
  const env = { CARGO_PROFILE_RELEASE_OPT_LEVEL: '0', CARGO_PROFILE_RELEASE_LTO: 'off' };
  run('cargo', ['install', '--quiet', ...flags, crate, '--version', version, '--bin', command, '--root', toolsFolder], {
    env,
  });
}

/** Installs a package from npm into the cache, unless it is there, and gives its folder. */
function npmInstall(name, version) {
  const prefix = join(toolsFolder, 'npm', `${name}@${version}`);
  const installed = join(prefix, 'node_modules', name);
  if (!existsSync(join(installed, 'package.json'))) {
    announce(`Installing ${name} ${version}`);
    npm(['install', '--no-save', '--prefix', prefix, `${name}@${version}`]);
  }
  return installed;
}

/**
 * Runs wasm-opt or another tool of binaryen, from PATH or else from npm. Those from npm are Node scripts, and are run
 * as such: on Windows their commands are `.cmd` files, which cannot be started without a shell.
 */
export function runBinaryen(tool, args) {
  if (hasVersion(tool, tools.binaryen)) run(tool, args);
  else run(process.execPath, [join(npmInstall('binaryen', `${tools.binaryen}.0.0`), 'bin', tool), ...args]);
}

let ready = false;

/** Puts cargo, wasm-pack and wasm-bindgen on this process's PATH, in the pinned versions. */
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
  // Its default feature is TLS, which only its test runner uses.
  cargoInstall('wasm-bindgen-cli', 'wasm-bindgen', tools['wasm-bindgen'], ['--no-default-features']);
  ready = true;
}
