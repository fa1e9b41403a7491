// The visitor's work outlives a visit to another page and a reload.
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import {
  button,
  downloaded,
  exploring,
  headline,
  link,
  pasteFen,
  region,
  shows,
  showsFen,
  showsOnceSolved,
  typeMove,
  upload,
  useChromium,
  visit,
} from './visit.ts';

useChromium();

const RACE = '8/8/8/8/8/8/P1k5/K7 w - - 0 1';
const open = (page: Page, name: string) => link(page.getByRole('navigation'), name).click();
const game = (white: string, moves: string) => `[White "${white}"] [FEN "8/8/4k3/8/3K4/8/4P3/8 w"] ${moves} *\n\n`;

/** Keeps the module that builds and proves from loading, until it is released. */
function heldSolver() {
  let release = () => {};
  const released = new Promise<false>((resolve) => (release = () => resolve(false)));
  return { fault: async ({ url }) => /threaded.*wasm$/.test(url) && released, release };
}

test('a lesson that is being written outlives Escape, a paste and a reload, and may be a caption or a comment', async () => {
  const { page } = await visit(exploring(RACE));
  const share = async () => {
    await button(page, 'Share').click();
    await page.getByText('Moves and comments').click();
  };
  const [lesson, preview] = [page.getByLabel('Lesson as PGN'), region(page, 'Preview')];
  await share();
  await lesson.fill('{Step aside.}');
  await preview.scrollIntoViewIfNeeded();
  await shows(preview.locator('[part=comment]'), 'Step aside.');
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    clipboardData.setData('text', '4k3/8/8/8/8/8/8/4K2R w');
    document.querySelector('dialog h2')?.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true }));
  });
  expect(await lesson.inputValue()).toBe('{Step aside.}');
  await page.keyboard.press('Escape');
  await page.reload();
  await showsFen(page, RACE);
  await share();
  expect(await lesson.inputValue()).toBe('{Step aside.}');

  await lesson.fill('Run to a8 <b>.');
  await page.getByLabel('Caption').fill('Count.');
  await shows(preview.locator('endgame-board > p'), 'Count. Run to a8 <b>.');
  expect(await page.getByLabel('Embed this position').inputValue()).toContain('><p>Count. Run to a8 &lt;b>.</p></');
  await preview.scrollIntoViewIfNeeded();
  await shows(preview.locator('[part=headline]'), 'White mates');
});

test('a review goes on behind other pages and a reload, and keeps its filter and its game', async () => {
  const { page } = await visit('#/review');
  const file =
    game('Anna', '1. e4') + game('Bergmann', '1. Ke4 Kd6 2. e3 Ke6 3. Kd4') + game('Carl', '1. Ke4').repeat(3000);
  await upload(page.getByLabel('Choose a file'), 'games.pgn', Buffer.from(file));
  await button(page, 'Get them and review').click();
  await open(page, 'Train');
  await expect.poll(() => page.evaluate(() => sessionStorage.getItem('endgame-tablebase/tab/review'))).toMatch(/^@/);
  await page.reload();
  await open(page, 'Review');
  await shows(page.locator('.heading'), '3,002 of 3,002 games');

  await page.getByLabel('Player').fill('ann');
  await page.getByRole('button', { name: /^2\. Bergmann/ }).click();
  await page.getByRole('link', { name: 'Practise' }).first().click();
  await page.goBack();
  expect(await page.getByLabel('Player').inputValue()).toBe('ann');
  await shows(page.locator('main h2').first(), 'Bergmann');
  await expect
    .poll(() => page.evaluate(() => sessionStorage.getItem('endgame-tablebase/tab/review/finished')))
    .toMatch(/^@/);
  await page.reload();
  await page.locator('.heading').waitFor();
  expect(await page.locator('.heading').textContent()).toContain('3,002 of 3,002 games');
  await shows(page.locator('main h2').first(), 'Bergmann');
});

test('a review that is cancelled says so, and can be started again', async () => {
  const { fault, release } = heldSolver();
  const { page } = await visit('#/review', { server: { fault } });
  await button(page, 'Try an example').click();
  await button(page, 'Get them and review').click();
  await page.getByRole('button', { name: /^Cancel:/ }).click();
  await shows(page.locator('main'), 'Cancelled. Finished tables are kept.');
  release();
  await button(page, 'Start again').click();
  await shows(page.locator('.heading'), '1 of 1 game');
});

test('Explore keeps its moves and its side through a reload elsewhere, and through the editor', async () => {
  const { page } = await visit(exploring(RACE));
  await shows(headline(page), 'White mates');
  await typeMove(page, 'a4');
  await shows(page.locator('[part=line]'), '1.a4');
  await button(page, 'Flip the board').click();
  await button(page, 'Share').click();
  expect(await page.getByLabel('Link', { exact: true }).inputValue()).toContain('flipped=1');
  await button(page, 'Close').click();
  await open(page, 'Tables');
  await page.reload();
  await open(page, 'Explore');
  await shows(page.locator('[part=line]'), '1.a4');
  await page.locator('.orientation-black').waitFor();

  await page.getByRole('link', { name: 'Set up a position' }).click();
  await button(page, 'Mirror').click();
  await pasteFen(page, '1. e4 e5 2. Nf3');
  await showsFen(page, 'rnbqkbnr/pppp1ppp/8/4p3/4P3/5N2/PPPP1PPP/RNBQKB1R b KQkq - 1 2');
  await button(page, 'Undo').click();
  await button(page, 'Undo').click();
  await showsFen(page, '8/8/8/8/P7/8/2k5/K7 b - - 0 1');
  await button(page, 'Analyse').click();
  await shows(page.locator('[part=line]'), '1.a4');
});

test('a proved result is there after a reload, with no solver', async () => {
  const { page, server } = await visit(exploring('8/8/3k4/2b1p3/4P3/3B4/4K3/8 w - - 0 1'));
  const solverLoads = () => server.requests.filter((url) => /threaded.*wasm$/.test(url)).length;
  const showsAll = async () => {
    await showsOnceSolved(page.locator('[part=moves]'), /^Drawing(?!.*Not known)/);
    return [await page.locator('[part=moves]').textContent(), solverLoads()];
  };
  const first = await showsAll();
  await page.reload();
  expect(await showsAll()).toEqual(first);
  await page.evaluate(() => sessionStorage.clear());
  await page.reload();
  expect((await showsAll())[1]).toBeGreaterThan(first[1]);
});

test('progress and lists are saved to a file, and loaded in another browser', async () => {
  const { page } = await visit('#/train/new-list');
  await page.getByLabel('Name of the list').fill('Monday');
  await page.getByLabel('One FEN').fill(`Race: ${RACE}\n8/k1P5/2K5/8/8/8/8/8 w - - bm c8=R; id "No queen";`);
  await button(page, 'Make the list').click();
  await shows(page.locator('.tiles'), /Race.*No queen/);
  await page.getByRole('link', { name: /No queen/ }).click();
  await button(page, 'Hint').click();
  await shows(page.locator('main'), 'This one will come back');
  await page.getByRole('link', { name: 'Finish the list' }).click();
  await open(page, 'Train');
  const { buffer } = await downloaded(page, button(page, 'Save to a file'));
  await page.getByRole('link', { name: 'Make a list' }).click();
  expect(await page.getByLabel('Name of the list').inputValue()).toBe('');

  const other = (await visit('#/train')).page;
  await upload(other.getByLabel('Load from a file'), 'notes.txt', Buffer.from('1. e4'));
  await shows(other.getByRole('alert'), 'notes.txt is not a file of saved training.');
  await upload(other.getByLabel('Load from a file'), 'training.json', Buffer.concat([Buffer.from('\ufeff'), buffer]));
  await shows(other.locator('main'), /Monday \(2 positions\).*To repeat.*No queen.*Loaded 1 exercise and 1 list/);
});

test('what is to be repeated leads on to what else is due, keeps its task, and can be dropped', async () => {
  const { page } = await visit('#/train/drill?ending=KPvK&goal=win&mate=true&seed=1');
  await button(page, 'Hint').click();
  await shows(page.locator('main'), 'This one will come back');
  await page.evaluate(() => location.assign('#/train/square'));
  await shows(page.locator('h1'), 'The square of the pawn');
  await shows(page.locator('[part=feedback]'), 'Your move');
  await button(page, 'Hint').click();
  await shows(page.locator('main'), 'This one will come back');
  await open(page, 'Train');
  await region(page, 'To repeat')
    .getByRole('link', { name: /The square/ })
    .click();
  await page.getByRole('link', { name: 'Next position' }).click();
  await shows(page.locator('[part=verdict]'), 'Give mate');
  await button(page, 'Do not repeat this one').click();
  await open(page, 'Train');
  expect(await region(page, 'To repeat').getByRole('link').count()).toBe(1);
});

test('a move that is made before the goal of a position is known is judged afterwards', async () => {
  const { fault, release } = heldSolver();
  const { page } = await visit('#/train/position?fen=8/k7/3p4/p2P1p2/P2P1P2/8/8/K7_w', { server: { fault } });
  await typeMove(page, 'Kb2');
  await shows(page.locator('[part=line]'), '1.Kb2');
  expect(await page.locator('main').textContent()).not.toContain('to play and');
  release();
  await shows(page.locator('[part=verdict]'), 'Promote');
  await shows(page.locator('[part=feedback]'), 'Kb2 gives the win away.');
});

test('a lost position does not come back, since it cannot be solved', async () => {
  const { page } = await visit('#/train/position?fen=4k3/8/3K4/8/8/8/8/7R_b');
  await shows(page.locator('[part=error]'), /lost|loses/);
  await page.getByRole('link', { name: 'See the analysis', exact: true }).click();
  await open(page, 'Train');
  await region(page, 'The course').waitFor();
  expect(await region(page, 'To repeat').count()).toBe(0);
});
