import { existsSync, mkdirSync, readFileSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, folder, KIB, openToy, same, setPinned, toyFile, writeMirror } from './toy.ts';

async function builtFolder(tables: string[]) {
  const dir = folder();
  const { manager } = await openToy({ dir });
  await manager.obtain(tables);
  await manager.close();
  const manifest: { tables: { table: string; parts: { hash: string }[] }[] } = JSON.parse(
    readFileSync(join(dir, 'manifest.json'), 'utf8'),
  );
  const partOf = (table: string) =>
    join(dir, 'parts', `${manifest.tables.find((entry) => entry.table === table)?.parts[0]?.hash}.bin`);
  return { dir, partOf };
}

function alter(path: string, offset: number): void {
  const data = readFileSync(path);
  data[offset] = (data[offset] ?? 0) ^ 2;
  writeFileSync(path, data);
}

test('pages are read across parts, and one past the end is empty', async () => {
  const { manager } = await openToy({ dir: folder() });
  await manager.obtain(['Big.wdl']);
  const pages = [140, 0, 63, 64, 128, 141];
  const wants = [...pages, 64.5].map((page) => ({
    table: 'Big.wdl',
    start: page * 64 * KIB,
    end: (page * 64 + 1) * KIB,
  }));
  const read = (await manager.store.readRanges(wants))?.map(({ bytes }) => bytes) ?? [];
  expect(read).toHaveLength(pages.length);
  const file = toyFile('Big.wdl');
  for (const [i, page] of pages.entries()) {
    expect(same(read[i] ?? file, file.subarray(page * 64 * KIB, (page + 1) * 64 * KIB))).toBe(true);
  }
  expect(new Set(read.map((page) => page.buffer)).size).toBe(pages.length);
});

test('opening a folder that does not exist creates nothing', async () => {
  const dir = join(folder(), 'tables');
  const { manager, stored } = await openToy({ dir });
  expect(await stored()).toEqual([]);
  await manager.close();
  expect(existsSync(dir)).toBe(false);
});

test.each([
  ['deleted', (path: string) => rmSync(path)],
  ['cut short', (path: string) => truncateSync(path, 100)],
])('a table whose part was %s is built again and stays pinned', async (_, damage) => {
  const { dir, partOf } = await builtFolder(['A.wdl']);
  damage(partOf('A.wdl'));
  const { manager } = await openToy({ dir });
  await setPinned(manager, true, ['A.wdl']);
  expect(same(await manager.withRepair({}, () => manager.readFile('A.wdl')), toyFile('A.wdl'))).toBe(true);
  expect(await manager.store.list()).toMatchObject([{ table: 'A.wdl', pinned: true }]);
});

test.each([
  ['a block', 5000],
  ['the version field', 32],
])('an input damaged in %s is replaced during a build', async (_, offset) => {
  const { dir, partOf } = await builtFolder(['Mid.wdl']);
  alter(partOf('Low.wdl'), offset);
  const { manager, builder } = await openToy({ dir });
  await manager.withRepair({}, () => manager.obtain(['Top.wdl']));
  expect(builder.started).toEqual(['Top.wdl', 'Low.wdl', 'Top.wdl']);
});

test('a stored table of a newer format is refused and kept', async () => {
  const dir = folder();
  writeMirror(dir, { 'Low.wdl': toyFile('Low.wdl', { version: 2 }) });
  const { manager, stored } = await openToy({ dir });
  await expect(manager.withRepair({}, () => manager.obtain(['Mid.wdl']))).rejects.toMatchObject({
    code: 'unsupported',
  });
  expect(await stored()).toEqual(['Low.wdl']);
});

test.each([
  ['of a newer version', '{"format":"endgame-tablebase","version":2}', /Upgrade/],
  ["of a web app's", '{"name":"My site"}', /not a list of endgame tables/],
])('a folder with a manifest %s is refused and left alone', async (_, text, message) => {
  const dir = folder();
  writeMirror(dir, { 'A.wdl': toyFile('A.wdl') });
  writeFileSync(join(dir, 'manifest.json'), text);
  const before = filesIn(dir);
  await expect(openToy({ dir })).rejects.toThrow(message);
  expect(filesIn(dir)).toEqual(before);
});

test.each(['manifest.json', 'library.json'])('no table is lost when %s is damaged', async (name) => {
  const { dir } = await builtFolder(['A.wdl']);
  const manifest = readFileSync(join(dir, 'manifest.json'), 'utf8');
  truncateSync(join(dir, name), 40);
  const { manager } = await openToy({ dir });
  expect(same(await manager.readFile('A.wdl', { missing: 'fail' }), toyFile('A.wdl'))).toBe(true);
  await manager.close();
  expect(readFileSync(join(dir, 'manifest.json'), 'utf8')).toBe(manifest);
});

test('leftovers are reclaimed, and files that are not ours are left', async () => {
  const { dir } = await builtFolder(['A.wdl']);
  mkdirSync(join(dir, 'downloads'));
  for (const name of ['parts/notes.txt', `downloads/${'1'.repeat(64)}.bin`]) writeFileSync(join(dir, name), 'kept');
  const kept = filesIn(dir);
  const part = `${'0'.repeat(64)}.bin`;
  const staleClaim = 'locks/write~0123456789ab~1~a';
  for (const name of [
    `pending/${part}`,
    `parts/${part}`,
    `parts/${part}.tmp`,
    'manifest.json.tmp',
    `downloads/${part}`,
    staleClaim,
  ]) {
    writeFileSync(join(dir, name), 'left over');
    utimesSync(join(dir, name), 1000, 1000);
  }
  await (await openToy({ dir })).manager.close();
  expect(filesIn(dir)).toEqual(kept);
});

test('a file in place of the folder is a clear error', async () => {
  const dir = join(folder(), 'file');
  writeFileSync(dir, '');
  await expect(openToy({ dir })).rejects.toMatchObject({ code: 'unsupported', message: expect.stringContaining(dir) });
});
