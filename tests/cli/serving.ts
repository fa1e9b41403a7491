import type { Answer } from 'endgame-tablebase';
import { expect } from 'vitest';
import { start } from './command.ts';

export const MATED = 'k7/1Q6/1K6/8/8/8/8/8 b - - 0 1';
export const STALEMATED = 'k7/2Q5/1K6/8/8/8/8/8 b - - 0 1';

/** Starts a server. The time is ample, so that no answer depends on the speed of the machine. */
export async function serving(dir: string, ...args: string[]) {
  const running = start(['serve', '--port', '0', '--dir', dir, '--seconds', '200', '--threads', '1', ...args]);
  await expect.poll(() => running.sofar.stdout || running.sofar.stderr).toMatch(/^http:\/\/127\.0\.0\.1:\d+\n$/);
  const url = running.sofar.stdout.trim();
  const lichess = (fen: string, path = '') => fetch(`${url}/standard${path}?${new URLSearchParams({ fen })}`);
  const text = async (action: string, board: string, more = {}) =>
    (await fetch(`${url}/cdb.php?${new URLSearchParams({ action, board, ...more })}`)).text();
  return {
    ...running,
    url,
    lichess,
    answer: async (fen: string): Promise<Answer> => (await lichess(fen)).json(),
    text,
    json: async (action: string, board: string, more = {}) =>
      JSON.parse(await text(action, board, { json: 1, ...more })),
  };
}
