import { join } from 'node:path';
import { expect } from 'vitest';
import { readInfo } from '../../js/src/engine/info.ts';
import { root } from '../support/paths.ts';
import { tablebase } from './command.ts';

export const TOY_ENGINE = join(root, 'tests/engine/toy-engine.js');
/** Ample, so that no answer depends on the speed of the machine. A search ends as soon as it has its answer. */
export const GO = 'go movetime 200000';

/** What each `go` printed, with whatever came before it. */
export function searchesIn(stdout: string) {
  return [...stdout.matchAll(/(.*?)^bestmove (\S+)[^\n]*\n/gms)].map(([, text = '', move]) => {
    return { text, move, lines: text.split('\n').flatMap((line) => readInfo(line) ?? []) };
  });
}

/** Pipes commands into the engine, and gives what each `go` printed. */
export async function searches(dir: string, commands: string[], flags: string[] = []) {
  const args = ['uci', '--dir', dir, '--threads', '1', ...flags];
  const { status, stdout, stderr } = await tablebase(args, commands.join('\n'));
  expect([status, stderr]).toEqual([0, '']);
  return searchesIn(stdout);
}
