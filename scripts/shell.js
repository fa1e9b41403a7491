// Paths and child processes. Runs before any package is installed, so it imports only Node's own modules.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, openSync, readFileSync } from 'node:fs';
import { constants, homedir, setPriority } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Outside the checkout, so that clones share one toolchain and the modules it has compiled. */
export const cache =
  process.env.TABLEBASE_CACHE ??
  join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'endgame-tablebase-development');

/** Where Cargo puts what it compiles. */
export const cargoTarget = process.env.CARGO_TARGET_DIR ?? join(root, 'target');

/** A failure that its message explains; it is shown without a stack trace. */
export class StepFailed extends Error {}

/** On standard error, since `npm pack --json` shares standard output with the scripts it runs. */
export function announce(step) {
  console.error(`> ${step}`);
}

/** Runs a command in view of the user, and throws if it fails. */
export function run(command, args, { env, cwd = root } = {}) {
  const { status, signal, error } = spawnSync(command, args, {
    cwd,
    env: { ...process.env, ...env },
    stdio: 'inherit',
  });
  if (status !== 0) {
    const cause = error?.message ?? signal ?? `exit code ${status}`;
    throw new StepFailed(`${[command, ...args].join(' ')} failed: ${cause}`);
  }
}

/**
 * Does `work` while another task of main.js runs on the processor time that it leaves idle. What that task printed is
 * shown afterwards, unless it would push a failure of `work` out of sight. It throws if either of them failed.
 */
export async function withAside(task, work) {
  const log = join(root, 'target', `${task}.log`);
  mkdirSync(join(root, 'target'), { recursive: true });
  const file = openSync(log, 'w');
  const child = spawn(process.execPath, [join(root, 'scripts', 'main.js'), task], { stdio: ['ignore', file, file] });
  setPriority(child.pid, constants.priority.PRIORITY_LOW);
  const [aside, main] = await Promise.allSettled([once(child, 'exit'), Promise.resolve().then(work)]);
  const asideFailed = aside.value?.[0] !== 0;
  if (asideFailed || main.status === 'fulfilled') process.stdout.write(readFileSync(log));
  if (main.status === 'rejected') throw main.reason;
  if (asideFailed) throw new StepFailed(`${task} failed`);
}

/** What a command prints, or `undefined` if it is not installed or fails. */
export function output(command, args, env) {
  const { status, stdout } = spawnSync(command, args, { cwd: root, env: { ...process.env, ...env }, encoding: 'utf8' });
  return status === 0 ? stdout.trim() : undefined;
}

export function npm(args) {
  // Windows cannot spawn `npm` by name, but npm tells its scripts where it is.
  const script = process.env.npm_execpath;
  if (script?.endsWith('npm-cli.js')) run(process.execPath, [script, ...args]);
  else run('npm', args);
}

/** Runs a script of an installed package, such as `typescript/bin/tsc`. */
export function runPackage(script, args, options) {
  run(process.execPath, [join(root, 'node_modules', script), ...args], options);
}
