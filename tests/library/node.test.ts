import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { TablebaseError } from 'endgame-tablebase';
import fc from 'fast-check';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { serve } from '../support/server.ts';
import { mutated, SEED } from './mutations.ts';
import { startVictim } from './processes.ts';
import { ASKED, hashesIn, KEPT, manifestIn, openForTest, type Sound, soundTables } from './real.ts';
import { filesIn, folder, writeMirror } from './toy.ts';

/** Where a table file keeps its format version, in 16 bits, and then the complement of that. */
const VERSION_OFFSET = 4;

let sound: Sound;

beforeAll(async () => {
  sound = await soundTables();
});

const fileOf = (table: string) => Buffer.from(sound.files[table] ?? []);

test('two processes share a folder, and build each table once between them', async () => {
  const dir = folder();
  const processes = [1, 2].map(() => startVictim({ dir, threads: 1 }, 'build', ['3', 'KQvKR']));
  await Promise.all(processes.map(({ ended }) => ended));
  expect(processes.map(({ lines }) => lines.includes('done'))).toEqual([true, true]);
  const solved = processes.flatMap(({ said }) => said('solving'));
  expect(solved).toContain('KQvKR.dtm');
  expect(solved).toHaveLength(new Set(solved).size);
  expect(await (await openForTest({ dir })).probe(ASKED, { missing: 'fail' })).toEqual(sound.answers[ASKED]);
});

test.skipIf(process.platform === 'win32')('a full disk is a clear error that loses nothing', async () => {
  const dir = folder();
  const tablebase = await openForTest({ dir });
  await tablebase.probe(KEPT);
  const before = (await tablebase.list()).map(({ table }) => table);
  const starved = startVictim({ dir }, 'build', ['KQvKR'], 32);
  await starved.ended;
  expect(starved.lines).toContain('quota');
  expect((await tablebase.list()).map(({ table }) => table)).toEqual(expect.arrayContaining(before));
  expect(filesIn(join(dir, 'parts'))).toEqual(hashesIn(manifestIn(dir)).map((hash) => `/${hash}.bin`));
  await tablebase.export();
  expect(await tablebase.probe(ASKED)).toEqual(sound.answers[ASKED]);
});

test('a damaged table is an error under `fail`, and is otherwise built again', async () => {
  const dir = folder();
  const parts = writeMirror(dir, sound.files);
  for (const path of parts['KQvKR.dtm'] ?? []) writeFileSync(join(dir, path), Buffer.alloc(65_536, 7));
  const tablebase = await openForTest({ dir });
  await expect(tablebase.probe(ASKED, { missing: 'fail' })).rejects.toMatchObject({ code: 'corrupt-table' });
  expect(await tablebase.probe(ASKED)).toEqual(sound.answers[ASKED]);
});

test('a table of a newer format is refused with a message to upgrade, and kept', async () => {
  const newer = fileOf('KRvK.wdl');
  newer.writeInt16LE(2, VERSION_OFFSET);
  newer.writeInt16LE(~2, VERSION_OFFSET + 2);
  const dir = folder();
  writeMirror(dir, { ...sound.files, 'KRvK.wdl': newer });
  const refusal = { code: 'unsupported', message: expect.stringMatching(/upgrade/i) };
  const tablebase = await openForTest({ dir });
  await expect(tablebase.probe(KEPT)).rejects.toMatchObject(refusal);
  expect(await tablebase.list()).toContainEqual(expect.objectContaining({ table: 'KRvK.wdl', origin: 'imported' }));

  const mirror = await serve({ root: dir });
  onTestFinished(mirror.close);
  const fetcher = await openForTest({ dir: folder(), mirror: mirror.url });
  await expect(fetcher.probe(KEPT, { missing: 'fetch' })).rejects.toMatchObject(refusal);
  await expect(fetcher.import(await tablebase.export('KRvK'))).rejects.toMatchObject(refusal);
});

test('a mutated table whose hashes match gives the right answer or a clear error', async () => {
  const dir = folder();
  const tablebase = await openForTest({ dir });
  const files = Object.fromEntries(['KRvK.wdl', 'KRvK.dtz', 'KRvK.dtm'].map((table) => [table, fileOf(table)]));
  const mutations = Object.entries(files).flatMap(([table, file]) =>
    [64, file.length].map((within) => mutated(file, within).map((changed) => ({ [table]: changed }))),
  );
  const property = fc.asyncProperty(fc.oneof(...mutations), async (change) => {
    fc.pre(Object.values(change).every((file) => file.length > 0));
    writeMirror(dir, { ...files, ...change });
    await tablebase.list();
    const outcome = await tablebase.probe(KEPT, { missing: 'fail' }).catch((error) => error);
    if (outcome instanceof TablebaseError) expect(outcome.code).toMatch(/^(corrupt-table|unsupported)$/);
    else expect(outcome).toEqual(sound.answers[KEPT]);
  });
  await fc.assert(property, { seed: SEED, numRuns: 150 });
});

test('named sets', async () => {
  const tablebase = await openForTest({ dir: folder() });
  const sizes = await Promise.all(['3', 'four', '5-men', 'common'].map((name) => tablebase.endings(name)));
  expect(sizes.map((endings) => endings.length)).toEqual([5, 35, 145, 45]);
  expect(sizes[3]).toEqual(expect.arrayContaining(['KRPvKR', 'KPPvKP', 'KQPvKQ', 'KBPvKN']));
  const reached = (await tablebase.plan('common', { missing: 'build' })).missing.map(({ table }) => table);
  expect(reached.filter((table) => table.endsWith('.dtz'))).toHaveLength(45);
  await expect(tablebase.endings('7')).rejects.toMatchObject({ code: 'invalid-material' });
  await tablebase.ensure('3', { metrics: ['wdl'] });
  expect((await tablebase.list()).map(({ table }) => table)).toEqual(expect.arrayContaining(['KPvK.wdl', 'KRvK.wdl']));
});
