import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import type { Progress } from '../../js/src/results.ts';
import { serve } from '../support/server.ts';
import { filesIn, folder, openToy, same, TOY_BYTES, toyFile, writeMirror } from './toy.ts';

async function mirrorOf(tables: string[]) {
  const root = folder();
  const parts = writeMirror(root, Object.fromEntries(tables.map((table) => [table, toyFile(table)])));
  const server = await serve({ root });
  onTestFinished(server.close);
  const partsOf = (table: string) => parts[table] ?? [];
  return { root, server, mirror: server.url, partsOf };
}

test('a built folder is a mirror, and a fetched table needs none of its inputs', async () => {
  const root = folder();
  await (await openToy({ dir: root })).manager.obtain(['Top.wdl', 'Big.wdl']);
  const server = await serve({ root, base: '/tables/' });
  onTestFinished(server.close);
  for (const mirror of [server.url, server.url.slice(0, -1), `${server.url}manifest.json?token=1`]) {
    const { manager, builder } = await openToy({ mirror });
    expect(await manager.plan(['Top.wdl'])).toMatchObject({ downloadBytes: TOY_BYTES, missing: [{ action: 'fetch' }] });
    await manager.obtain(['Top.wdl', 'Big.wdl']);
    expect(await manager.store.list()).toMatchObject([{ origin: 'fetched' }, { table: 'Top.wdl', origin: 'fetched' }]);
    expect(same(await manager.readFile('Big.wdl'), toyFile('Big.wdl'))).toBe(true);
    expect(builder.started).toEqual([]);
  }
});

test('verdicts come before distances, with progress in bytes', async () => {
  const { server, mirror, partsOf } = await mirrorOf(['A.wdl', 'A.dtm', 'B.wdl']);
  const { manager } = await openToy({ mirror });
  const reports: Progress[] = [];
  await manager.obtain(['A.dtm', 'A.wdl'], { onProgress: (progress) => reports.push(progress) });
  expect(server.requests).toEqual(['/manifest.json', ...partsOf('A.wdl'), ...partsOf('A.dtm')]);
  expect(reports).toContainEqual(
    expect.objectContaining({ table: 'A.dtm', phase: 'downloading', bytesDone: TOY_BYTES }),
  );
  expect(reports.at(-1)).toMatchObject({ bytesDone: 2 * TOY_BYTES, bytesTotal: 2 * TOY_BYTES });
});

test('`auto` builds what the mirror lacks or cannot deliver, and fetches its inputs', async () => {
  const { root, mirror, partsOf } = await mirrorOf(['Low.wdl', 'Mid.wdl']);
  rmSync(join(root, partsOf('Mid.wdl')[1] ?? ''));
  const { manager, builder } = await openToy({ mirror });
  await expect(manager.obtain(['Top.wdl'], { missing: 'fetch' })).rejects.toMatchObject({ code: 'missing-table' });
  await manager.obtain(['Top.wdl']);
  expect(builder.started).toEqual(['Mid.wdl', 'Top.wdl']);
});

test('`build` leaves the mirror alone', async () => {
  const { server, mirror } = await mirrorOf(['Low.wdl']);
  await (await openToy({ mirror })).manager.obtain(['Mid.wdl'], { missing: 'build' });
  expect(server.requests).toEqual([]);
});

test('an interrupted download resumes in a later process from the parts it has', async () => {
  const { server, mirror, partsOf } = await mirrorOf(['A.wdl']);
  const dir = folder();
  server.options.fault = (request) => request.url === partsOf('A.wdl')[2];
  const first = await openToy({ dir, mirror });
  const outcome = first.manager.obtain(['A.wdl']).catch((error) => error.name);
  await expect.poll(() => server.requests).toContain(partsOf('A.wdl')[2]);
  await first.manager.close();
  expect(await outcome).toBe('AbortError');

  server.options.fault = undefined;
  server.requests.length = 0;
  const { manager, stored } = await openToy({ dir, mirror });
  expect(await stored()).toEqual([]);
  expect(same(await manager.readFile('A.wdl'), toyFile('A.wdl'))).toBe(true);
  expect(server.requests).toEqual(['/manifest.json', ...partsOf('A.wdl').slice(2)]);
  await manager.close();
  expect(filesIn(join(dir, 'downloads'))).toEqual([]);
});

test.each([
  ['seconds', () => '1'],
  ['a date', () => new Date(Date.now() + 3000).toUTCString()],
])('Retry-After is honoured as %s', async (_, retryAfter) => {
  const { server, mirror } = await mirrorOf(['A.wdl']);
  const times: number[] = [];
  server.options.fault = (_, response) =>
    times.push(Date.now()) === 2 && !!response.writeHead(429, { 'Retry-After': retryAfter() }).end();
  await (await openToy({ mirror })).manager.obtain(['A.wdl'], { missing: 'fetch' });
  expect((times[2] ?? 0) - (times[1] ?? 0)).toBeGreaterThanOrEqual(1000);
});

test('a mirror that asks for a long wait is not waited for, nor asked again', async () => {
  const { server, mirror } = await mirrorOf(['A.wdl']);
  server.options.fault = (_, response) => !!response.writeHead(503, { 'Retry-After': '900' }).end();
  const { manager, builder } = await openToy({ mirror });
  await expect(manager.obtain(['A.wdl'], { missing: 'fetch' })).rejects.toThrow(/busy for another \d+ seconds/);
  await manager.obtain(['A.wdl']);
  expect(builder.started).toEqual(['A.wdl']);
  expect(server.requests).toHaveLength(1);
});

test('retries back off', async () => {
  const { server, mirror } = await mirrorOf(['A.wdl']);
  const times: number[] = [];
  server.options.fault = (_, response) => times.push(performance.now()) <= 3 && !!response.writeHead(500).end();
  const { manager } = await openToy({ mirror, httpPolicy: { attempts: 4, stallMs: 30_000, backoffMs: 50 } });
  await manager.obtain(['A.wdl'], { missing: 'fetch' });
  for (const [i, pause] of [50, 100, 200].entries()) {
    expect((times[i + 1] ?? 0) - (times[i] ?? 0)).toBeGreaterThan(pause - 2);
  }
});

test('`auto` gives up on a failing mirror after a few tables', async () => {
  const tables = Array.from({ length: 20 }, (_, i) => `T${i}.wdl`);
  const { server, mirror } = await mirrorOf(tables);
  server.options.fault = (request, response) => request.url !== '/manifest.json' && !!response.writeHead(500).end();
  const { manager, builder } = await openToy({ mirror });
  await manager.obtain(tables);
  expect(builder.started).toHaveLength(20);
  expect(new Set(server.requests).size).toBeLessThan(10);
});

test('a mirror rebuilt during a download gives the new table, never a mixture', async () => {
  const { root, server, mirror, partsOf } = await mirrorOf(['A.wdl']);
  const rebuilt = toyFile('A.wdl', { edition: 2 });
  server.options.fault = (request) => {
    if (request.url !== partsOf('A.wdl')[1]) return false;
    rmSync(join(root, 'parts'), { recursive: true });
    writeMirror(root, { 'A.wdl': rebuilt });
    return false;
  };
  const { manager } = await openToy({ mirror });
  expect(same(await manager.withRepair({}, () => manager.readFile('A.wdl', { missing: 'fetch' })), rebuilt)).toBe(true);
});

test.each([
  ['another table', toyFile('B.wdl'), { code: 'corrupt-table' }],
  ['a damaged table', toyFile('A.wdl').fill(0, 1000, 1100), { code: 'corrupt-table' }],
  [
    'a newer format',
    toyFile('A.wdl', { version: 2 }),
    { code: 'unsupported', message: expect.stringMatching(/Upgrade/) },
  ],
])('%s is refused although its hashes match', async (_, file, error) => {
  const { root, mirror } = await mirrorOf([]);
  writeMirror(root, { 'A.wdl': file });
  const { manager, stored } = await openToy({ mirror });
  await expect(manager.obtain(['A.wdl'], { missing: 'fetch' })).rejects.toMatchObject(error);
  expect(await stored()).toEqual([]);
  expect(same(await manager.readFile('A.wdl'), toyFile('A.wdl'))).toBe(true);
});

test('a part without end is cut off', async () => {
  const { server, mirror } = await mirrorOf(['A.wdl']);
  server.options.fault = (request, response) => {
    if (request.url === '/manifest.json') return false;
    const pour = () => response.write(Buffer.alloc(65_536), (error) => error || setImmediate(pour));
    pour();
    return true;
  };
  const { manager } = await openToy({ mirror });
  await expect(manager.obtain(['A.wdl'], { missing: 'fetch' })).rejects.toThrow(/sent more than/);
});

test('a table that cannot fit the budget is not downloaded', async () => {
  const { server, mirror } = await mirrorOf(['A.wdl']);
  const { manager } = await openToy({ mirror, budgetBytes: TOY_BYTES - 1 });
  await expect(manager.obtain(['A.wdl'])).rejects.toMatchObject({ code: 'quota' });
  expect(server.requests).toEqual(['/manifest.json']);
});

test('an address that is no mirror is refused', async () => {
  await expect(openToy({ mirror: 'tables' })).rejects.toMatchObject({ code: 'unsupported' });
});
