import iconv from 'iconv-lite';
import type { Locator, Page } from 'playwright-core';
import { expect, test } from 'vitest';
import {
  button,
  centreOf,
  headline,
  link,
  region,
  shows,
  showsOnceSolved,
  typeMove,
  upload,
  useChromium,
  visit,
} from './visit.ts';

useChromium();

const waitForTurn = (page: Page) => showsOnceSolved(page.locator('[part=feedback]'), 'Your move');

async function play(page: Page, ...moves: string[]) {
  for (const move of moves) {
    await waitForTurn(page);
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

test('a mistake is recorded at once, with no table stored', async () => {
  const { page } = await visit('#/train/take-the-opposition');
  await waitForTurn(page);
  // The page is left in the very event that says that the move is counted, before any refutation.
  await page.evaluate(() => addEventListener('endgame-score', () => (location.hash = '#/train')));
  await typeMove(page, 'e4');
  await shows(region(page, 'To repeat'), 'Take the opposition');
});

test('a mistake that the lesson knows is recorded before the solver has judged it', async () => {
  const { page } = await visit('#/train/spare-tempo');
  await waitForTurn(page);
  await page.evaluate(() => addEventListener('endgame-position', () => (location.hash = '#/train')));
  await typeMove(page, 'h3');
  await shows(region(page, 'To repeat'), 'A spare tempo');
});

test('a hint counts after the exercise is restarted or reloaded, and so does a look at the analysis', async () => {
  const { page } = await visit('#/train/rook-on-the-edge');
  await play(page, 'Rf1');
  await button(page, 'Hint').click();
  await shows(region(page, 'The idea'), 'will come back');
  await button(page, 'Start again').click();
  await page.reload();
  await play(page, 'Rf1', 'Rf8#');
  await shows(region(page, 'The idea'), 'Done, but after a mistake or a hint');
  await link(page, 'All positions').click();
  await shows(region(page, 'The course'), /^The course0 of/);

  await link(region(page, 'To repeat'), 'The rook’s last steps').click();
  await play(page, 'Rf1', 'Rf8#');
  await shows(region(page, 'The idea'), 'Solved');
  await link(page, 'See the analysis').click();
  await page.goBack();
  await link(page, 'Next position').click();
  await link(page, 'See the analysis').click();
  await link(page.getByRole('navigation'), 'Train').click();
  await shows(region(page, 'To repeat'), /week\.King and rook$/);
});

test('a lesson of seven men follows its line, and goes on at the same move after a reload and after Back', {
  timeout: 600_000,
}, async () => {
  const { page } = await visit('#/train/breakthrough-majority');
  const line = page.locator('[part=line]');
  await play(page, 'g5');
  await showsOnceSolved(line, 'hxg5');
  await page.reload();
  await showsOnceSolved(line, 'hxg5');
  await play(page, 'f6');
  await showsOnceSolved(line, 'gxf6');
  await link(page, 'All positions').click();
  await page.goBack();
  await showsOnceSolved(line, 'gxf6');
  await play(page, 'h6', 'h7', 'h8=Q');
  await showsOnceSolved(region(page, 'The idea'), 'Solved');
});

test('a drill to draw ends after ten moves, and one to win ends at promotion unless it is played to mate', async () => {
  const { page, server } = await visit('#/train/drill?ending=KPvK&goal=draw&only=1&seed=2');
  const board = page.locator('endgame-board');
  await shows(board.locator('.detail'), 'Moves to go: 10');
  await board.evaluate(async (element: HTMLElementTagNameMap['endgame-board']) => {
    element.addEventListener('endgame-answer', ({ detail }) => void element.play(detail.answer.moves[0]?.uci ?? ''));
    element.restart();
  });
  await shows(region(page, 'Your task'), 'Solved');
  expect(await board.evaluate((element: HTMLElementTagNameMap['endgame-board']) => element.ply)).toBeLessThan(20);

  await page.goto(`${server.url}#/train/drill?seed=1`);
  await expect.poll(() => board.getAttribute('task')).toBe('promote');
  await page.getByLabel('Play on to mate').check();
  await button(page, 'Draw a position').click();
  await expect.poll(() => board.getAttribute('task')).toBe('mate');
});

test('on a phone, every new position has its board and its task in view, and is played by touch', async () => {
  const context = { viewport: { width: 375, height: 667 }, hasTouch: true, isMobile: true };
  const { page } = await visit('#/train/drill?ending=KRvK&seed=1', { context });
  async function expectOnScreen(part: Locator) {
    const { y = -1, height = 0 } = (await part.boundingBox()) ?? {};
    expect([y >= 0, y + height <= context.viewport.height], `${part} at ${y}`).toEqual([true, true]);
  }
  async function expectInView(task: string) {
    await shows(headline(page), task);
    for (const part of [page.locator('cg-board'), headline(page), page.locator('endgame-board .detail')]) {
      await expectOnScreen(part);
    }
  }
  await expectInView('White to play and win');
  await page.getByLabel('Goal').selectOption('draw');
  await button(page, 'Draw a position').tap();
  await expectInView('Black to play and draw');
  await link(page, 'Next position').tap();
  await expectInView('Black to play and draw');

  await link(page, 'Back to training').tap();
  await link(page, 'The rook’s last steps').tap();
  await expectInView('White to play and win');
  await shows(page.locator('[part=feedback]'), 'Your move');
  for (const square of ['h1', 'f1']) await page.touchscreen.tap(...(await centreOf(page, square)));
  await shows(page.locator('[part=line]'), 'Rf1');
  await waitForTurn(page);
  for (const square of ['f1', 'f8']) await page.touchscreen.tap(...(await centreOf(page, square)));
  await shows(region(page, 'The idea'), 'Solved');
  for (const part of [page.locator('.idea-above'), link(page, 'Next position')]) await expectOnScreen(part);
});

test('a lesson is played and left by keyboard alone', async () => {
  const { page } = await visit('#/train/rook-on-the-edge');
  async function tabTo(target: Locator) {
    for (let presses = 0; presses < 30; presses++) {
      await page.keyboard.press('Tab');
      if (await target.evaluate((element) => element.matches(':focus'))) return;
    }
    throw new Error(`The Tab key does not reach ${target}.`);
  }
  await waitForTurn(page);
  await tabTo(page.getByLabel('Type a move'));
  for (const move of ['Rf1', 'Rf8#']) {
    await waitForTurn(page);
    await page.keyboard.type(`${move}\n`);
    await shows(page.locator('[part=line]'), move);
  }
  await shows(region(page, 'The idea'), 'Solved');
  await tabTo(link(page, 'Next position'));
  await page.keyboard.press('Enter');
  await shows(page.locator('main:focus h1'), 'King and rook');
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
  await button(page, 'Remove Kept list').click();
  await button(page, 'Undo').click();
  await page.getByRole('link', { name: 'Kept list' }).waitFor();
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
  expect(await pupil.locator('endgame-board').getAttribute('task')).toBe('hold 10');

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

test.each(['windows-1251', 'utf-16le'])('a coach’s file in %s keeps its titles', async (encoding) => {
  const { page } = await visit('#/train/new-list');
  const pgn = '[Event "Мат ладьёй"]\n[FEN "4k3/8/3K4/8/8/8/8/7R w - - 0 1"]\n\n*\n';
  await upload(page.getByLabel('Choose a file'), 'list.pgn', iconv.encode(pgn, encoding, { addBOM: true }));
  await shows(page.locator('.tiles'), /Мат ладьёй.*White to move/);
});

test('the author of a list hears of lost positions, and gives the pupil the other side or leaves them out', async () => {
  const { page } = await visit('#/train/new-list');
  const text = page.getByLabel('One FEN on each line');
  const fens = [
    '4k3/8/3K4/8/8/8/8/7R w',
    '8/8/8/8/8/2K5/7R/k7 b',
    '8/7p/8/3Kp3/4Pk2/8/7P/8 w',
    'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w',
  ];
  await text.fill(fens.join('\n'));
  await button(page, 'Make the list').click();
  const lost = region(page, 'Some positions are lost for the pupil');
  await shows(
    lost,
    /Line 2: Black is to move and loses. White would start after Kb1.Line 3: White is to move and loses/,
  );
  await shows(region(page, 'Some positions cannot be used'), /Line 4: No table holds/);
  await link(lost, 'Line 2').click();
  await shows(headline(page), 'White mates');
  await page.goBack();
  await button(page, 'Go on with 3 positions').click();
  await shows(page.locator('.tiles'), /^Position 1White to movePosition 2White to movePosition 3Black to move$/);
  await link(page, 'Position 2').click();
  await shows(headline(page), 'White to play and win');

  await page.goBack();
  await page.goBack();
  await page.getByLabel('What to do with them').selectOption('drop');
  await button(page, 'Go on with 1 position').waitFor();
  await text.fill(fens[0] ?? '');
  await lost.waitFor({ state: 'detached' });
});
