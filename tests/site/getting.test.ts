// Getting and removing tables, where the mirror or the visit is not as it should be.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTablebase } from 'endgame-tablebase';
import type { Page } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { dist, scratchFolder } from '../support/paths.ts';
import { button, region, shows, upload, useChromium, visit } from './visit.ts';

useChromium();

const toast = (page: Page) => page.locator('.toasts');

/** A folder with the results of the rook and the queen alone, and those tables as an archive. */
async function smallMirror() {
  const { path, remove } = scratchFolder();
  onTestFinished(remove);
  const tb = await openTablebase({ dir: path });
  await tb.ensure(['KRvK.wdl', 'KQvK.wdl'], { metrics: [] });
  const archive = Buffer.from(await (await tb.export()).arrayBuffer());
  await tb.close();
  return { path, archive };
}

async function visitWithMirror(path: string) {
  const { page, server } = await visit('#/tables', { server: { mounts: { 'mirror/': path } } });
  await page.getByLabel('Address').fill(`${server.url}mirorr/`);
  await button(page, 'Set the mirror').click();
  await shows(region(page, 'Mirror'), /No mirror can be read at that address.*404/);
  expect(await region(page, 'Mirror').textContent()).not.toContain('Using');
  await page.getByLabel('Address').fill(`${server.url}mirror/`);
  await button(page, 'Set the mirror').click();
  await shows(region(page, 'Mirror'), /Using .*mirror\/, which has \d+ tables/);
  await page.getByLabel('Which').selectOption('three');
  return { page, server };
}

test('Fetch pauses while the mirror is away, and then gets the part of a set that it has', async () => {
  const { page, server } = await visitWithMirror((await smallMirror()).path);
  server.options.fault = ({ url }, response) => !!url?.includes('mirror/') && !!response.destroy();
  await page.reload();
  await page.getByLabel('Which').selectOption('three');
  await shows(region(page, 'Get tables'), /built|Build/);
  await button(page, 'Fetch').click();
  await shows(region(page, 'Queue'), 'paused until the mirror can be reached');
  server.options.fault = undefined;
  await shows(toast(page), /ready, except for the \d+ tables that the mirror does not have/);
  await shows(region(page, 'On this device'), /KQvK.*KRvK/);
});

test('one file that answers 500 is named, and holds up no other', async () => {
  const { path } = await smallMirror();
  const { page, server } = await visitWithMirror(path);
  const hash = /KQvK\.wdl.*?([0-9a-f]{64})/s.exec(readFileSync(join(path, 'manifest.json'), 'utf8'))[1];
  server.options.fault = ({ url }, response) => !!url?.includes(hash) && !!response.writeHead(500).end();
  await button(page, 'Fetch').click();
  await shows(toast(page), /Could not fetch KQvK\.wdl.*status 500/);
  await shows(region(page, 'On this device'), 'KRvK');
});

test('Keep offline goes on after a reload, and leaves no hidden pin when it is cancelled', async () => {
  const { page } = await visit('#/tables');
  await page.getByLabel('Which').selectOption('five');
  await button(page, 'Keep offline').click();
  await shows(region(page, 'On this device'), 'KQvK');
  await page.reload();
  await button(page, 'Cancel: Up to five men').click();
  await shows(toast(page), 'cancelled');
  await shows(region(page, 'Queue'), 'Nothing is being built');
  expect(await page.getByRole('note').count()).toBe(0);
  await page.reload();
  await shows(region(page, 'Queue'), 'Nothing is being built');
});

test('removing a pinned ending asks first, and a pinned table that is missing is shown', async () => {
  const { page } = await visit('#/tables', { server: { mounts: { 'package/': dist } } });
  const { archive } = await smallMirror();
  archive[archive.length - 1] ^= 1;
  await upload(page.getByLabel('Import'), 'damaged.tables', archive);
  await shows(toast(page), /is damaged.*tables had been imported by then, and stay: .*KQvK\.wdl/);

  await page.evaluate(`import('./package/index.js').then(async ({ openTablebase }) => {
    const tb = await openTablebase();
    await tb.pin('KPvK');
    await tb.close();
  })`);
  await page.reload();
  await shows(page.getByRole('note'), /pinned tables are not on this device/);
  const questions = [];
  page.once('dialog', (dialog) => dialog.dismiss().then(() => questions.push(dialog.message())));
  await button(page, 'Remove KQvK').click();
  await expect.poll(() => questions.join()).toContain('KQvK is pinned');
  await button(page, 'Get them').click();
  await shows(toast(page), 'kept offline');
  await expect.poll(() => page.getByRole('note').count()).toBe(0);
});
