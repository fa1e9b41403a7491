// A client of the release, in a process still running or a tab left open, shares a store with one of today's.
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { builtRelease, releaseIsAbsent } from '../../scripts/release.js';
import { type Client, close, openInTab } from './clients.ts';
import { fixture, recorded } from './fixtures.ts';
import { emptyFolder, mirrorOf, nodeClient, releasedFolder, useOrigins } from './hosts.ts';
import { importArchive, listOf, tablesIn, valuesIn } from './stored.ts';

const newOrigin = useOrigins();
const { list, values } = recorded('contents');

let released: string;
beforeAll(() => {
  if (!releaseIsAbsent) released = join(builtRelease(), 'dist');
}, 1_800_000);

/** Opens clients of either age on one store. */
interface Store {
  old(mirror?: string): Promise<Client>;
  today(mirror?: string): Promise<Client>;
}

/** `filled` starts it with what the release stored. */
async function folder(filled: boolean): Promise<Store> {
  const dir = filled ? releasedFolder() : emptyFolder();
  return {
    old: (mirror) => nodeClient({ dir, mirror }, released),
    today: (mirror) => nodeClient({ dir, mirror }),
  };
}

async function database(filled: boolean): Promise<Store> {
  const { restore, newPage } = await newOrigin({ mounts: { 'released/': released } });
  if (filled) await restore();
  return {
    old: async (mirror) => openInTab(await newPage(), 'released/', { mirror }),
    today: async (mirror) => openInTab(await newPage(), 'today/', { mirror }),
  };
}

const build = (client: Client, name: string) => client.run((tb, name) => tb.ensure(name, { missing: 'build' }), name);
const pinsIn = (client: Client) =>
  client.run(async (tb) => (await tb.list()).flatMap(({ table, pinned }) => (pinned ? [table] : [])).sort());

describe.each([
  { name: 'a folder', storeOf: folder },
  { name: 'IndexedDB', storeOf: database },
])('in $name', ({ storeOf }) => {
  test('both write, and neither loses a table or a pin', async ({ skip }) => {
    skip(releaseIsAbsent !== undefined, releaseIsAbsent);
    const store = await storeOf(true);
    const old = await store.old();
    expect(await valuesIn(old)).toEqual(values);
    const today = await store.today();

    await Promise.all([build(old, 'KRvK-K.dtz'), build(today, 'KRvK-K.dtm'), build(today, 'KRRvK-KQ.wdl')]);
    await today.run((tb) => tb.pin('KQvK'));
    await old.run((tb) => tb.pin('KBvK'));
    // Removing a table makes a client delete every part that its list does not name.
    await old.run((tb) => tb.remove('KRvK-K.dtz'));
    await today.run((tb) => tb.remove('KRvK-K.dtm'));
    await Promise.all([build(today, 'KRvK-K.dtz'), build(old, 'KRvK-K.dtm')]);

    const tables = await tablesIn(today);
    expect(tables).toEqual(expect.arrayContaining([...Object.keys(list), 'KRvK-K.dtz', 'KRvK-K.dtm', 'KRRvK-KQ.wdl']));
    const pins = Object.keys(list).filter((table) => /^K[BQR]vK\./.test(table));
    const expectWhole = async (client: Client) => {
      expect(await tablesIn(client)).toEqual(tables);
      expect(await pinsIn(client)).toEqual(pins.sort());
      expect(await valuesIn(client)).toEqual(values);
      await close(client);
    };
    await expectWhole(old);
    await expectWhole(today);
    // So does opening a store, and each is the last to have written it in turn.
    await expectWhole(await store.old());
    await expectWhole(await store.today());
  });

  test('the release opens a store that a new client began', async ({ skip }) => {
    skip(releaseIsAbsent !== undefined, releaseIsAbsent);
    const store = await storeOf(false);
    const today = await store.today();
    await today.run((tb) => tb.ensure('KQvK').then(() => tb.pin('KQvK')));
    const [old, stored] = [await store.old(), await listOf(today)];
    expect(await listOf(old)).toEqual(stored);
    await build(old, 'KRvK.wdl');
    await close(old);
    expect(await listOf(today)).toMatchObject(stored);
    const mate = (client: Client) =>
      client.run(async (tb) => (await tb.probe('2k5/7Q/8/3K4/8/8/8/8 w', { missing: 'fail' })).dtm);
    expect([await mate(today), await mate(await store.old())]).toEqual([3, 3]);
  });

  test('the release reads a mirror and an archive that a new client wrote', async ({ skip }) => {
    skip(releaseIsAbsent !== undefined, releaseIsAbsent);
    const dir = emptyFolder();
    const writer = await nodeClient({ dir, mirror: await mirrorOf(fixture('folder')) });
    await valuesIn(writer, 'fetch');
    await writer.run((tb) =>
      tb.remove('3').then(() => tb.ensure('3', { metrics: ['dtz', 'dtm', 'dtc'], missing: 'build' })),
    );
    expect(await valuesIn(await (await storeOf(false)).old(await mirrorOf(dir)), 'fetch')).toEqual(values);

    const archive = Buffer.from(await writer.run(async (tb) => (await tb.export()).arrayBuffer()));
    const importer = await (await storeOf(false)).old();
    await importArchive(importer, archive);
    expect(await valuesIn(importer)).toEqual(values);
  });
});
