// What users stored with c8a95d2, the first release, opens whole today.
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { type Client, close, openInTab } from './clients.ts';
import { fixture, recorded } from './fixtures.ts';
import { copyOfFixture, emptyFolder, mirrorOf, nodeClient, useOrigins } from './hosts.ts';
import { importArchive, listOf, tablesIn, valuesIn } from './stored.ts';

const newOrigin = useOrigins();
const { list, values } = recorded('contents');
const tables = Object.keys(list).sort();

/** A mirror is a folder without its `library.json`. */
function releasedMirror(): string {
  const dir = copyOfFixture('folder');
  rmSync(join(dir, 'library.json'));
  return dir;
}

async function expectWhole(client: Client) {
  expect(await valuesIn(client)).toEqual(values);
  expect(await tablesIn(client)).toEqual(tables);
}

/** The store keeps its origins and pins, also once today's code has written to it and opened it again. */
async function expectKept(open: () => Promise<Client>) {
  const first = await open();
  expect(await listOf(first)).toEqual(list);
  await expectWhole(first);
  await first.run((tb) => tb.ensure('KRvK-K.wdl', { missing: 'build' }));
  await close(first);
  const second = await open();
  expect(await listOf(second)).toMatchObject(list);
  expect(await valuesIn(second)).toEqual(values);
}

test('a folder opens under Node', () => {
  const dir = copyOfFixture('folder');
  return expectKept(() => nodeClient({ dir }));
});

test('a copy of a mirror opens as a folder', async () => {
  await expectWhole(await nodeClient({ dir: releasedMirror() }));
});

test('the IndexedDB database opens in Chromium', async () => {
  const { restore, newPage } = await newOrigin();
  await restore();
  await expectKept(async () => openInTab(await newPage(), 'today/'));
});

describe.each([
  { place: 'Node', open: (mirror?: string) => nodeClient({ dir: emptyFolder(), mirror }) },
  { place: 'Chromium', open: async (mirror?: string) => openInTab((await newOrigin()).page, 'today/', { mirror }) },
])('in $place', ({ open }) => {
  test('a mirror is read', async () => {
    const client = await open(await mirrorOf(releasedMirror()));
    expect(await valuesIn(client, 'fetch')).toEqual(values);
    expect(await valuesIn(client)).toEqual(values);
  });

  test('an archive is imported', async () => {
    const client = await open();
    await importArchive(client, readFileSync(fixture('archive.tables')));
    await expectWhole(client);
  });
});

test("the site shows the visitor's progress, lists, settings, tables and pins", async () => {
  const { page, url, restore } = await newOrigin();
  const stored: Record<string, string> = recorded('local-storage');
  await restore();
  await page.evaluate((stored) => Object.assign(localStorage, stored) && null, stored);
  const text = (name: string) => () => page.getByRole('region', { name, exact: true }).textContent();

  await page.goto(`${url}#/train`);
  await expect.poll(text('The course')).toMatch(/\b1 of \d+|course1 of \d+/);
  await expect.poll(text('To repeat')).toContain('Take the opposition');
  await expect.poll(text('Your lists')).toContain('Tuesday’s class (2 positions)');

  await page.goto(`${url}#/explore`);
  expect(await page.getByLabel('Distance', { exact: true }).inputValue()).toBe('dtc');
  expect(await page.getByLabel('50-move rule', { exact: true }).isChecked()).toBe(false);

  await page.goto(`${url}#/tables`);
  expect(await page.getByLabel('Address', { exact: true }).inputValue()).toBe(
    JSON.parse(stored['endgame-tablebase/v1/mirror'] as string),
  );
  await expect.poll(text('On this device')).toContain('KPvKP');
  await page.getByRole('button', { name: 'Pin KRvK', exact: true, pressed: true }).waitFor();
  await page.getByRole('button', { name: 'Pin KQvK', exact: true, pressed: false }).waitFor();
});
