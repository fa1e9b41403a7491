import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { button, headline, link, pasteFen, region, shows, useChromium, visit } from './visit.ts';

useChromium();

const LUCENA = '1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1';

const build = (page: Page) => page.getByRole('button', { name: /^Build them here/ });

declare const seen: string[];

/** A proof gives the distance to mate, so it takes another one to make the board offer a build. */
async function askForDtc(page: Page): Promise<void> {
  await page.getByLabel('Distance').selectOption('dtc');
  await shows(page.locator('[part=verdict]'), /DTC \d+/);
}

/** Notes, in order, what the board reports and what happens to the wake lock. */
const watch = (page: Page) =>
  page.addInitScript(() => {
    const seen: string[] = [];
    Object.assign(window, { seen });
    const note = (event: string) => event !== seen.at(-1) && seen.push(event);
    addEventListener('endgame-progress', ({ detail }) => note(detail.table));
    addEventListener('endgame-answer', ({ detail }) => note(detail.answer.dtc ? 'distance' : 'verdict'));
    const request = navigator.wakeLock.request.bind(navigator.wakeLock);
    navigator.wakeLock.request = (type) => {
      note('wake lock');
      return request(type);
    };
  });

test('a pasted five-man position is built after a click, judged before DTC, and stored', {
  timeout: 600_000,
}, async () => {
  const { page } = await visit('', { prepare: watch });
  await shows(headline(page), /White mates in \d+/);
  await shows(page.locator('footer'), `${await page.evaluate(() => navigator.hardwareConcurrency)} thread`);
  await askForDtc(page);
  await page.evaluate(() => seen.splice(0));

  await pasteFen(page, LUCENA);
  await page.locator('[part=cost]').waitFor();
  // The heat map does not start a build either.
  await button(page, 'Heat map').click();
  await shows(region(page, 'Heat map'), /Distances need whole tables\. \d+ tables to get: about/);
  await button(page, 'Heat map').click();
  expect(await page.evaluate(() => seen)).toEqual([]);
  await build(page).click();
  await page.locator('[part=progress]').waitFor();
  // The page answers while the build runs: this dialog comes and goes before there is a verdict.
  await button(page, 'Share').click();
  await button(page, 'Close').click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await page.evaluate(() => seen)).not.toContain('distance');

  await page.waitForFunction(() => seen.includes('distance'), null, { timeout: 500_000 });
  const order = await page.evaluate(() => seen);
  expect(order).toEqual(expect.arrayContaining(['wake lock', 'KQRvKR.wdl', 'KRPvKR.wdl', 'verdict', 'KRPvKR.dtc']));
  expect(order.indexOf('verdict')).toBeLessThan(order.findIndex((event) => event.endsWith('.dtc')));
  const verdict = await page.locator('[part=verdict]').textContent();
  expect(verdict).toMatch(/White wins.*DTC \d+/);
  const moves = await page.locator('[part~=move]').allTextContents();
  expect(moves).toHaveLength(14);
  expect(moves.find((move) => move.startsWith('Rd1+'))).toMatch(/DTC \d+/);

  await page.reload();
  await shows(page.locator('[part=verdict]'), verdict ?? '');
  expect(await page.evaluate(() => seen)).toEqual(['distance']);
});

test('a build can be cancelled, and what it finished is kept', async () => {
  const { page } = await visit('', { prepare: watch });
  await shows(headline(page), 'White mates');
  await askForDtc(page);
  await pasteFen(page, LUCENA);
  await build(page).click();
  await shows(page.locator('[part=progress]'), /K\w\wvKR[^:]*: solving/);
  await button(page, 'Cancel').click();
  await page.locator('[part=cost]').waitFor();

  await link(page.getByRole('navigation'), 'Tables').click();
  await shows(region(page, 'Queue'), 'Nothing is being built');
  await shows(region(page, 'On this device'), /K\w\wvK\s|K\wvK\w\s/);
});

test('with no isolation and no service worker, the site answers on one thread', async () => {
  const { page } = await visit('', { server: { isolated: false } });
  await shows(headline(page), /White mates in \d+/);
  await shows(page.locator('footer'), /\b1 thread\b/);
});
