import { expect, test } from 'vitest';
import type { Progress } from '../../js/src/results.ts';
import { MemoryBackend } from '../../js/src/store/memory.ts';
import { folder, gate, openToy, same, TOY_BYTES, toyFile } from './toy.ts';

const ABORTED = { name: 'AbortError' };

test('inputs are built first, and WDL and DTZ come from one solve', async () => {
  const { manager, builder } = await openToy();
  await manager.obtain(['Top.dtm', 'Top.dtz', 'Top.wdl']);
  expect(builder.started).toEqual(['Low.wdl', 'Mid.wdl', 'Top.wdl+Top.dtz', 'Top.dtm']);
  expect(same(await manager.readFile('Top.dtz'), toyFile('Top.dtz'))).toBe(true);
});

test('small tables are built side by side, and a large one alone', async () => {
  const { manager, builder } = await openToy();
  const resume = ['Tiny', 'Wee', 'Mini'].map((name) => builder.pause(name));
  const small = manager.obtain(['Tiny.wdl', 'Wee.wdl', 'Mini.wdl']);
  await expect.poll(() => builder.started.length).toBe(2);
  const large = manager.obtain(['Low.wdl']);
  await expect.poll(() => manager.queue.list().length).toBe(4);
  expect(builder.started.length).toBe(2);
  const [last] = ['Tiny', 'Wee', 'Mini'].filter((name) => !builder.started.includes(`${name}.wdl`));
  for (const [index, name] of ['Tiny', 'Wee', 'Mini'].entries()) if (name !== last) resume[index]?.();
  await expect.poll(() => manager.queue.list().length).toBe(2);
  expect(builder.started.slice(2)).toEqual([`${last}.wdl`]);
  for (const open of resume) open();
  await Promise.all([small, large]);
  expect(builder.started.at(-1)).toBe('Low.wdl');
});

test('a small table goes ahead of large ones that are waiting', async () => {
  const { manager, builder } = await openToy();
  const resume = builder.pause('First');
  const large = ['First.wdl', 'Low.wdl'].map((table) => manager.obtain([table]));
  await expect.poll(() => builder.started).toEqual(['First.wdl']);
  const small = manager.obtain(['Tiny.wdl']);
  await expect
    .poll(() => manager.queue.list().flatMap((job) => job.tables))
    .toEqual(['First.wdl', 'Tiny.wdl', 'Low.wdl']);
  resume();
  await Promise.all([...large, small]);
  expect(builder.started).toEqual(['First.wdl', 'Tiny.wdl', 'Low.wdl']);
});

test('a table taken along is built only where its solve runs anyway', async () => {
  const { manager, builder } = await openToy();
  await manager.obtain(['Mid.wdl'], { along: async () => ['Mid.dtz', 'Mid.dtm', 'Top.dtz'] });
  await manager.obtain(['Mid.dtz']);
  expect(builder.started).toEqual(['Low.wdl', 'Mid.wdl+Mid.dtz']);
});

test('WDL and DTZ wanted by two callers share a solve that has not begun', async () => {
  const { manager, builder } = await openToy();
  const resume = builder.pause('First');
  const requests = ['First.wdl', 'Low.wdl', 'Low.dtz'].map((table) => manager.obtain([table]));
  await expect
    .poll(() => manager.queue.list().map((job) => job.tables))
    .toEqual([['First.wdl'], ['Low.wdl', 'Low.dtz']]);
  resume();
  await Promise.all(requests);
  expect(builder.started).toEqual(['First.wdl', 'Low.wdl+Low.dtz']);
  expect(manager.queue.list()).toEqual([]);
});

test('a table is taken along by a solve that another caller has queued', async () => {
  const { manager, builder, stored } = await openToy();
  const queued = () => manager.queue.list().map((job) => job.tables);
  const resume = builder.pause('First');
  const requests = ['First.wdl', 'Low.wdl'].map((table) => manager.obtain([table]));
  await expect.poll(queued).toEqual([['First.wdl'], ['Low.wdl']]);
  requests.push(manager.obtain(['Low.wdl'], { along: async () => ['Low.dtz'] }));
  await expect.poll(queued).toEqual([['First.wdl'], ['Low.wdl', 'Low.dtz']]);
  resume();
  await Promise.all(requests);
  await expect.poll(stored).toContain('Low.dtz');
  expect(builder.started).toEqual(['First.wdl', 'Low.wdl+Low.dtz']);
});

test('callers share a job, and one cancelling does not end it for the other', async () => {
  const { manager, builder } = await openToy();
  const resume = builder.pause('Low');
  const controller = new AbortController();
  const leaving = manager.obtain(['Mid.wdl'], { signal: controller.signal });
  const staying = manager.obtain(['Other.wdl']);
  await expect.poll(() => builder.started).toEqual(['Low.wdl']);
  controller.abort('any reason');
  await expect(leaving).rejects.toMatchObject(ABORTED);
  resume();
  await staying;
  expect(builder.started).toEqual(['Low.wdl', 'Other.wdl']);
});

test('the last caller to cancel stops the build, finished tables stay, and a retry works', async () => {
  const { manager, builder, stored } = await openToy();
  const resume = builder.pause('Mid');
  const controller = new AbortController();
  const request = manager.obtain(['Top.wdl'], { signal: controller.signal });
  await expect.poll(() => builder.started).toContain('Mid.wdl');
  controller.abort();
  await expect(request).rejects.toMatchObject(ABORTED);
  await expect.poll(() => builder.stopped).toEqual(['Mid.wdl']);
  expect(await stored()).toEqual(['Low.wdl']);
  resume();
  await manager.obtain(['Top.wdl']);
  expect(await stored()).toEqual(['Low.wdl', 'Mid.wdl', 'Top.wdl']);
});

test('cancelling a job rejects everyone who waits for it', async () => {
  const { manager, builder } = await openToy();
  builder.pause('Low');
  const outcomes = Promise.allSettled([manager.obtain(['Top.wdl']), manager.obtain(['Low.wdl'])]);
  await expect.poll(() => builder.started).toEqual(['Low.wdl']);
  manager.queue.jobFor('Low.wdl')?.end();
  expect(await outcomes).toMatchObject([{ reason: ABORTED }, { reason: ABORTED }]);
  await expect.poll(() => builder.stopped).toEqual(['Low.wdl']);
  expect(manager.queue.list()).toEqual([]);
});

test('foreground work goes ahead, and promotes the background job that it shares', async () => {
  const { manager, builder } = await openToy();
  const resume = builder.pause('A');
  const first = manager.obtain(['A.wdl']);
  const background = manager.obtain(['B.wdl', 'C.wdl', 'D.wdl'], { priority: 'background' });
  const foreground = manager.obtain(['D.wdl', 'E.wdl']);
  await expect.poll(() => manager.queue.list().length).toBe(5);
  resume();
  await Promise.all([first, background, foreground]);
  expect(builder.started).toEqual(['A.wdl', 'D.wdl', 'E.wdl', 'B.wdl', 'C.wdl']);
});

test('a long background build makes way and starts again', async () => {
  const { manager, builder } = await openToy();
  const resume = builder.pause('Slow');
  const background = manager.obtain(['Slow.wdl'], { priority: 'background' });
  await expect.poll(() => builder.started).toEqual(['Slow.wdl']);
  await manager.obtain(['Low.wdl']);
  resume();
  await background;
  expect(builder.started).toEqual(['Slow.wdl', 'Low.wdl', 'Slow.wdl']);
});

test('the next build and reads go on while a table is being stored', async () => {
  const backend = new MemoryBackend();
  const { manager, builder, stored } = await openToy({ backend });
  await manager.obtain(['Low.wdl']);
  const { opened, open } = gate();
  const writeParts = backend.writeParts.bind(backend);
  backend.writeParts = (parts) => opened.then(() => writeParts(parts));
  const request = manager.obtain(['A.wdl', 'B.wdl']);
  await expect.poll(() => builder.started).toEqual(['Low.wdl', 'A.wdl', 'B.wdl']);
  expect(await manager.store.readRanges([{ table: 'Low.wdl', start: 0, end: 1024 }])).toHaveLength(1);
  expect(await stored()).toEqual(['Low.wdl']);
  open();
  await request;
});

test('a failed build rejects all its callers, and the next request works', async () => {
  const { manager, builder } = await openToy();
  const build = builder.build;
  builder.build = () => Promise.reject(new Error('no memory'));
  const outcomes = await Promise.allSettled([manager.obtain(['Top.wdl']), manager.obtain(['Low.wdl'])]);
  expect(outcomes).toMatchObject([{ reason: { message: 'no memory' } }, { reason: { message: 'no memory' } }]);
  builder.build = build;
  await manager.obtain(['Top.wdl']);
});

test('two managers on one folder build each table once between them', async () => {
  const dir = folder();
  const [a, b] = [await openToy({ dir }), await openToy({ dir })];
  const tables = ['Top.wdl', 'Other.wdl', ...Array.from({ length: 12 }, (_, i) => `T${i}.wdl`)];
  await Promise.all([a.manager.obtain(tables), b.manager.obtain(tables)]);
  expect([...a.builder.started, ...b.builder.started].sort()).toEqual([...tables, 'Low.wdl', 'Mid.wdl'].sort());
  await a.manager.store.remove(['Top.wdl']);
  expect(await b.stored()).not.toContain('Top.wdl');
});

test('closing rejects what is under way', async () => {
  const { manager, builder } = await openToy();
  builder.pause('Low');
  const outcome = manager.obtain(['Top.wdl']).catch((error) => error);
  await expect.poll(() => builder.started).toEqual(['Low.wdl']);
  await manager.close();
  expect(await outcome).toMatchObject(ABORTED);
});

test('progress covers the whole request, never falls, and ends at one', async () => {
  const { manager } = await openToy();
  const reports: Progress[] = [];
  await manager.obtain(['Top.wdl'], { onProgress: (progress) => reports.push(progress) });
  const fractions = reports.map((report) => report.fraction);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(reports.filter((report) => report.phase === 'solving').map((report) => report.table)).toEqual(
    expect.arrayContaining(['Low.wdl', 'Mid.wdl', 'Top.wdl']),
  );
  expect(reports.at(-1)).toMatchObject({ fraction: 1, secondsLeft: 0, tablesDone: 3, tablesTotal: 3 });
});

test('a plan counts what is missing, and one solve for WDL and DTZ', async () => {
  const { manager, builder } = await openToy();
  await manager.obtain(['Low.wdl']);
  const plan = await manager.plan(['Top.dtz', 'Top.wdl', 'Low.wdl']);
  expect(plan.missing.map((step) => step.table)).toEqual(['Mid.wdl', 'Top.wdl', 'Top.dtz']);
  // Top holds Low, which is stored, and Mid, whose size is a guess.
  const memory = 3000 + TOY_BYTES + 1.25 * TOY_BYTES;
  expect(plan).toMatchObject({ bytes: 3 * TOY_BYTES, downloadBytes: 0, memory, seconds: 2 });
  expect(await manager.plan(['Low.wdl'])).toEqual({ missing: [], bytes: 0, downloadBytes: 0, memory: 0, seconds: 0 });
  expect(builder.started).toEqual(['Low.wdl']);
});

test.each(['fail', 'fetch'] as const)('`%s` with no mirror names the missing table', async (missing) => {
  const { manager } = await openToy();
  await expect(manager.obtain(['Top.wdl'], { missing })).rejects.toMatchObject({
    code: 'missing-table',
    message: expect.stringContaining('Top.wdl'),
  });
});
