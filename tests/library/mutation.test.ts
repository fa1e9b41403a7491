import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { TablebaseError } from '../../js/src/errors.ts';
import { formatManifest, parseManifest } from '../../js/src/store/manifest.ts';
import { split } from '../../js/src/store/parts.ts';
import type { TableManager } from '../../js/src/tables/manager.ts';
import { serve } from '../support/server.ts';
import { mutated, SEED } from './mutations.ts';
import { exportBlob, folder, openToy, same, toyFile } from './toy.ts';

const TABLES = ['A.dtz', 'A.wdl'];
const entries = await Promise.all(TABLES.map((table) => split(table, toyFile(table))));
const manifest = formatManifest(entries);

const awkwardValue = fc.oneof(
  fc.constantFrom<unknown>(0, -1, 1.5, 2 ** 31, 2 ** 53, 1e308, 8 * 2 ** 20 + 1, 65_536, null, [], {}, '', '204800'),
  fc.constantFrom('../outside.wdl', '/outside.wdl', '..\\a.wdl', '__proto__', 'B.wdl', 'A.wdl', `../${'0'.repeat(61)}`),
  fc.constantFrom<unknown>(...entries.flatMap(({ parts }) => [parts, parts[0]?.hash, [...parts, ...parts]])),
  fc.jsonValue({ maxDepth: 2 }),
);

/** Still JSON, with another value in one of its fields. */
const withAwkwardField = fc.tuple(fc.nat(17), awkwardValue).map(([target, value]) => {
  let field = 0;
  return Buffer.from(JSON.stringify(JSON.parse(manifest), (_, old) => (field++ === target ? value : old)));
});

const mutatedManifest = fc.oneof(withAwkwardField, mutated(Buffer.from(manifest)));

function archiveWith(text: Uint8Array): Buffer {
  const length = Buffer.alloc(4);
  length.writeUInt32LE(text.length);
  return Buffer.concat([Buffer.from('EGTBPACK'), length, text, ...TABLES.map((table) => toyFile(table))]);
}

function expectOurError(error: unknown): undefined {
  expect(error).toBeInstanceOf(TablebaseError);
  return undefined;
}

/** Whatever got in must be the true table of that name. */
async function expectOnlyTrueTables(manager: TableManager): Promise<void> {
  for (const { table } of await manager.store.list()) {
    expect(same(await manager.readFile(table, { missing: 'fail' }), toyFile(table))).toBe(true);
  }
  await manager.close();
}

test('export writes the documented file, and import restores the tables from it', async () => {
  const source = await openToy();
  await source.manager.obtain([...TABLES, 'Big.dtm']);
  const exported = await exportBlob(source.manager, TABLES.toReversed());
  expect(same(new Uint8Array(await exported.arrayBuffer()), archiveWith(Buffer.from(manifest)))).toBe(true);

  const { manager } = await openToy({ dir: folder() });
  expect(await manager.import(exported)).toEqual(TABLES);
  expect(await manager.import(await exportBlob(source.manager, ['Big.dtm']))).toEqual(['Big.dtm']);
  expect((await manager.store.list()).map(({ origin }) => origin)).toEqual(['imported', 'imported', 'imported']);
  await expectOnlyTrueTables(manager);
});

test.each([
  ['an empty file', Buffer.alloc(0), /not an export/],
  ['a PGN', Buffer.from('[Event "?"]\n\n1. e4 *'), /not an export/],
  ['half a file', archiveWith(Buffer.from(manifest)).subarray(0, 300_000), /cut short/],
  ['a huge manifest', archiveWith(Buffer.from(manifest)).fill(255, 8, 12), /size limit/],
  ['a newer version', archiveWith(Buffer.from(manifest.replace('"version":1', '"version":2'))), /Upgrade/],
])('importing %s says what is wrong and changes nothing', async (_, file, message) => {
  const { manager, stored } = await openToy();
  await manager.obtain(['Low.wdl']);
  await expect(manager.import(new Blob([file]))).rejects.toThrow(message);
  expect(await stored()).toEqual(['Low.wdl']);
});

test('a manifest may have a byte order mark, Windows line ends and unknown fields', () => {
  const text = `\uFEFF${JSON.stringify({ ...JSON.parse(manifest), note: 1 }, null, 2).replaceAll('\n', '\r\n')}`;
  expect([...parseManifest(text, 'It').values()]).toEqual(entries);
});

test.each([
  ['a part over 8 MiB', 1, 8 * 2 ** 20 + 1],
  ['a table over 512 MiB', 65, 8 * 2 ** 20],
  ['parts that split a page', 2, 1000],
])('a manifest with %s is refused', (_, count, bytes) => {
  const parts = Array.from({ length: count }, () => ({ hash: '0'.repeat(64), bytes }));
  const text = formatManifest([{ table: 'A.wdl', bytes: count * bytes, parts }]);
  expect(() => parseManifest(text, 'It')).toThrow(/size limits/);
});

test('a mutated import file gives true tables or a clear error', async () => {
  const whole = archiveWith(Buffer.from(manifest));
  const archives = fc.oneof(mutatedManifest.map(archiveWith), mutated(whole), mutated(whole, 16));
  const property = fc.asyncProperty(archives, async (archive) => {
    const { manager } = await openToy();
    await manager.import(new Blob([archive])).catch(expectOurError);
    await expectOnlyTrueTables(manager);
  });
  await fc.assert(property, { seed: SEED, numRuns: 300 });
});

test('a mutated manifest gives true tables or a clear error, and no path leaves the folder', async () => {
  const root = folder();
  const source = await openToy({ dir: root });
  await source.manager.obtain(TABLES);
  await source.manager.close();
  const server = await serve({ root, base: '/mirror/' });
  onTestFinished(server.close);
  const property = fc.asyncProperty(mutatedManifest, async (text) => {
    writeFileSync(join(root, 'manifest.json'), text);
    const parent = folder();
    mkdirSync(join(parent, 'tables'));
    const { manager } = await openToy({ dir: join(parent, 'tables'), mirror: server.url });
    await manager.obtain(TABLES, { missing: 'fetch' }).catch(expectOurError);
    await expectOnlyTrueTables(manager);
    expect(readdirSync(parent)).toEqual(['tables']);
  });
  await fc.assert(property, { seed: SEED, numRuns: 150 });
  expect(server.requests.filter((path) => !/^\/mirror\/(manifest\.json|parts\/[0-9a-f]{64}\.bin)$/.test(path))).toEqual(
    [],
  );
});
