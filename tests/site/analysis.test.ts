// Explore as an analysis board: its tree of moves, its address, and what it shares.
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { followMan } from '../../www/src/explore/follow-man.ts';
import { reference } from '../support/paths.ts';
import {
  button,
  downloaded,
  exploring,
  fenField,
  headline,
  link,
  pasteFen,
  region,
  shows,
  showsFen,
  typeMove,
  useChromium,
  visit,
} from './visit.ts';

useChromium();

const RACE = '8/8/8/8/8/8/P1k5/K7 w - - 0 1';
const ROOK = '4k3/8/3K4/8/8/8/8/7R w - - 0 1';

const tree = (page: Page) => page.locator('[part=line]');
const current = (page: Page) => tree(page).locator('[aria-current=true]');

async function play(page: Page, ...moves: string[]) {
  for (const move of moves) {
    await typeMove(page, move);
    await shows(current(page), move);
  }
}

test('variations outlast a reload, another page and Back, and come as PGN', async () => {
  const { page } = await visit(exploring(RACE));
  await shows(page.locator('[part~=move]').first(), /^a4!Mate in \d+Resets the clock$/);
  await shows(page.locator('[part=verdict]'), /White mates in \d+White to move · DTZ 1$/);
  await play(page, 'a4', 'Kb3', 'a5');
  await button(page, 'Back').click();
  await page.reload();
  await shows(tree(page), /^1.a4Kb32.a5$/);
  await shows(current(page), 'Kb3');

  await button(page, 'Back').click();
  await play(page, 'Kc3');
  await link(page.getByRole('navigation'), 'Tables').click();
  await page.goBack();
  await shows(tree(page), /^1.a4Kb31…Kc32.a5$/);
  await shows(current(page), 'Kc3');
  await button(page, 'Make main line').click();
  await shows(tree(page), /^1.a4Kc31…Kb32.a5$/);
  const { buffer } = await downloaded(page, button(page, 'Download PGN'));
  expect(`${buffer}`).toContain(`[FEN "${RACE}"]\n\n1. a4 Kc3 ( 1... Kb3 2. a5 ) *`);

  await button(page, 'Delete from here').click();
  await shows(tree(page), /^1.a4Kb32.a5$/);
  await page.goBack();
  await shows(tree(page), /^1.a4Kc31…Kb32.a5$/);
});

test('a pasted PGN opens as a tree, and keeps its tags and comments', async () => {
  const { page } = await visit();
  const movetext = '{ Count & <b>run</b> [%cal Ga2a4] } 1. a4 $1 ( { Or } 1. a3 { too slow } ) 1... Kb3 1-0';
  await pasteFen(page, `[White "Réti, \\"R\\""]\n[Result "1-0"]\n[FEN "${RACE}"]\n\n${movetext}\n\n1. e4 e5 2. Ke3 *`);
  await showsFen(page, RACE);
  await shows(tree(page), 'Count & <b>run</b>1.a4!Or1.a3too slow1…Kb3');
  const opened = page.url();
  await page.getByLabel('Game', { exact: true }).selectOption('1');
  await shows(page.locator('main > [role=alert]'), '2. Ke3 is not a legal move');
  await shows(current(page), 'e5');

  await page.goto(opened);
  await page.reload();
  const { buffer } = await downloaded(page, button(page, 'Download PGN'));
  for (const text of ['[White "Réti, \\"R\\""]', movetext]) expect(`${buffer}`).toContain(text);

  // These moves cannot start a game, so they are played from the position on the board.
  await pasteFen(page, '1. a3 Kc3');
  await shows(tree(page), /^1.a3Kc3$/);
});

test('a second pasted FEN replaces the first, and a part of one is only an edit', async () => {
  const { page } = await visit();
  const paste = async (text: string) => {
    await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await page.keyboard.press('ControlOrMeta+v');
  };
  await pasteFen(page, RACE);
  await showsFen(page, RACE);
  await page.keyboard.press('End');
  await paste(ROOK);
  await shows(headline(page), /^White mates in 2$/);
  await page.keyboard.press('End');
  await paste('2');
  expect(await fenField(page).inputValue()).toBe(`${ROOK}2`);
});

test('a shared link gives a newcomer the same screen, and the heat map follows its man', async () => {
  const { page } = await visit(exploring(ROOK));
  await button(page, 'Heat map').click();
  await button(page, 'white rook on h1').click();
  await page.getByLabel('50-move rule', { exact: true }).uncheck();
  await page.getByLabel('Distance').selectOption('dtz');
  await play(page, 'Rh7', 'Kf8');
  const chosen = (on: Page) => region(on, 'Heat map').locator('[aria-pressed=true]');
  await shows(chosen(page), 'h7');
  await button(page, 'Share').click();
  const { hash } = new URL(await page.getByLabel('Link', { exact: true }).inputValue());

  const { page: other } = await visit(hash);
  await shows(region(other, 'Heat map'), 'half-moves of DTZ');
  await shows(chosen(other), 'h7');
  await shows(tree(other), '1.Rh7Kf8');
  expect(await other.getByLabel('50-move rule', { exact: true }).isChecked()).toBe(false);
  expect(await other.evaluate(() => localStorage.getItem('endgame-tablebase/v1/metric'))).toBe(null);
  await button(other, 'Go to the start').click();
  await shows(chosen(other), 'h1');
});

test('a man is followed through castling, promotion and into another variation', () => {
  const start = '4k3/1P6/8/8/8/8/8/R3K2R';
  const [castled, promoted] = ['4k3/1P6/8/8/8/8/8/R4RK1', '1Q2k3/8/8/8/8/8/8/R3K2R'];
  expect(['h1', 'e1', 'a1'].map((man) => followMan(man, [start], [start, castled]))).toEqual(['f1', 'g1', 'a1']);
  expect(followMan('b8', [start, promoted], [start, castled])).toBe('b7');
  const pawn = '8/8/8/8/8/8/Pk6/7K';
  expect(followMan('a2', [pawn], [pawn, '8/8/8/8/8/8/k7/7K'])).toBe(undefined);
});

test.each([
  ['the tables', '4k3/8/8/4K3/4P3/8/8/8 b', /keeps the draw.*\} 1\.\.\. Ke7 2\. /],
  ['the solver', '8/8/8/1p1k4/1P3p2/3K1P2/8/8 w', /keeps the draw.*\} 1\. Kc3 /],
  ['bare men', '4k3/8/8/4K3/4N3/8/8/8 b', /Neither side can mate/],
])('Share explains a draw by %s', async (_, fen, line) => {
  const { page } = await visit(exploring(fen));
  await shows(headline(page), 'Draw');
  await button(page, 'Share').click();
  expect(await page.getByLabel('Best line as PGN', { exact: true }).inputValue()).toMatch(line);
});

test('DTM50 is shown at once where it is DTM, and is otherwise found with its line', async () => {
  const { page, server } = await visit(exploring(ROOK));
  const card = region(page, 'Analysis');
  await shows(card, 'Within the rule too, White mates in 2 (DTM50).');

  // The mate in two takes three plies, and the clock leaves two. So White has to take the rook first.
  await page.goto(server.url + exploring('1k6/8/1K6/8/8/8/2Q5/3r4 w - - 98 90'));
  await button(card, 'Find DTM50').click();
  await shows(card, 'Within the rule, White mates in 3 (DTM50), starting with Qxd1.');
  await button(card, 'Put its line on the board').click();
  await shows(tree(page), /^90.Qxd1.*92.Q\w+#$/);
  await shows(card, 'Within the rule too, White mates in 2 (DTM50).');
  await page.getByLabel('50-move rule', { exact: true }).uncheck();
  await expect.poll(() => card.textContent()).not.toContain('DTM50');
});

test('a DTZ that Syzygy files may have rounded is shown as rounded', async ({ skip }) => {
  if (!reference) return skip('TABLEBASE_REFERENCE is not set');
  const { page, server } = await visit('#/tables');
  const files = ['KRvK.rtbw', 'KRvK.rtbz'].map((name) => join(reference, 'syzygy', name));
  await page.getByLabel('Add Syzygy files').setInputFiles(files);
  await shows(region(page, 'Syzygy files'), '2 files in use');
  await page.goto(`${server.url}${exploring('8/8/8/4k3/8/8/8/R3K3 w')}&metric=dtz&heat=a1`);
  await shows(page.locator('[part=verdict]'), /DTZ ≈2[67]:.*may round/);
  await shows(page.locator('[part~=move]').first(), 'DTZ ≈');
  await shows(region(page, 'Heat map'), 'may have rounded');
});
