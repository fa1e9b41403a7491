// Today's solver writes every table byte for byte as the release did.
import { expect, test } from 'vitest';
import { releasedTables, releaseIsAbsent } from '../../scripts/release.js';
import { sharedTables } from '../support/tables.ts';
import { recorded } from './fixtures.ts';
import { hashesOf } from './hashes.ts';
import { emptyFolder, mirrorOf, nodeClient } from './hosts.ts';
import { listOf } from './stored.ts';

type Hashes = Record<string, string>;
const { groups, costly }: { groups: Record<string, Hashes>; costly: Hashes } = recorded('hashes');
const timeout = 3_600_000;

test('the hashes cover the 35 endings of up to four men in all four metrics', () => {
  expect(Object.keys(groups['up to four men'] ?? {})).toHaveLength(35 * 4);
});

test.for(Object.entries(groups))('tables are unchanged: %s', { timeout }, async ([, hashes]) => {
  const tables = Object.keys(hashes);
  expect(hashesOf(await sharedTables(tables), tables)).toEqual(hashes);
});

test('tables are unchanged: five men with pawns on both sides, and facing pawns', { timeout }, async ({ skip }) => {
  skip(releaseIsAbsent !== undefined, releaseIsAbsent);
  const [dir, tables] = [emptyFolder(), Object.keys(costly)];
  const client = await nodeClient({ dir, mirror: await mirrorOf(releasedTables()) });
  await client.run(async (tb, tables) => {
    const steps = (await tb.plan(tables, { missing: 'build' })).missing.map(({ table }) => table);
    const inputs = steps.filter((table) => !tables.includes(table));
    await tb.ensure(inputs, { missing: 'fetch' });
    await tb.ensure(tables, { missing: 'build' });
  }, tables);
  expect(await listOf(client)).toMatchObject(Object.fromEntries(tables.map((table) => [table, { origin: 'built' }])));
  expect(hashesOf(dir, tables)).toEqual(costly);
});
