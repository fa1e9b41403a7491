import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { dist, scratchFolder } from '../support/paths.ts';

export const MATE_IN_TWO = '2k5/7Q/8/3K4/8/8/8/8 w - - 0 1';
export const ONLY_A4_WINS = '8/8/8/8/8/8/P1k5/K7 w - - 0 1';

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

export interface Running {
  child: ChildProcessWithoutNullStreams;
  /** What it has printed so far. */
  sofar: Outcome;
  ended: Promise<Outcome>;
}

/** Starts the built command. It is killed if the test ends first. */
export function start(args: string[]): Running {
  const child = spawn(process.execPath, [join(dist, 'cli.js'), ...args]);
  onTestFinished(() => void child.kill('SIGKILL'));
  const sofar: Outcome = { status: null, stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (text) => {
      sofar[name] += text;
    });
  }
  // The command may end without reading all of its input.
  child.stdin.on('error', () => {});
  return { child, sofar, ended: once(child, 'close').then(([status]) => ({ ...sofar, status })) };
}

export function tablebase(args: string[], input: string | Uint8Array = ''): Promise<Outcome> {
  const { child, ended } = start(args);
  child.stdin.end(input);
  return ended;
}

export function jsonLines({ stdout }: Outcome) {
  return stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** An empty folder that goes when the test ends. */
export function emptyFolder(): string {
  const { path, remove } = scratchFolder();
  onTestFinished(remove);
  return path;
}
