import { expect, test } from 'vitest';
import {
  button,
  clickSquare,
  exploring,
  headline,
  host,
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

const OPPOSITION = '8/8/4k3/8/3K4/8/4P3/8 w - - 0 1';
const AFTER_KE4 = '8/8/4k3/8/4K3/8/4P3/8 b - - 1 1';
const MATE_IN_TWO = '4k3/8/3K4/8/8/8/8/7R w - - 0 1';

test('the position lives in the address, and keys and the back button move through it', async () => {
  const { page } = await visit();
  await shows(headline(page), /White mates in \d+/);
  await page.keyboard.press('Space');
  await showsFen(page, AFTER_KE4);
  expect(new URL(page.url()).hash).toBe(`${exploring(AFTER_KE4)}&from=${OPPOSITION.replaceAll(' ', '_')}&line=d4e4`);
  await page.keyboard.press('ArrowLeft');
  await showsFen(page, OPPOSITION);
  await page.keyboard.press('ArrowRight');
  await showsFen(page, AFTER_KE4);

  await page.goBack();
  await showsFen(page, OPPOSITION);
  await typeMove(page, 'e4');
  await shows(headline(page), 'Draw');
  await page.reload();
  await shows(headline(page), 'Draw');
});

test('an untidy FEN takes one step of history, and a bad one says why', async () => {
  const { page } = await visit(exploring(OPPOSITION));
  await shows(headline(page), 'White mates');
  await pasteFen(page, ' "https://lichess.org/analysis/4k3/8/3K4/8/8/8/8/7R_w" ');
  await showsFen(page, MATE_IN_TWO);
  await shows(headline(page), 'White mates in 2');
  await page.goBack();
  await showsFen(page, OPPOSITION);

  await pasteFen(page, '8/8/8/8/8/8/8/K7 w');
  await shows(page.getByRole('alert'), /king/i);
  await pasteFen(page, MATE_IN_TWO);
  await shows(headline(page), 'White mates in 2');
});

test('the rule and the metric change the answer', async () => {
  const { page } = await visit(exploring('8/8/8/4k3/8/8/8/R3K3 w - - 90 60'));
  await shows(headline(page), '50-move rule');
  await page.getByLabel('50-move rule', { exact: true }).uncheck();
  await shows(headline(page), 'White mates in 14');
  await page.getByLabel('Distance').selectOption('dtc');
  await shows(page.locator('[part=verdict]'), 'DTC 27');
});

test('castling rights count', async () => {
  const { page } = await visit();
  await link(page, 'Castling with check').click();
  await shows(page.locator('[part~=move-win]'), /^O-O-O\+[^\n]*$/);
  await pasteFen(page, '8/3k4/8/8/8/8/1r6/R3K3 w - - 0 1');
  await shows(headline(page), 'Draw');
});

test('with one man too many, a capture into the tables has its value', async () => {
  const { page } = await visit(exploring('8/4k3/8/8/8/1n6/1Q6/KQQ5 w'));
  await shows(page.locator('[part~=move-win]'), 'xb3');
  await shows(page.locator('[part~=move-unknown]'), 'Ka2');
});

test('the heat map shows key squares by sign as well as by colour', async () => {
  const { page } = await visit(exploring('4k3/8/8/8/8/4K3/4P3/8 b - - 0 1'));
  await shows(headline(page), 'White mates');
  await button(page, 'Heat map').click();
  await button(page, 'white king on e3').click();
  const label = (square: string) => page.locator('[part~=label]', { hasText: square });
  for (const key of ['d4', 'e4', 'f4']) await shows(label(key), /−\d+$/);
  await shows(label('a1'), /=$/);
  await shows(region(page, 'Heat map'), 'Results are for Black');

  await clickSquare(page, 'e2');
  await shows(label('e3').or(label('e6')), /^e6/);
  expect(await label('e1').count()).toBe(0);
});

test('the best line comes as PGN, and the snippet works on another origin', async () => {
  const { page } = await visit(exploring(MATE_IN_TWO), { server: { cors: true } });
  await button(page, 'Share').click();
  const pgn = await page.getByLabel('Best line as PGN').inputValue();
  expect(pgn).toContain(`[FEN "${MATE_IN_TWO}"]`);
  expect(pgn).toMatch(/1\. Rf1 Kd8 2\. Rf8# 1-0/);

  const snippet = await page.getByLabel('Embed this position').inputValue();
  const coach = await host({ pages: { 'index.html': `<!doctype html>${snippet}` } });
  await page.goto(coach.url);
  await shows(headline(page), 'White mates in 2');
});

test('Share writes an exercise with its lesson, which works in the preview and on another page', async () => {
  const { page } = await visit(exploring(MATE_IN_TWO), { server: { cors: true } });
  const comment = '"Cut" <b>it</b> & off';
  await button(page, 'Share').click();
  await page.getByLabel('Show as').selectOption('practice');
  await page.getByLabel('Task').selectOption('mate-in');
  await page.getByLabel('Number of moves').fill('1');
  await shows(region(page, 'Preview').locator('[part=error]'), 'the quickest mate is in 2');
  await page.getByLabel('Number of moves').fill('2');
  await page.getByLabel('Arrows').fill('Gh1f1');
  await page.getByText('Moves and comments').click();
  await page.getByLabel('Lesson as PGN').fill(`{ ${comment} } 1. Rf1 Kd8`);
  await page.getByText('Language and appearance').click();
  await page.getByLabel('Language', { exact: true }).selectOption('de');
  await page.getByLabel('Dark squares').fill('#336699');
  await region(page, 'Preview').scrollIntoViewIfNeeded();
  await shows(region(page, 'Preview').locator('[part=comment]'), comment);

  const snippet = await page.getByLabel('Embed this position').inputValue();
  await page.goto((await host({ pages: { 'index.html': `<!doctype html>${snippet}` } })).url);
  await shows(page.locator('[part=verdict]'), 'Weiß zieht und gewinntMatt in 2');
  await shows(page.locator('[part=comment]'), comment);
  await page.getByRole('img', { name: 'Pfeil von h1 nach f1' }).waitFor();
  const squares = await page.locator('cg-board').evaluate((board) => getComputedStyle(board).backgroundImage);
  expect(squares).toContain('rgb(51, 102, 153)');
});

test('assumptions are set in Explore, live in the address and follow the men', async () => {
  const { page } = await visit(exploring('8/8/2k5/p1p1p3/P1P1P3/2K5/8/8 w - - 0 1'));
  await shows(headline(page), /^Draw$/);
  await page.getByText('Add an assumption').click();
  await page.getByLabel('Assume that it').selectOption('confine');
  await page.getByLabel('Man', { exact: true }).selectOption('c6');
  await page.getByLabel('Squares').fill('b9');
  await button(page, 'Assume').click();
  await shows(region(page, 'Assumptions').getByRole('alert'), 'Give squares');
  await page.getByLabel('Squares').fill('a6-b6');
  await button(page, 'Assume').click();
  await shows(headline(page), 'White wins, under the assumptions');

  for (const move of ['Kd3', 'Kb6']) await typeMove(page, move);
  await shows(region(page, 'Assumptions'), 'Black king on b6 stays on c6 a6 b6');
  await page.reload();
  await shows(headline(page), 'White wins, under the assumptions');
  await page.getByRole('button', { name: /^Remove/ }).click();
  await expect.poll(() => page.url()).not.toContain('assume');
  await shows(headline(page), /^(Draw|White wins|White mates in .*)$/);
});

test('an ending’s page gives its shares, and its longest position is one click from the board', async () => {
  const { page } = await visit('#/endings');
  const endings = page.locator('.endings a');
  await expect.poll(() => endings.count()).toBe(145);
  await page.getByLabel('Find an ending').fill('kpk');
  await link(page, /^KPvK\b/).click();
  await shows(region(page, 'White to move'), /White wins62,48076\.5%Draw19,18423\.5%/);

  await page.goto(page.url().replace('KPvK', 'krk'));
  await page.getByLabel('Distance', { exact: true }).selectOption('dtm');
  await region(page, 'White to move').getByRole('img', { name: 'up to 31 half-moves' }).waitFor();
  await link(page, /Mate in 16.*White to move/).click();
  await shows(headline(page), 'White mates in 16');
});
