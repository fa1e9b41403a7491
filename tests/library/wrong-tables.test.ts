// Tables that are wrong although every hash and checksum agrees, and tables that are damaged.
import { cpSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Tablebase } from 'endgame-tablebase';
import { describe, expect, onTestFinished, test } from 'vitest';
import { tablebase } from '../cli/command.ts';
import { forgedMirror, ROOK_AGAINST_BISHOP } from '../support/forgery.ts';
import { serve } from '../support/server.ts';
import { sharedTables } from '../support/tables.ts';
import { manifestIn, openForTest } from './real.ts';
import { folder, openToy } from './toy.ts';

const sample = 20_000;
const storedIn = async (tb: Tablebase) => (await tb.list()).map(({ table }) => table);

async function hosted(root: string): Promise<string> {
  const server = await serve({ root });
  onTestFinished(server.close);
  return server.url;
}

const LONE_ROOK = '8/8/8/4k3/8/8/8/R3K3 w - - 0 1';

/** A store that has fetched a KRvK with the values of KNvK, and has built KPvK from it. */
async function poisoned() {
  const [dir, root] = [
    folder(),
    await forgedMirror({ 'KRvK.wdl': 'KNvK.wdl', 'KRvK.dtz': 'KNvK.dtz', 'KRvK.dtm': 'KNvK.dtm' }),
  ];
  const mirror = await hosted(root);
  const tb = await openForTest({ dir, mirror });
  await tb.ensure(['KQvK', 'KRvK', 'KBvK', 'KNvK'], { missing: 'fetch' });
  await tb.ensure('KPvK', { missing: 'build' });
  expect(await tb.wdl(LONE_ROOK)).toBe('draw');
  return { tb, dir, root, mirror };
}

describe('verify', () => {
  test('removes a wrong table and all that was built from it, names them, and keeps the rest', async () => {
    const { tb, dir, mirror } = await poisoned();
    const hashOf = (dir: string) => manifestIn(dir).tables.find(({ table }) => table === 'KPvK.wdl')?.parts;
    const sound = hashOf(await sharedTables(['KPvK']));
    expect(hashOf(dir)).not.toEqual(sound);
    await tb.pin('KPvK');
    const before = await storedIn(tb);
    const { status, stdout } = await tablebase(['verify', 'KRvK', '--dir', dir, '--sample', `${sample}`]);
    expect(status).toBe(1);
    expect(stdout).toContain(`Found wrong values in KRvK.wdl (fetched from ${mirror}), and removed that copy.`);
    expect(stdout).toContain('KPvK.dtm, KPvK.dtz, KPvK.wdl, KRvK.dtm and KRvK.dtz.');
    expect(await storedIn(tb)).toEqual(before.filter((table) => !/^K[RP]vK/.test(table)));

    await tb.ensure('KPvK');
    expect([await tb.wdl(LONE_ROOK), hashOf(dir)]).toEqual(['win', sound]);
    expect(await tb.list()).toContainEqual(expect.objectContaining({ table: 'KPvK.wdl', pinned: true }));
  });

  test('turns a mirror away for as long as it offers the wrong table', async () => {
    const { tb, dir, root, mirror } = await poisoned();
    await tb.verify('KRvK', { sample });
    const later = await openForTest({ dir, mirror });
    for (const missing of ['fetch', 'pages'] as const) {
      await expect(later.wdl(LONE_ROOK, { missing })).rejects.toThrow('its KRvK.wdl has wrong values');
    }
    cpSync(await forgedMirror({}), root, { recursive: true });
    expect(await later.wdl(LONE_ROOK, { missing: 'fetch' })).toBe('win');
  });

  test('leaves no proof that leaned on the wrong table', async () => {
    const { tb } = await poisoned();
    const takingTheKnight = async () =>
      (await tb.solve('8/8/8/4k3/8/8/n7/R3K3 w', { missing: 'fail', moves: 'best' })).category;
    expect(await takingTheKnight()).toBe('draw');
    await tb.verify('KRvK', { sample });
    expect(await takingTheKnight()).toBe('win');
  });

  test('blames the smaller table, and keeps a right one that came from elsewhere', async () => {
    const [tb, sound] = [await openForTest({ dir: folder() }), await hosted(await sharedTables(['KRvKB']))];
    const forger = await openForTest({ dir: await forgedMirror({ 'KRvK.dtm': 'KQvK.dtm' }) });
    await tb.import(new File([await forger.export('KRvK')], 'rook.tables'));
    tb.setMirror(sound);
    await tb.ensure('KRvKB', { missing: 'fetch' });
    expect(await tb.verify('KRvKB', { sample: 500 })).toMatchObject({
      ok: false,
      wrong: [{ table: 'KRvK.dtm', origin: 'imported', source: 'rook.tables' }],
      removed: ['KRvK.dtm'],
    });
    expect(await tb.verify('KRvKB', { sample: 500 })).toMatchObject({
      ok: true,
      wrong: [],
      removed: [],
      message: null,
    });
  });

  test('says so if a damaged table cannot be got again', async () => {
    const dir = folder();
    const tb = await openForTest({ dir });
    await tb.ensure('KRvK');
    const [part] = manifestIn(dir).tables.find(({ table }) => table === 'KRvK.dtm')?.parts ?? [];
    writeFileSync(join(dir, 'parts', `${part?.hash}.bin`), 'damaged');
    await expect(tb.verify('KRvK', { missing: 'fail' })).rejects.toMatchObject({
      code: 'corrupt-table',
      message: expect.stringContaining('Found damage in KRvK.dtm and removed it, but could not get a new copy.'),
    });
  });

  test('reports and replaces a damaged table of a smaller ending that it reads', async () => {
    const dir = folder();
    const tb = await openForTest({ dir });
    await tb.ensure('KPvK');
    await tb.close();
    const [part] = manifestIn(dir).tables.find(({ table }) => table === 'KQvK.dtm')?.parts ?? [];
    writeFileSync(join(dir, 'parts', `${part?.hash}.bin`), Buffer.alloc(part?.bytes ?? 0));
    const later = await openForTest({ dir });
    expect(await later.verify('KPvK', { sample: 500 })).toMatchObject({ ok: false, errors: 0, damaged: ['KQvK.dtm'] });
    expect(await later.verify('KQvK', { sample: 500, metrics: ['dtm'], missing: 'fail' })).toMatchObject({ ok: true });
  });
});

test('a build whose input is removed while it runs is not stored', async () => {
  const { manager, builder, stored } = await openToy();
  await manager.obtain(['Low.wdl']);
  const resume = builder.pause('Mid');
  const building = manager.obtain(['Mid.wdl']);
  await expect.poll(() => manager.queue.list()[0]?.fraction).toBeGreaterThan(0);
  await manager.store.remove(['Low.wdl']);
  resume();
  await expect(building).rejects.toMatchObject({ table: 'Low.wdl' });
  expect(await stored()).toEqual([]);
});

test('a mirror that is not trusted answers by the page, and gives nothing to the store, a build or a proof', async () => {
  const dir = folder();
  const tb = await openForTest({ dir, trustMirror: false });
  tb.setMirror(await hosted(await forgedMirror()));
  expect(await tb.wdl(ROOK_AGAINST_BISHOP, { missing: 'pages' })).toBe('win');
  expect((await tb.solve(ROOK_AGAINST_BISHOP, { moves: 'best' })).category).toBe('draw');
  await expect(tb.ensure('KRvKB', { missing: 'fetch' })).rejects.toMatchObject({ code: 'missing-table' });
  expect(readdirSync(dir)).toEqual([]);

  await tb.ensure('KRvKB');
  expect(new Set((await tb.list()).map(({ origin }) => origin))).toEqual(new Set(['built']));
  expect(await tb.wdl(ROOK_AGAINST_BISHOP, { missing: 'pages' })).toBe('draw');
});
