import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { UciClient } from '../../js/src/engine/client.ts';
import { readInfo, writeInfo } from '../../js/src/engine/info.ts';
import { engineProcess } from '../../js/src/engine/process.ts';
import { root } from '../support/paths.ts';

async function toyEngine(): Promise<UciClient> {
  const client = await UciClient.start(engineProcess(process.execPath, [join(root, 'tests/engine/toy-engine.js')]));
  onTestFinished(() => client.close());
  return client;
}

test('an info is read only if it has a line and a full score', () => {
  const line = { multipv: 2, depth: 9, score: { mate: -3 }, pv: ['e7e8q', 'a1a2'] };
  expect(readInfo('info depth 9 seldepth 12 multipv 2 score mate -3 nodes 5 pv e7e8q a1a2')).toEqual(line);
  expect(readInfo(writeInfo(line))).toEqual(line);
  for (const text of ['info depth 0 score mate 0', 'info string score cp 1 pv e2e4', 'info depth 2 pv e2e4']) {
    expect(readInfo(text)).toBeUndefined();
  }
});

test('searches take turns, and a stopped one still gives its move', async () => {
  const client = await toyEngine();
  expect([client.name, client.setOption('multipv', 2), client.setOption('Hash', 1)]).toEqual([
    'Toy Engine',
    true,
    false,
  ]);
  const stop = new AbortController();
  const results = await Promise.all([
    client.search({ position: 'startpos', go: 'infinite', stop: stop.signal, onInfo: () => stop.abort() }),
    client.search({ position: 'startpos', go: 'depth 2 searchmoves\nd2d4' }),
  ]);
  expect(results).toEqual(
    ['e2e4', 'd2d4'].map((move) => ({
      bestMove: move,
      lines: [{ multipv: 1, depth: 2, score: { cp: 17 }, pv: [move] }],
    })),
  );
});

test('an engine that is absent, or that ends in a search, is named in the error', async () => {
  await expect(UciClient.start(engineProcess(join(root, 'no engine')))).rejects.toThrow(/no engine was not found/);
  const client = await toyEngine();
  await expect(client.search({ position: 'startpos', go: 'depth 13' })).rejects.toThrow(/ended with status 3/);
  await expect(client.search({ position: 'startpos', go: 'depth 1' })).rejects.toThrow(/ended with status 3/);
});
