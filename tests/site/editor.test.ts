import { expect, test } from 'vitest';
import {
  button,
  centreOf,
  clickSquare,
  exploring,
  fenField,
  headline,
  link,
  pasteFen,
  shows,
  showsFen,
  useChromium,
  visit,
} from './visit.ts';

useChromium();

const OPPOSITION = '8/8/4k3/8/3K4/8/4P3/8 w - - 0 1';

test('the editor places, drags and transforms men, and says why a position is illegal', async () => {
  const { page } = await visit();
  await link(page, 'Set up a position').click();
  const status = page.getByRole('status');
  await button(page, 'Clear').click();
  await shows(status, /king/i);
  expect(await button(page, 'Analyse').isDisabled()).toBe(true);

  for (const [man, square] of Object.entries({ 'white king': 'e1', 'black king': 'h8' })) {
    await button(page, man).click();
    await clickSquare(page, square);
  }
  await button(page, 'Move').click();
  await button(page, 'white rook').hover();
  await page.mouse.down();
  await page.mouse.move(...(await centreOf(page, 'h1')), { steps: 5 });
  await page.mouse.up();
  await showsFen(page, '7k/8/8/8/8/8/8/4K2R w - - 0 1');
  await shows(status, /check/i);

  await page.getByLabel('Side to move').selectOption('b');
  await page.getByLabel('White O-O', { exact: true }).check();
  await page.getByLabel('Clock').fill('7');
  await showsFen(page, '7k/8/8/8/8/8/8/4K2R b K - 7 1');
  await shows(status, 'Rook against king.');
  await button(page, 'Swap colours').click();
  await showsFen(page, '4k2r/8/8/8/8/8/8/7K w k - 7 1');
  await button(page, 'Mirror').click();
  await showsFen(page, 'r2k4/8/8/8/8/8/8/K7 w - - 7 1');

  await pasteFen(page, '8/8/8/3pP3/8/8/8/K6k w');
  await showsFen(page, '8/8/8/3pP3/8/8/8/K6k w - - 0 1');
  await page.getByLabel('En passant').selectOption('d');
  await button(page, 'Analyse').click();
  await shows(page.locator('[part=moves]'), 'exd6');
  expect(await fenField(page).inputValue()).toContain(' d6 ');
});

test('on a phone, a spare man is picked and put down by tapping', async () => {
  const context = { hasTouch: true, viewport: { width: 390, height: 860 } };
  const { page } = await visit(`${exploring(OPPOSITION)}&edit=1`, { context });
  await button(page, 'black rook').tap();
  await page.touchscreen.tap(...(await centreOf(page, 'a8')));
  await showsFen(page, 'r7/8/4k3/8/3K4/8/4P3/8 w - - 0 1');
});

test('the results follow each change, and shifting finds where a rule stops holding', async () => {
  const { page } = await visit(`${exploring('1k6/8/1K6/1P6/8/8/8/8 b')}&edit=1`);
  await shows(headline(page), 'White mates');
  await button(page, 'Shift left').click();
  await showsFen(page, 'k7/8/K7/P7/8/8/8/8 b - - 0 1');
  await shows(headline(page), 'Draw');
  const blocked = page.locator('.transforms [aria-disabled=true]');
  expect(await blocked.allTextContents()).toEqual(['←', '↑']);
  await page.locator('[part~=move]').click();
  await showsFen(page, '1k6/8/K7/P7/8/8/8/8 w - - 1 2');

  // The keyboard picks the pawn up from a5, and puts it on b5.
  await button(page, 'a5, white pawn').focus();
  for (const key of ['Enter', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await showsFen(page, '1k6/8/K7/1P6/8/8/8/8 w - - 1 2');
  await shows(headline(page), 'White mates');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('Delete');
  await shows(page.getByRole('status'), 'White has no king');
  expect(await headline(page).count()).toBe(0);
});
