import { openTablebase } from 'endgame-tablebase';
import { beforeAll, expect, test } from 'vitest';
import { endingNamed, endingSearch } from '../../www/src/endings/search.ts';
import { sharedTables } from '../support/tables.ts';
import { button, link, region, shows, useChromium, visit } from './visit.ts';

useChromium();

let all: string[];
beforeAll(async () => {
  const tablebase = await openTablebase({ dir: await sharedTables([]) });
  all = await tablebase.endings('5').finally(() => tablebase.close());
});

const found = (typed: string) => all.filter(endingSearch(typed)).sort().join(' ');

test.each([
  ['KRPvKR', ['KRvKRP', 'krpkr', 'KRP KR', 'RP-R', 'R+P vs. R', 'RPvR', '♜♟ – ♖', 'Lucena position', 'Vančura']],
  ['KRPvKR', ['rook and pawn versus rook', 'King, rook & a pawn against king and rook', 'rook v pawn + rook']],
  ['KRvKP', ['rook vs pawn', 'pawn against rook', 'KP:KR', 'rook vs paw', 'R v 1P']],
  ['KPvK', ['K+P v K', 'KPK', 'KvKP', 'king and pawn vs lone king']],
  ['KNNvKP', ['two knights vs pawn', '2N v P', 'K+2N vs K+P', 'Troitsky line']],
  ['KBBvKN', ['bishop pair against knight', 'pair of bishops v knight']],
  ['KRvKB KRvKN', ['rook vs minor piece']],
  ['KPPvKR KRvKP', ['rook against pawns']],
  ['KPPPvK KPPvK KPPvKP KPvK KPvKP', ['pawn endings', 'king and pawn endgame']],
  ['', ['KRPPvKRP', 'rook vs dragon', 'R v P v Q', 'nine queens']],
])('“%s” is found under the names that players give it', (endings, names) => {
  for (const name of names) expect(found(name), name).toBe(endings);
});

test('every ending is found by its name in either order, and a part of a name finds all that have it', () => {
  for (const ending of all) {
    expect([found(ending), found(ending.split('v').reverse().join(' vs '))]).toEqual([ending, ending]);
  }
  const having = (pattern: RegExp) =>
    all
      .filter((ending) => pattern.test(ending))
      .sort()
      .join(' ');
  expect(found('two knights')).toBe(having(/NN/));
  expect(found('KRP')).toBe(having(/R[RBNP]*P/));
  expect(found('queen vs')).toBe(having(/^KQv|vKQ$/));
  expect(found('rook endings')).toBe(having(/^[KPv]*R[KRPv]*$/));
  const variants = ['KRvKR', 'KRvKR-q', 'KRvKR-Kq'];
  expect(variants.filter(endingSearch('rook v rook'))).toEqual(variants);
  expect(variants.filter(endingSearch('KRvKR-q'))).toEqual(['KRvKR-q']);
  expect(found(' ')).toBe(having(/v/));
});

test('a field for one ending leaves to the library what it does not understand', () => {
  const names = ['KRvKR-Kq', 'KPPvKPP-e', 'KXvK', 'rook', 'rook vs minor'];
  expect(names.map(endingNamed)).toEqual(names);
});

test('no link starts on the tables of five men before the visitor has seen their cost', async () => {
  const { page, server } = await visit('#/endings?q=KRPvKR');
  const cost = /This needs the whole of KRPvKR\. \d+ tables? to get: about/;
  await link(page, 'KRPvKR').click();
  await shows(page.locator('main'), cost);
  await link(page, 'All endings').click();
  expect(await page.getByLabel('Find an ending').inputValue()).toBe('KRPvKR');
  for (const path of ['train/drill?seed=1', 'compose/search?find=1', 'compose/zugzwangs?find=1']) {
    await page.goto(`${server.url}#/tables`);
    await shows(region(page, 'Queue'), 'Nothing is being built');
    await page.goto(`${server.url}#/${path}&ending=KRPvKR`);
    await shows(page.locator('main'), cost);
  }
  const study = '[FEN "1K1k4/1P6/8/8/8/8/r6P/2R5 b - - 0 1"] 1... Rxh2 2. Rd1+ 1-0';
  await page.goto(`${server.url}#/compose/study?seconds=2&pgn=${encodeURIComponent(study)}`);
  await shows(page.locator('main'), /Sound|Unsound|Not decided/);
  expect(await link(page, /^Building/).count()).toBe(0);
  await page.goto(`${server.url}#/endings/KRPvKR`);
  await button(page, 'Get the tables').click();
  await page.getByRole('button', { name: /^Cancel/ }).click();
  await button(page, 'Start again').waitFor();
});

test('the search is in the address, and the fields of other pages take the same names', async () => {
  const { page } = await visit('#/endings');
  await page.getByLabel('Find an ending').pressSequentially('K+P v K');
  await shows(page.locator('.endings'), /^KPvKPawn against king$/);
  await link(page, 'KPvK').click();
  await link(page, 'Its zugzwangs').click();
  await shows(region(page, 'Positions found'), /^80 mutual zugzwangs/);
  await page.getByLabel('Ending').fill('king vs rook');
  await button(page, 'Find zugzwangs').click();
  await shows(region(page, 'Positions found'), /^0 mutual zugzwangsKRvK: White has the rook/);

  for (let steps = 0; steps < 3; steps++) await page.goBack();
  await page.reload();
  await shows(page.locator('.endings'), /^KPvKPawn against king$/);
  expect(await page.getByLabel('Find an ending').inputValue()).toBe('K+P v K');
});
