import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { button, headline, link, region, shows, typeMove, useChromium, visit } from './visit.ts';

useChromium();

async function play(page: Page, ...moves: string[]) {
  for (const move of moves) {
    await shows(page.locator('[part=feedback]'), 'Your move');
    await typeMove(page, move);
    await shows(page.locator('[part=line]'), move);
  }
}

test('a lesson solved cleanly is remembered', async () => {
  const { page } = await visit('#/train');
  await link(page, 'The rook’s last steps').click();
  await shows(headline(page), 'White to play and win');
  await play(page, 'Rf1', 'Rf8#');
  await shows(region(page, 'The idea'), 'Solved');
  await link(page, 'All positions').click();
  await page.reload();
  await shows(region(page, 'The course'), /^The course1 of \d+/);
  await shows(link(page, 'The rook’s last steps'), 'Solved');
  expect(await region(page, 'To repeat').count()).toBe(0);
});

test('a failed lesson comes back', async () => {
  const { page } = await visit('#/train/take-the-opposition');
  await play(page, 'e4');
  await shows(page.locator('[part=feedback]'), 'gives the win away');
  await shows(region(page, 'The idea'), 'will come back');
  await link(page, 'All positions').click();
  await page.reload();
  await link(region(page, 'To repeat'), 'Take the opposition').click();
  await shows(headline(page), 'White to play and win');
});

test('a damaged entry costs no other progress or list', async () => {
  const fen = '4k3/8/3K4/8/8/8/8/7R w - - 0 1';
  const stored = {
    progress: { damaged: { title: 7 }, [fen]: { title: 'Kept exercise', fen, solved: false, streak: 0, due: 1 } },
    lists: [null, { name: 'Kept list', positions: [{ title: 'Mate', fen }] }],
  };
  const prepare = (page: Page) =>
    page.addInitScript((stored) => {
      for (const [key, value] of Object.entries(stored)) {
        localStorage.setItem(`endgame-tablebase/v1/${key}`, JSON.stringify(value));
      }
    }, stored);
  const { page } = await visit('#/train', { prepare });
  await shows(region(page, 'To repeat'), 'Kept exercise');
  await shows(region(page, 'Your lists'), 'Kept list');
});

test('drills give position after position, the same for the same link', async () => {
  const { page } = await visit('#/train/drill?ending=KPvK&goal=win&level=hard&seed=1');
  const fen = () => page.locator('endgame-board').getAttribute('fen');
  await shows(headline(page), 'White to play and win');
  const first = await fen();
  await link(page, 'Next position').click();
  await expect.poll(fen).not.toBe(first);
  await page.goBack();
  await expect.poll(fen).toBe(first);

  await page.getByLabel('Goal').selectOption('draw');
  await button(page, 'Draw a position').click();
  await shows(headline(page), 'Black to play and draw');
  await link(page, 'See the analysis').click();
  await shows(headline(page), /^Draw/);
  expect(await page.locator('[part~=move-draw]').count()).toBe(1);
});

test('a coach’s FENs become a link that a pupil can play', async () => {
  const { page } = await visit('#/train/new-list');
  const name = '<img src=x> & "Tuesday" #1';
  await page.getByLabel('Name of the list').fill(name);
  await page.getByLabel('One FEN on each line').fill('4k3/8/3K4/8/8/8/8/7R w\n\nnonsense\n8/4k3/4P3/3K4/8/8/8/8_b');
  await button(page, 'Make the list').click();
  await shows(region(page, 'Some positions cannot be used'), 'Line 3:');
  await button(page, 'Go on with 2 positions').click();
  const shared = await page.getByLabel('Link to share').inputValue();

  const pupil = (await visit(new URL(shared).hash)).page;
  await shows(pupil.getByRole('heading', { level: 1 }), name);
  await link(pupil, 'Start').click();
  await play(pupil, 'Rf1', 'Rf8#');
  await link(pupil, 'Next position').click();
  await shows(headline(pupil), 'Black to play and draw');

  await link(page.getByRole('navigation'), 'Train').click();
  await shows(region(page, 'Your lists'), `${name} (2 positions)`);
});

test('a coach’s PGN gives one position for each game, under its title', async () => {
  const { page } = await visit('#/train/new-list');
  const game = (title: string, fen: string) => `[Event "${title}"]\n[FEN "${fen} - - 0 1"]\n\n*\n\n`;
  const pgn = game('<b>Mate</b>', '4k3/8/3K4/8/8/8/8/7R w') + game('Hold', '8/4k3/4P3/3K4/8/8/8/8 b');
  await page.getByLabel('One FEN on each line').fill(pgn);
  await button(page, 'Make the list').click();
  await shows(page.locator('.tiles'), /<b>Mate<\/b>.*White to move.*Hold.*Black to move/);
});
