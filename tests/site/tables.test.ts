import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { reference } from '../support/paths.ts';
import { sharedTables } from '../support/tables.ts';
import { button, downloaded, host, link, region, shows, upload, useChromium, visit } from './visit.ts';

useChromium();

const stored = (page: Page) => region(page, 'On this device');
const outcome = (page: Page) => page.locator('.toasts');

async function choose(page: Page, ending: string) {
  await page.getByLabel('Which').selectOption('one');
  await page.getByLabel('Ending', { exact: true }).fill(ending);
}

test('a table is built, verified, pinned, exported, removed and imported', async () => {
  const { page } = await visit('#/tables');
  await choose(page, 'krk');
  await shows(region(page, 'Get tables'), '3 tables to get');
  await button(page, 'Build').click();
  await shows(stored(page), /KRvK.*DTM, DTZ, WDL · built on this device/);
  await shows(region(page, 'Storage'), /[1-9].* used of/);

  await button(page, 'Verify KRvK').click();
  await shows(outcome(page), /KRvK is sound/);
  await button(page, 'Pin KRvK').click();
  await page.getByRole('button', { name: 'Pin KRvK', pressed: true }).waitFor();

  const { name, buffer } = await downloaded(page, button(page, 'Export KRvK'));
  expect(await page.getByRole('note').count()).toBe(0);
  page.once('dialog', (dialog) => dialog.accept());
  await button(page, 'Remove KRvK').click();
  await shows(stored(page), 'Nothing yet');
  await upload(page.getByLabel('Import'), 'notes.txt', Buffer.from('no tables in here'));
  await shows(outcome(page).locator('.problem'), 'Import notes.txt:');
  await upload(page.getByLabel('Import'), name, buffer);
  await shows(stored(page), /KRvK.*imported from KRvK\.tables/);
});

test('unpinning an ending leaves the pins that the visitor set before it', async () => {
  const { page } = await visit('#/tables');
  await choose(page, 'kpk');
  await button(page, 'Build').click();
  await shows(outcome(page), /ready/);
  const press = async (ending: string, message: RegExp) => {
    await button(page, `Pin ${ending}`).click();
    await shows(outcome(page), message);
  };
  await press('KQvK', /KQvK is pinned/);
  await press('KPvK', /KPvK is pinned/);
  await press('KPvK', /KPvK is no longer pinned/);
  const pinned = stored(page).getByRole('button', { pressed: true });
  expect(await pinned.evaluateAll((all) => all.map((one) => one.getAttribute('aria-label')))).toEqual(['Pin KQvK']);
  await press('KPvK', /KPvK is pinned/);
  await press('KRvK', /KRvK stays pinned, because another pinned ending needs it/);
});

test('a set is kept offline from the visitor’s own mirror', async () => {
  const mirror = await host({ root: await sharedTables(['three']), cors: true });
  const { page } = await visit('#/tables');
  await page.getByLabel('Address').fill('ftp://nowhere');
  await button(page, 'Set the mirror').click();
  await shows(page.getByRole('alert'), 'web address');
  await page.getByLabel('Address').fill(mirror.url);
  await button(page, 'Set the mirror').click();

  await choose(page, 'KQvK');
  await button(page, 'Fetch').click();
  await shows(stored(page), `DTM, DTZ, WDL · fetched from ${mirror.url}`);

  await page.reload();
  await page.getByLabel('Which').selectOption('three');
  await button(page, 'Keep offline').click();
  await shows(outcome(page), 'Three men: kept offline');
  await shows(stored(page), '5 endings');
  expect(await stored(page).textContent()).not.toContain('built');
  expect(await stored(page).getByRole('button', { pressed: true }).count()).toBe(5);

  await button(page, 'Unpin all').click();
  await expect.poll(() => stored(page).getByRole('button', { pressed: true }).count()).toBe(0);
  page.on('dialog', (dialog) => dialog.accept());
  await button(page, 'Remove all').click();
  await shows(stored(page), 'Nothing yet');
});

test('the queue shows time left, goes on behind other pages, and can be cancelled', async () => {
  const { page } = await visit('#/tables');
  await page.getByLabel('Which').selectOption('five');
  await button(page, 'Build').click();
  await shows(region(page, 'Queue'), /Up to five menabout .* left/);
  await link(page.getByRole('navigation'), 'Train').click();
  await link(page, /^Building K/).click();
  await button(page, 'Cancel: Up to five men').click();
  await shows(outcome(page), 'cancelled');
  await shows(region(page, 'Queue'), 'Nothing is being built');
});

test('a file that is no Syzygy table is refused', async () => {
  const { page } = await visit('#/tables');
  await upload(page.getByLabel('Add Syzygy files'), 'notes.txt', Buffer.from('no table'));
  await shows(outcome(page).locator('.problem'), 'Add Syzygy files:');
});

test('Syzygy files are added', async ({ skip }) => {
  if (!reference) return skip('TABLEBASE_REFERENCE is not set');
  const { page } = await visit('#/tables');
  const files = ['KRvK.rtbw', 'KRvK.rtbz'].map((name) => join(reference, 'syzygy', name));
  await page.getByLabel('Add Syzygy files').setInputFiles(files);
  await shows(region(page, 'Syzygy files'), '2 files in use');
});
