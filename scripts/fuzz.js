// Runs a fuzz target: those of the crate under cargo-fuzz, and the manifest's, which is TypeScript, under fast-check.
import { mkdirSync } from 'node:fs';
import { join, sep } from 'node:path';
import { root, run, runPackage } from './shell.js';
import { cargoInstall, setUpToolchain } from './toolchain.js';

const CARGO_FUZZ = '0.13.2';

/** The inputs that each target of the crate starts from. */
const SEEDS = { fen: 'crate/fuzz/seeds/fen', pgn: 'crate/fuzz/seeds/pgn', table: 'crate/tests/format/version-1' };

export const FUZZ_TARGETS = [...Object.keys(SEEDS), 'manifest'];

/** What it learns stays in `target/fuzz/<target>/` for the next run, and so does an input that fails. */
function fuzzCrate(target, seconds) {
  setUpToolchain();
  cargoInstall('cargo-fuzz', 'cargo-fuzz', CARGO_FUZZ, ['--locked']);
  const folder = join(root, 'target', 'fuzz', target);
  const corpus = join(folder, 'corpus');
  mkdirSync(corpus, { recursive: true });
  // The sanitizers need a nightly compiler, and look for faults that safe Rust cannot have.
  const options = ['--fuzz-dir=crate/fuzz', '--features=libfuzzer', '--sanitizer=none', '--codegen-units=16'];
  const limits = [`-max_total_time=${seconds}`, '-timeout=20', `-artifact_prefix=${folder}${sep}`];
  const env = { CARGO_PROFILE_RELEASE_LTO: 'off' };
  run('cargo-fuzz', ['run', ...options, target, corpus, SEEDS[target], '--', ...limits], { env });
}

export function fuzz(target, { seconds }) {
  if (target !== 'manifest') fuzzCrate(target, seconds);
  else runPackage('vitest/vitest.mjs', ['run', 'tests/fuzz/manifest'], { env: { TABLEBASE_FUZZ_SECONDS: seconds } });
}
