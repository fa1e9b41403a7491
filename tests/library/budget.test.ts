import { afterEach, expect, test, vi } from 'vitest';
import { TablebaseError } from '../../js/src/errors.ts';
import { MemoryStore } from '../../js/src/library/stores/memory.ts';
import { filesIn, folder, openToy, TOY_BYTES } from './toy.ts';

afterEach(() => vi.useRealTimers());

async function fullLibrary(tables: string[], dir?: string) {
  const toy = await openToy({ dir, budgetBytes: tables.length * TOY_BYTES });
  await toy.library.obtain(tables);
  return toy;
}

test('distances go before WDL, however much they are used', async () => {
  const dir = folder();
  const { library, stored } = await fullLibrary(['A.wdl', 'Slow.dtm'], dir);
  await library.readFile('Slow.dtm');
  await library.obtain(['B.wdl']);
  expect(await stored()).toEqual(['A.wdl', 'B.wdl']);
  expect(filesIn(dir).filter((file) => file.startsWith('/parts/'))).toHaveLength(2);
});

test.each(['A.wdl', 'B.wdl'])('the table used last stays: %s', async (table) => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { library, stored } = await fullLibrary(['A.wdl', 'B.wdl']);
  vi.setSystemTime(Date.now() + 3_600_000);
  await library.readPages([{ table, page: 0 }]);
  await library.obtain(['C.wdl']);
  expect(await stored()).toEqual([table, 'C.wdl']);
});

test('the table that is cheapest to get again goes first', async () => {
  const { library, stored } = await fullLibrary(['Slow.wdl', 'A.wdl']);
  await library.obtain(['B.wdl']);
  expect(await stored()).toEqual(['B.wdl', 'Slow.wdl']);
});

test('pinned and held tables stay, and with no room left nothing is lost', async () => {
  const { library, stored } = await fullLibrary(['A.dtm', 'B.dtm']);
  await library.pin(['A.dtm']);
  const release = library.hold(['B.dtm']);
  await expect(library.obtain(['C.wdl'])).rejects.toMatchObject({ code: 'quota' });
  expect(await stored()).toEqual(['A.dtm', 'B.dtm']);
  release();
  await library.obtain(['C.wdl']);
  expect(await stored()).toEqual(['A.dtm', 'C.wdl']);
  await library.unpin(['A.dtm']);
  await library.obtain(['D.wdl']);
  expect(await stored()).toEqual(['C.wdl', 'D.wdl']);
});

test('a request does not evict what it asked for, nor the inputs it still needs', async () => {
  const { library, builder } = await openToy({ budgetBytes: 2 * TOY_BYTES });
  await expect(library.obtain(['A.wdl', 'B.wdl', 'C.wdl'])).rejects.toMatchObject({ code: 'quota' });
  await expect(library.obtain(['Top.wdl'])).rejects.toMatchObject({ code: 'quota' });
  expect(builder.started.filter((table) => table === 'Low.wdl')).toHaveLength(1);
});

test('a table that another process has in use stays', async () => {
  const dir = folder();
  const holder = await openToy({ dir });
  holder.library.hold(['A.dtm']);
  await holder.library.obtain(['A.dtm']);
  await holder.library.obtain(['B.wdl']);
  const { library, stored } = await openToy({ dir, budgetBytes: 2 * TOY_BYTES });
  await library.obtain(['C.wdl']);
  expect(await stored()).toEqual(['A.dtm', 'C.wdl']);
});

test('a full store evicts within a budget, but only if that can make room', async () => {
  const store = new MemoryStore();
  const { library, stored } = await openToy({ store });
  await library.obtain(['A.dtm', 'B.wdl']);
  const writeParts = store.writeParts.bind(store);
  store.writeParts = async (parts) => {
    if ((await store.load()).tables.size >= 2) throw new TablebaseError('quota', 'Full.');
    await writeParts(parts);
  };
  await expect(library.obtain(['Big.wdl'])).rejects.toMatchObject({ code: 'quota' });
  expect(await stored()).toEqual(['A.dtm', 'B.wdl']);
  await library.obtain(['C.wdl']);
  expect(await stored()).toEqual(['B.wdl', 'C.wdl']);
});

test('size, origin, last use and pins outlast the process, and a folder has no budget by default', async () => {
  vi.useFakeTimers({ toFake: ['Date'], now: 1000 });
  const dir = folder();
  const first = await openToy({ dir });
  await first.library.pin(['A.wdl']);
  await first.library.obtain(['A.wdl', 'A.dtz']);
  vi.setSystemTime(5000);
  await first.library.readFile('A.dtz');
  await first.library.close();
  const { library } = await openToy({ dir });
  const common = { ending: 'A', bytes: TOY_BYTES, origin: 'built' };
  expect(await library.list()).toEqual([
    { ...common, table: 'A.dtz', metric: 'dtz', lastUsed: 5000, pinned: false },
    { ...common, table: 'A.wdl', metric: 'wdl', lastUsed: 1000, pinned: true },
  ]);
  expect(await library.storage()).toMatchObject({ kind: 'folder', usedBytes: 2 * TOY_BYTES, budgetBytes: null });
});
