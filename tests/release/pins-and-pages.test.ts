// The pins, the pages of a mirror and the site's state that each recorded release stored open whole today.
import { readdirSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { type Client, close, openInTab } from './clients.ts';
import { fixture, recorded } from './fixtures.ts';
import { copyOfFixture, nodeClient, useOrigins } from './hosts.ts';
import { contentsOf } from './pins-and-pages.ts';

const newOrigin = useOrigins();
const releases = readdirSync(fixture('')).filter((name) => /^[0-9a-f]{7}$/.test(name));

const pinnedEndings = (client: Client) =>
  client.run(async (tb) => [...new Set((await tb.list()).flatMap(({ ending, pinned }) => (pinned ? [ending] : [])))]);

/** It is also whole once today's code has written to the store and opened it again. */
async function expectWhole(open: () => Promise<Client>, contents: { partial: unknown[] }) {
  expect(contents.partial.length).toBeGreaterThan(1);
  const first = await open();
  expect(await contentsOf(first)).toMatchObject(contents);
  await first.run((tb) => tb.ensure('KRvK-K.wdl').then(() => tb.remove('KRvK-K.wdl')));
  await close(first);

  const second = await open();
  expect(await contentsOf(second)).toMatchObject(contents);
  expect(await pinnedEndings(second)).toEqual(['KBvK', 'KNvK', 'KPvK', 'KQvK', 'KRvK']);
  // Only the record of what was pinned by name tells KQvK from KRvK.
  await second.run((tb) => tb.unpin('KPvK'));
  expect(await pinnedEndings(second)).toEqual(['KQvK']);
}

test('a release is recorded', () => expect(releases).toContain('2594d4e'));

describe.each(releases)('what %s stored', (release) => {
  const contents = recorded(`${release}/contents`);

  test('in a folder', () => {
    const dir = copyOfFixture(`${release}/folder`);
    return expectWhole(() => nodeClient({ dir }), contents.folder);
  });

  test('in IndexedDB', async () => {
    const { restore, newPage } = await newOrigin();
    await restore(`${release}/database`);
    await expectWhole(async () => openInTab(await newPage(), 'today/'), contents.database);
  });

  test("in the site's keys, for a visitor who reloads in the middle of an exercise", async () => {
    const { page, url, restore } = await newOrigin();
    const site = recorded(`${release}/site`);
    await restore(`${release}/database`);
    await page.evaluate(
      ({ site, url }) => {
        Object.assign(localStorage, site.localStorage);
        Object.assign(sessionStorage, site.sessionStorage);
        history.replaceState(site.history.state, '', url + site.history.hash);
      },
      { site, url },
    );
    await page.reload();
    const line = () => page.evaluate(() => document.querySelector('endgame-board')?.line.map(({ san }) => san));
    await expect.poll(line).toEqual(site.line);
    await page.getByText('This one will come back').waitFor();

    const text = (name: string) => () => page.getByRole('region', { name, exact: true }).textContent();
    await page.goto(`${url}#/train`);
    await expect.poll(text('The course')).toMatch(/(?<!\d)1 of \d+/);
    await expect.poll(text('To repeat')).toContain('Take the opposition');
    await page.goto(`${url}#/train/new-list`);
    expect(await page.getByLabel('Name of the list').inputValue()).toBe('Thursday’s class');
    expect(await page.getByLabel('One FEN on each line').inputValue()).toBe('4k3/8/3K4/8/8/8/8/7R w');
    await page.goto(`${url}#/review`);
    expect(await page.getByLabel('Paste a PGN').inputValue()).toBe('[White "Half typed"]');
    await page.goto(`${url}#/tables`);
    await expect.poll(text('Partly read')).toMatch(/KPvKP.*read from/);
    await expect.poll(text('On this device')).toMatch(/KPvK.*built on this device.*KQvK.*fetched from/);
  });
});
