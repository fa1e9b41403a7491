import { join } from 'node:path';
import { announce, cargoTarget, run, runPackage } from './shell.js';
import { config, setUpToolchain } from './toolchain.js';

// The tools are called by their own names, or cargo would prefer those of rustup's default toolchain.
function clippy(args, env) {
  run('cargo-clippy', ['clippy', '--locked', '--quiet', ...args, '--', '-Dwarnings'], { env });
}

export function lintModules() {
  setUpToolchain();
  // A module with a crate of its own has no code that only WebAssembly compiles, and is checked with the workspace.
  for (const [name, variant] of Object.entries(config.variants).filter(([, { crate }]) => !crate)) {
    announce(`Checking the Rust of the ${name} module`);
    // Checking links nothing, so the standard library need not be rebuilt.
    const features = variant['cargo-args'].filter((argument) => !argument.startsWith('-Zbuild-std'));
    clippy(['--release', '--target=wasm32-unknown-unknown', ...features], {
      RUSTC_BOOTSTRAP: '1',
      RUSTFLAGS: variant['target-features'].map((feature) => `-Ctarget-feature=+${feature}`).join(' '),
      // With the profile and folder of the real build, it finds its macros compiled.
      CARGO_TARGET_DIR: join(cargoTarget, 'wasm'),
    });
  }
}

export function lintCrate() {
  setUpToolchain();
  announce('Checking the Rust');
  run('cargo-fmt', ['--all', '--check']);
  // In a folder of its own it does not wait for the tests, which may be compiling meanwhile.
  const env = { CARGO_TARGET_DIR: join(cargoTarget, 'lint') };
  clippy(['--workspace', '--all-targets', '--features=endgame-tablebase/engine'], env);
}

export function lintScripts() {
  announce('Checking the TypeScript');
  runPackage('@biomejs/biome/bin/biome', ['ci', '--error-on-warnings']);
}

/** The package's own source is checked as its declarations are written. This checks what is written against them. */
export function checkUsersOfPackage() {
  for (const project of ['www', 'www/sw', 'bench']) runPackage('typescript/bin/tsc', ['--project', project]);
}
