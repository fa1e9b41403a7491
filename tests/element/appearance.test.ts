import { expect, test } from 'vitest';
import { english } from '../../js/src/element/texts/english.ts';
import { axeViolations } from '../support/browser.ts';
import { FENS, tag, useHost } from './host.ts';

const host = useHost();

test('a diagram shows any men with their marks, and loads no worker or WebAssembly', async () => {
  const visit = await host.visit(tag('8/8/8/8/8/4P3/8/7n_w', 'diagram arrows="e3e4, Rh1-g3" squares="Yd5"'));
  await expect.poll(() => visit.marks()).toEqual(['e3e4 green', 'h1g3 red', 'd5 yellow']);
  const name =
    'Chess diagram. White: pawn e3. Black: knight h1. Arrow from e3 to e4. Arrow from h1 to g3. d5 is marked.';
  expect(await visit.board.getByRole('img', { name }).count()).toBe(1);
  expect(await visit.board.locator('cg-board piece').count()).toBe(2);
  expect(await axeViolations(visit.page)).toEqual([]);
  await visit.set({ fen: '8/8/9', arrows: 'e2e9' });
  await visit.shows('error', 'arrows="e2e9" is not understood');
  await visit.shows('error', 'fen="8/8/9" is not understood');
  expect(host.cdn.requests.filter((path) => /wasm|worker/.test(path))).toEqual([]);

  await visit.set({ fen: FENS.cornered, arrows: '', diagram: 'false' });
  await visit.shows('headline', 'White mates in 1');
  await visit.click('a6', 'h6');
  await visit.reaches('Rh6#');
});

test('marks belong to the position in which they were set', async () => {
  const visit = await host.visit(tag(FENS.race, 'mode="practice" arrows="Ba2a4"'));
  await expect.poll(() => visit.marks()).toEqual(['a2a4 blue']);
  await visit.play('a4');
  await expect.poll(() => visit.run('board.ply')).toBe(2);
  await expect.poll(() => visit.marks()).toEqual([]);
  await visit.run('board.arrows = ["Ga4a5", "Ra1b1"]');
  await expect.poll(() => visit.marks()).toEqual(['a4a5 green', 'a1b1 red']);
});

test('`metric="wdl"` shows no distance, and the best line still mates', async () => {
  const visit = await host.visit(tag('4k3/8/3K4/8/8/8/8/7R w - - 3 9', 'metric="wdl"'));
  await visit.shows('move', 'Rf1');
  expect(await visit.part('panel').textContent()).not.toMatch(/mates? in|DT[ZC]/i);
  await visit.shows('headline', 'White wins');
  expect(await visit.run('board.metric')).toBe('wdl');
  await visit.run('Promise.all([1, 2, 3].map(() => board.playBest()))');
  await visit.shows('headline', 'Checkmate');
  const stored = await visit.tablebase<{ metric: string }[]>('list()');
  expect(stored.map(({ metric }) => metric)).not.toContain('dtm');
});

test('the host gives its own pieces and board', async () => {
  const style = '--endgame-white-king: url(/wK.svg); --endgame-board-image: url(/wood.png)';
  const visit = await host.visit(tag(FENS.race, `diagram style="${style}"`));
  const image = (selector: string) =>
    visit.board.locator(selector).evaluate((node) => getComputedStyle(node).backgroundImage);
  expect(await image('piece.white.king')).toBe(`url("${host.site.url}wK.svg")`);
  expect(await image('piece.black.king')).toContain('data:image/svg+xml');
  expect(await image('cg-board')).toContain('wood.png');
});

test('`lang` chooses the texts and the piece letters, and only that translation is loaded', async () => {
  const visit = await host.visit(`<div lang="de-AT">${tag(FENS.promotion)}</div>`);
  await visit.shows('headline', 'Weiß setzt in 2 matt');
  const cases = [
    ['fr', 'Les Blancs font mat en 2', 'Rd7', 'Kd7'],
    ['es', 'Blancas dan mate en 2', 'c8=A', 'c8=B'],
    ['ru', 'Белые ставят мат в 2 хода', 'Крd6', 'Kd6'],
    ['ru', 'Белые ставят мат в 2 хода', 'c8=К', 'c8=N+'],
    ['it', 'White mates in 2', 'c8=R', 'c8=R'],
  ];
  const before = new Set(host.cdn.requests);
  for (const [lang, headline, typed, san] of cases) {
    await visit.run('board.restart()');
    await visit.set({ lang });
    await visit.shows('headline', headline);
    await visit.shows('move', typed);
    await visit.type(typed);
    await visit.reaches(san);
  }
  expect(new Set(host.cdn.requests).size - before.size).toBe(3);
});

test.each(['de', 'es', 'fr', 'ru'])('every text in %s has the values of the English one', async (language) => {
  const { default: texts } = await import(`../../js/src/element/texts/${language}.ts`);
  const valuesIn = (text: string) => text.match(/\{\w+\}/g)?.sort() ?? [];
  const named = new Proxy({}, { get: (_, name) => `{${String(name)}}` });
  for (const [name, text] of Object.entries(english)) {
    const translated = typeof texts[name] === 'function' ? texts[name](named) : texts[name];
    expect(valuesIn(translated), name).toEqual(valuesIn(text));
  }
});
