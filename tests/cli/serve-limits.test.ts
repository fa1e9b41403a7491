// The server's limits. Its routes are given answers that never come, so that no test depends on how long work takes.
import { expect, test, vi } from 'vitest';
import type { Answers } from '../../js/src/cli/answers/answers.ts';
import { Jobs } from '../../js/src/cli/answers/jobs.ts';
import { createApp } from '../../js/src/cli/serve/app.ts';

const never = () => new Promise<never>(() => {});
const SETTINGS = { folder: '', seconds: 0.01, metrics: [], allowed: { origins: [], hosts: [] }, note: console.error };

test('an answer that is late is a 503, and its work counts against its client until it ends', async () => {
  const answers = { answer: vi.fn(never) };
  const app = createApp(answers as unknown as Answers, SETTINGS);
  const ask = async (remoteAddress: string, path = '/standard?fen=x') =>
    app.request(path, {}, { incoming: { socket: { remoteAddress } } });
  const statuses = async (client: string) =>
    (await Promise.all(Array.from({ length: 257 }, () => ask(client)))).map(({ status }) => status);
  for (const client of 'abcd') expect(await statuses(client)).toEqual([...Array(256).fill(503), 429]);
  expect((await ask('e')).status).toBe(429);
  expect(await (await ask('e', '/cdb.php?action=queryall&board=x&json=1')).json()).toEqual({
    status: 'rate limit exceeded',
  });
  expect(answers.answer).toHaveBeenCalledTimes(1024);
});

test('pages do not use up the share of a program at the same address', async () => {
  const app = createApp({ answer: never, fromStore: never } as unknown as Answers, SETTINGS);
  const ask = async (headers: Record<string, string>) =>
    (await app.request('/standard?fen=x', { headers }, { incoming: { socket: { remoteAddress: 'a' } } })).status;
  const fromPages = await Promise.all(Array.from({ length: 257 }, () => ask({ Origin: 'https://other.example' })));
  expect([fromPages.at(-1), await ask({})]).toEqual([429, 503]);
});

test('background jobs are shared by name, and limited for each client and in all', async () => {
  const onFailure = vi.fn();
  const jobs = new Jobs(onFailure);
  expect(await jobs.start('failing', 'a', () => Promise.reject(new Error('full disk')))).toBe(false);
  expect(onFailure).toHaveBeenCalledOnce();
  const accepted = (client: string) =>
    Array.from({ length: 20 }, (_, n) => jobs.start(`${client}${n}`, client, never)).filter(Boolean).length;
  expect([...'abcde'].map(accepted)).toEqual([16, 16, 16, 16, 0]);
  expect(jobs.start('a0', 'e', never)).toBeDefined();
});
