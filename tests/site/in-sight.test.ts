// What a visitor has asked for appears where he is looking, and in his own words.
import type { Locator } from 'playwright-core';
import { expect, test } from 'vitest';
import { button, exploring, headline, link, region, shows, useChromium, visit } from './visit.ts';

useChromium();

const PHONE = { width: 360, height: 740 };

/** Whether it is wholly inside the window, and nothing lies over its foot. */
const isInSight = (locator: Locator) =>
  locator.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    const atFoot = (element.getRootNode() as Document).elementFromPoint((left + right) / 2, bottom - 4);
    return left >= 0 && top >= -1 && right <= innerWidth && bottom <= innerHeight + 1 && element.contains(atFoot);
  });
const comesInSight = (locator: Locator) => expect.poll(() => isInSight(locator)).toBe(true);

test('on a phone, the cards that work on the board are in sight together with it', async () => {
  const { page, server } = await visit(exploring('8/8/4k3/8/3K4/8/4P3/8 w'), { context: { viewport: PHONE } });
  const board = page.locator('[part=board]');
  await shows(headline(page), 'White mates');
  for (const name of ['Heat map', 'Why']) {
    await button(page, name).click();
    await comesInSight(region(page, name).getByRole('heading', { name }));
    await comesInSight(board);
  }
  await page.goto(server.url + exploring('r5k1/ppp2ppp/5n2/8/8/5N2/PPP2PPP/R5K1 w'));
  await comesInSight(button(page, 'Ask Stockfish'));
});

test.each([PHONE, { width: 1280, height: 600 }])('Review brings its board into a window of %o', async (viewport) => {
  const { page } = await visit('#/review', { context: { viewport } });
  await button(page, 'Try an example').click();
  await button(page, 'Get them and review').click();
  await shows(headline(page), 'White wins');
  for (const name of [/^Show 3/, /^Play through/]) {
    await page.evaluate(() => scrollTo(0, 0));
    expect(await isInSight(page.locator('[part=board]'))).toBe(false);
    await page.getByRole('button', { name }).first().click();
    await comesInSight(page.locator('[part=board]'));
    await comesInSight(page.locator('[part=controls]'));
  }
});

test('large text cuts off no link of the navigation', async () => {
  const { page } = await visit('#/train', { context: { viewport: PHONE } });
  await page.evaluate(() => document.documentElement.style.setProperty('font-size', '200%'));
  await comesInSight(link(page.getByRole('navigation'), 'Tables'));
});

test('a mate is not called a mate in 0, and a number that is out of range stops at its field', async () => {
  const { page, server } = await visit('#/endings/KBvKN?metric=dtm');
  await shows(region(page, 'Longest positions'), 'Checkmate');
  expect(await region(page, 'Longest positions').textContent()).not.toContain('Mate in 0');

  await page.goto(`${server.url}#/compose/search`);
  await page.getByLabel('At least').fill('99999999999');
  await button(page, 'Find positions').click();
  expect(await page.locator('input:invalid').inputValue()).toBe('99999999999');
  expect(page.url()).not.toContain('99999999999');
});
