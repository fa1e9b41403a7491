import { afterEach, expect, test, vi } from 'vitest';
import { TablebaseError } from '../../js/src/errors.ts';
import { MemoryBackend } from '../../js/src/store/memory.ts';
import { filesIn, folder, openToy, setPinned, TOY_BYTES } from './toy.ts';

afterEach(() => vi.useRealTimers());

async function fullStore(tables: string[], dir?: string) {
  const toy = await openToy({ dir, budgetBytes: tables.length * TOY_BYTES });
  await toy.manager.obtain(tables);
  return toy;
}

test('distances go before WDL, however much they are used', async () => {
  const dir = folder();
  const { manager, stored } = await fullStore(['A.wdl', 'Slow.dtm'], dir);
  await manager.readFile('Slow.dtm');
  await manager.obtain(['B.wdl']);
  expect(await stored()).toEqual(['A.wdl', 'B.wdl']);
  expect(filesIn(dir).filter((file) => file.startsWith('/parts/'))).toHaveLength(2);
});

test.each(['A.wdl', 'B.wdl'])('the table used last stays: %s', async (table) => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { manager, stored } = await fullStore(['A.wdl', 'B.wdl']);
  vi.setSystemTime(Date.now() + 3_600_000);
  await manager.store.readRanges([{ table, start: 0, end: 1024 }]);
  await manager.obtain(['C.wdl']);
  expect(await stored()).toEqual([table, 'C.wdl']);
});

test('the table that is cheapest to get again goes first', async () => {
  const { manager, stored } = await fullStore(['Slow.wdl', 'A.wdl']);
  await manager.obtain(['B.wdl']);
  expect(await stored()).toEqual(['B.wdl', 'Slow.wdl']);
});

test('pinned and held tables stay, and with no room left nothing is lost', async () => {
  const { manager, stored } = await fullStore(['A.dtm', 'B.dtm']);
  await setPinned(manager, true, ['A.dtm']);
  const release = manager.store.usage.hold(['B.dtm']);
  await expect(manager.obtain(['C.wdl'])).rejects.toMatchObject({ code: 'quota' });
  expect(await stored()).toEqual(['A.dtm', 'B.dtm']);
  release();
  await manager.obtain(['C.wdl']);
  expect(await stored()).toEqual(['A.dtm', 'C.wdl']);
  await setPinned(manager, false, ['A.dtm']);
  await manager.obtain(['D.wdl']);
  expect(await stored()).toEqual(['C.wdl', 'D.wdl']);
});

test('a request does not evict what it asked for, nor the inputs it still needs', async () => {
  const { manager, builder } = await openToy({ budgetBytes: 2 * TOY_BYTES });
  await expect(manager.obtain(['A.wdl', 'B.wdl', 'C.wdl'])).rejects.toMatchObject({ code: 'quota' });
  await expect(manager.obtain(['Top.wdl'])).rejects.toMatchObject({ code: 'quota' });
  expect(builder.started.filter((table) => table === 'Low.wdl')).toHaveLength(1);
});

test('a table that another process has in use stays', async () => {
  const dir = folder();
  const holder = await openToy({ dir });
  holder.manager.store.usage.hold(['A.dtm']);
  await holder.manager.obtain(['A.dtm']);
  await holder.manager.obtain(['B.wdl']);
  const { manager, stored } = await openToy({ dir, budgetBytes: 2 * TOY_BYTES });
  await manager.obtain(['C.wdl']);
  expect(await stored()).toEqual(['A.dtm', 'C.wdl']);
});

test('a full store evicts within a budget, but only if that can make room', async () => {
  const backend = new MemoryBackend();
  const { manager, stored } = await openToy({ backend });
  await manager.obtain(['A.dtm', 'B.wdl']);
  const writeParts = backend.writeParts.bind(backend);
  backend.writeParts = async (parts) => {
    if ((await backend.load()).tables.size >= 2) throw new TablebaseError('quota', 'Full.');
    await writeParts(parts);
  };
  await expect(manager.obtain(['Big.wdl'])).rejects.toMatchObject({ code: 'quota' });
  expect(await stored()).toEqual(['A.dtm', 'B.wdl']);
  await manager.obtain(['C.wdl']);
  expect(await stored()).toEqual(['B.wdl', 'C.wdl']);
});

test('size, origin, last use and pins outlast the process, and a folder has no budget by default', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: 1000 });
  const dir = folder();
  const first = await openToy({ dir });
  await setPinned(first.manager, true, ['A.wdl']);
  await first.manager.obtain(['A.wdl', 'A.dtz']);
  vi.setSystemTime(5000);
  await first.manager.readFile('A.dtz');
  await first.manager.close();
  const { manager } = await openToy({ dir });
  const common = { ending: 'A', bytes: TOY_BYTES, origin: 'built', source: null };
  expect(await manager.store.list()).toEqual([
    { ...common, table: 'A.dtz', metric: 'dtz', lastUsed: 5000, pinned: false },
    { ...common, table: 'A.wdl', metric: 'wdl', lastUsed: 1000, pinned: true },
  ]);
  expect(await manager.writer.storage()).toMatchObject({ kind: 'folder', usedBytes: 2 * TOY_BYTES, budgetBytes: null });
});
