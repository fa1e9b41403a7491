import {
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn, folder, KIB, openToy, same, toyFile, writeMirror } from './toy.ts';

async function builtFolder(tables: string[]) {
  const dir = folder();
  const { library } = await openToy({ dir });
  await library.obtain(tables);
  await library.close();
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
  const { library } = await openToy({ dir: folder() });
  const pages = [140, 0, 63, 64, 128, 141, 64];
  const read = await library.readPages(pages.map((page) => ({ table: 'Big.wdl', page })));
  const file = toyFile('Big.wdl');
  for (const [i, page] of pages.entries()) {
    expect(same(read[i] ?? file, file.subarray(page * 64 * KIB, (page + 1) * 64 * KIB))).toBe(true);
  }
  expect(new Set(read.map((page) => page.buffer)).size).toBe(pages.length);
});

test('opening a folder that does not exist creates nothing', async () => {
  const dir = join(folder(), 'tables');
  const { library, stored } = await openToy({ dir });
  expect(await stored()).toEqual([]);
  await library.close();
  expect(existsSync(dir)).toBe(false);
});

test.each([
  ['deleted', (path: string) => rmSync(path)],
  ['cut short', (path: string) => truncateSync(path, 100)],
])('a table whose part was %s is built again and stays pinned', async (_, damage) => {
  const { dir, partOf } = await builtFolder(['A.wdl']);
  damage(partOf('A.wdl'));
  const { library } = await openToy({ dir });
  await library.pin(['A.wdl']);
  expect(same(await library.readFile('A.wdl'), toyFile('A.wdl'))).toBe(true);
  expect(await library.list()).toMatchObject([{ table: 'A.wdl', pinned: true }]);
});

test.each([
  ['a block', 5000],
  ['the version field', 32],
])('an input damaged in %s is replaced during a build', async (_, offset) => {
  const { dir, partOf } = await builtFolder(['Mid.wdl']);
  alter(partOf('Low.wdl'), offset);
  const { library, builder } = await openToy({ dir });
  await library.obtain(['Top.wdl']);
  expect(builder.started).toEqual(['Top.wdl', 'Low.wdl', 'Top.wdl']);
});

test('a stored table of a newer format is refused and kept', async () => {
  const dir = folder();
  writeMirror(dir, { 'Low.wdl': toyFile('Low.wdl', { version: 2 }) });
  const { library, stored } = await openToy({ dir });
  await expect(library.obtain(['Mid.wdl'])).rejects.toMatchObject({ code: 'unsupported' });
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
  const { library } = await openToy({ dir });
  expect(same(await library.readFile('A.wdl', { missing: 'fail' }), toyFile('A.wdl'))).toBe(true);
  await library.close();
  expect(readFileSync(join(dir, 'manifest.json'), 'utf8')).toBe(manifest);
});

test('leftovers are reclaimed, and files that are not ours are left', async () => {
  const { dir } = await builtFolder(['A.wdl']);
  mkdirSync(join(dir, 'downloads'));
  for (const name of ['parts/notes.txt', `downloads/${'1'.repeat(64)}.bin`]) writeFileSync(join(dir, name), 'kept');
  const kept = filesIn(dir);
  const part = `${'0'.repeat(64)}.bin`;
  const staleClaim = 'locks/write~0123456789ab~1~a';
  for (const name of [`parts/${part}`, `parts/${part}.tmp`, 'manifest.json.tmp', `downloads/${part}`, staleClaim]) {
    writeFileSync(join(dir, name), 'left over');
    utimesSync(join(dir, name), 1000, 1000);
  }
  await (await openToy({ dir })).library.close();
  expect(filesIn(dir)).toEqual(kept);
});

test.runIf(existsSync('/dev/full'))('a table can be removed from a full disk', async () => {
  const { dir, partOf } = await builtFolder(['A.wdl', 'B.wdl']);
  const { library, stored } = await openToy({ dir });
  await library.pin(['B.wdl']);
  symlinkSync('/dev/full', join(dir, 'library.json.tmp'));
  await library.remove(['A.wdl']);
  expect(await stored()).toEqual(['B.wdl']);
  expect(existsSync(partOf('A.wdl'))).toBe(false);
});

test('a file in place of the folder is a clear error', async () => {
  const dir = join(folder(), 'file');
  writeFileSync(dir, '');
  await expect(openToy({ dir })).rejects.toMatchObject({ code: 'unsupported', message: expect.stringContaining(dir) });
});
