// The site with a mirror.
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { rangeHost } from '../library/range-host.ts';
import { openForTest, PAWN_RACE, soundTables } from '../library/real.ts';
import { folder, writeMirror } from '../library/toy.ts';
import { dist } from '../support/paths.ts';
import { sharedTables } from '../support/tables.ts';
import { button, downloaded, host, link, region, shows, useChromium, visit } from './visit.ts';

useChromium();

const stored = (page: Page) => region(page, 'On this device');
const outcome = (page: Page) => page.locator('.toasts');

async function visitWithMirror(isServed = (_table: string) => true) {
  const root = folder();
  const files = Object.entries((await soundTables()).files).filter(([table]) => isServed(table));
  const parts = writeMirror(root, Object.fromEntries(files));
  const mirror = await host({ root, cors: true, fault: rangeHost().fault });
  const { page } = await visit('#/tables', { server: { mounts: { 'package/': dist } } });
  await page.getByLabel('Address').fill(mirror.url);
  await button(page, 'Set the mirror').click();
  await page.getByLabel('Which').selectOption('one');
  return { page, mirror, parts };
}

async function choose(page: Page, ending: string, action: string) {
  await page.getByLabel('Ending', { exact: true }).fill(ending);
  await shows(region(page, 'Get tables'), /of it downloaded/);
  await button(page, action).click();
}

test('Fetch takes what a mirror without DTM has, and the Export of a row answers where it is imported', async () => {
  const { page } = await visitWithMirror((table) => !table.endsWith('dtm'));
  await choose(page, 'KPvK', 'Fetch');
  await shows(outcome(page), 'KPvK: ready, except for the DTM that the mirror does not have.');
  expect(await stored(page).textContent()).not.toContain('built');

  const { buffer } = await downloaded(page, button(page, 'Export KPvK'));
  const elsewhere = await openForTest({ dir: folder() });
  await elsewhere.import(new Uint8Array(buffer));
  const promotes = await elsewhere.probe('8/4P1k1/8/4K3/8/8/8/8 w', { metrics: ['dtz'], missing: 'fail' });
  expect(promotes.moves[0]).toMatchObject({ outcome: 'win' });
});

test('a download pauses while the network is down, after a reload too, and resumes with nothing built', async () => {
  const { page, mirror, parts } = await visitWithMirror();
  mirror.options.fault = ({ url }, response) => url === parts['KQvKR.dtm']?.[1] && !!response.destroy();
  await choose(page, 'KQvKR', 'Keep offline');
  await shows(region(page, 'Queue'), 'paused until the mirror can be reached');
  mirror.options.fault = (_request, response) => !!response.destroy();
  await page.reload();
  await shows(region(page, 'Queue'), 'paused until the mirror can be reached');
  mirror.options.fault = undefined;
  await shows(outcome(page), 'KQvKR: kept offline');
  expect(await stored(page).textContent()).not.toContain('built');
});

async function visitAfterReadingPages(): Promise<Page> {
  const { page, mirror } = await visitWithMirror();
  await page.evaluate(`import('./package/index.js').then(async ({ openTablebase }) => {
    const tb = await openTablebase({ mirror: ${JSON.stringify(mirror.url)} });
    await tb.probe(${JSON.stringify(PAWN_RACE)}, { missing: 'pages' });
    await tb.close();
  })`);
  await page.reload();
  await shows(region(page, 'Partly read'), /KRvKP.* of .*DTM, DTZ, WDL/);
  return page;
}

test('"Remove all" takes the pages that were read too', async () => {
  const page = await visitAfterReadingPages();
  page.once('dialog', (dialog) => dialog.accept());
  await button(page, 'Remove all').click();
  await shows(outcome(page), 'Removed');
  await expect.poll(() => region(page, 'Partly read').count()).toBe(0);
});

test('pages that were read are shown, and their tables can be completed', async () => {
  const page = await visitAfterReadingPages();
  await button(page, 'Complete KRvKP').click();
  await shows(stored(page), /KRvKP.*DTM, DTZ, WDL · fetched/);
  await expect.poll(() => button(page, 'Complete KRvKP').count()).toBe(0);
});

test('the positions of a list are checked from a few pages of the mirror', async () => {
  const { page } = await visitWithMirror();
  await link(page.getByRole('navigation'), 'Train').click();
  await link(page, 'Make a list').click();
  await page.getByLabel('One FEN on each line').fill('8/8/8/8/2p5/k7/8/1K5R b');
  await button(page, 'Make the list').click();
  await shows(region(page, 'Some positions are lost for the pupil'), 'Black is to move and loses');
  await link(page.getByRole('navigation'), 'Tables').click();
  await shows(region(page, 'Partly read'), /KRvKP.* of .*DTM, DTZ, WDL/);
  expect(await stored(page).textContent()).not.toContain('built');
});

test('a download that was agreed to on another page pauses too, and does not become a build', {
  timeout: 600_000,
}, async () => {
  const mirror = await host({ root: await sharedTables(['KBBvKN'], ['wdl', 'dtz']), cors: true });
  const { page, server } = await visit('#/tables');
  await page.getByLabel('Address').fill(mirror.url);
  await button(page, 'Set the mirror').click();
  await page.goto(`${server.url}#/endings/KBBvKN`);
  await shows(page.locator('main'), /This needs the whole of KBBvKN.*of it downloaded/);
  mirror.options.fault = ({ url }, response) => !!url?.includes('/parts/') && !!response.destroy();
  await button(page, 'Get the tables').click();
  await shows(page.locator('main'), 'paused until the mirror can be reached');
  mirror.options.fault = undefined;
  await region(page, 'Longest positions').waitFor();
  await link(page.getByRole('navigation'), 'Tables').click();
  await shows(stored(page), /KBBvKN.*fetched/);
  expect(await stored(page).textContent()).not.toContain('built');
});
