// Rust programs written against the release still compile. cargo-semver-checks covers every public path, but not the
// types in a signature, so the release's own tests and examples are compiled against today's crate as well.
import { spawnSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { expect, test } from 'vitest';
import { releasedSource, releaseIsAbsent } from '../../scripts/release.js';
import { cache } from '../../scripts/shell.js';
import { cargoInstall, config, setUpToolchain } from '../../scripts/toolchain.js';
import { root } from '../support/paths.ts';

const SEMVER_CHECKS = '0.51.0';
const timeout = 1_800_000;

/** Cargo's output. It is in the cache, so that the dependencies are checked only once. */
const checked = join(cache, 'checked-crates');

function expectSuccess(command: string, args: string[], cwd: string): string {
  setUpToolchain();
  // RUSTC_BOOTSTRAP lets stable rustdoc write JSON.
  const env = { ...process.env, RUSTC_BOOTSTRAP: '1', CARGO_TARGET_DIR: checked, CARGO_INCREMENTAL: '0' };
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, env, encoding: 'utf8' });
  expect(status, stdout + stderr).toBe(0);
  return stderr;
}

/** Makes a package of the release's tests and examples, which depends on the crate in this checkout. */
function userOf(checkout: string): string {
  const [released, user] = [join(releasedSource(), 'crate'), join(checkout, 'target', 'user-of-the-crate')];
  const manifest = parse(readFileSync(join(released, 'Cargo.toml'), 'utf8'));
  const programsIn = (folder: string) =>
    readdirSync(join(released, folder)).map((entry) => ({
      name: basename(entry, '.rs'),
      path: join(released, folder, entry, entry.endsWith('.rs') ? '' : 'main.rs'),
    }));
  mkdirSync(user, { recursive: true });
  copyFileSync(join(checkout, 'Cargo.lock'), join(user, 'Cargo.lock'));
  writeFileSync(
    join(user, 'Cargo.toml'),
    stringify({
      package: { name: 'user', edition: '2024' },
      workspace: {},
      features: { default: ['full', 'dep:rayon'], full: [] },
      dependencies: {
        'endgame-tablebase': { path: join(checkout, 'crate') },
        ...(manifest.dependencies as object),
        ...(manifest['dev-dependencies'] as object),
      },
      test: programsIn('tests'),
      example: programsIn('examples'),
    }),
  );
  return user;
}

/** Saves rustdoc's description of the crate in this checkout. */
function describeCrate(checkout: string, into: string): void {
  const json = ['-Zunstable-options', '--output-format=json', '--document-private-items', '--document-hidden-items'];
  const user = userOf(checkout);
  expectSuccess('cargo', ['clean', '--quiet', '--doc'], user);
  expectSuccess('cargo', ['rustdoc', '--lib', '--package=endgame-tablebase', '--', ...json, '--cap-lints=allow'], user);
  copyFileSync(join(checked, 'doc', 'endgame_tablebase.json'), into);
}

test('the crate has every public path that the release had', { timeout }, ({ skip }) => {
  skip(releaseIsAbsent !== undefined, releaseIsAbsent);
  const released = join(releasedSource(), `rustdoc-${config.tools.rust}.json`);
  const today = join(root, 'target', 'rustdoc.json');
  if (!existsSync(released)) describeCrate(releasedSource(), released);
  describeCrate(root, today);
  cargoInstall('cargo-semver-checks', 'cargo-semver-checks', SEMVER_CHECKS, ['--locked']);
  const versions = ['--baseline-rustdoc', released, '--current-rustdoc', today, '--release-type', 'minor'];
  expect(expectSuccess('cargo-semver-checks', ['semver-checks', '--color=never', ...versions], root)).toMatch(
    /[1-9]\d* pass/,
  );
});

test("the release's tests and examples compile against the crate", { timeout }, ({ skip }) => {
  skip(releaseIsAbsent !== undefined, releaseIsAbsent);
  expectSuccess('cargo', ['check', '--quiet', '--all-targets'], userOf(root));
});
