import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FENS, tag, useHost } from '../element/host.ts';

const host = useHost(join(process.env.TABLEBASE_PACKED_PROJECT as string, 'node_modules', 'endgame-tablebase', 'dist'));

test.each([1000, 360])('a board has a usable width wherever it is put, on a page of %i pixels', async (width) => {
  const board = tag(FENS.cornered);
  const places = [
    `<table><tr><td>${board}</td></tr></table>`,
    `<table><tr><td>Text</td><td>${board}</td></tr></table>`,
    `<div style="display: flex"><div>${board}</div><p>Text</p></div>`,
    `<div style="display: flex; flex-direction: column; align-items: center"><div>${board}</div></div>`,
    `<div style="display: grid; grid-template-columns: auto auto; justify-content: start">${board}<p>Text</p></div>`,
    `<div style="display: inline-block">${board}</div>`,
    `<details><summary>More</summary>${board}</details>`,
    `<div id="tab" hidden>${board}</div>`,
  ];
  const visit = await host.visit(places.join(''), { viewport: { width, height: 900 } });
  await visit.shows('headline', 'White mates in 1');
  await visit.run('document.querySelector("details").open = !(document.getElementById("tab").hidden = false)');
  for (const index of places.keys()) {
    const placed = visit.nth(index);
    await placed.part('board').scrollIntoViewIfNeeded();
    await placed.shows('headline', 'White mates in 1');
    expect((await placed.board.locator('cg-board').boundingBox())?.width, places[index]).toBeGreaterThan(
      width / 2 - 20,
    );
    await placed.click('a6', 'h6');
    await placed.reaches('Rh6#');
  }
  expect(await visit.run('document.documentElement.scrollWidth')).toBe(width);
});

test.each([1000, 700, 360])('the page does not move while boards load, at %i pixels', async (width) => {
  const boards = [
    tag(FENS.promotion),
    tag(FENS.race, 'mode="practice"'),
    tag(FENS.race, 'diagram'),
    `<endgame-board>[FEN "${FENS.race}"] { ${'A long comment. '.repeat(200)} } 1. a4</endgame-board>`,
  ];
  const page = `<!doctype html><link rel="stylesheet" href="${host.cdn.url}element.css">${boards.join('')}`;
  const visit = await host.visit(page, { viewport: { width, height: 3000 } });
  const heights = () => visit.run<number[]>('[...document.body.children].map((child) => child.offsetHeight)');
  const reserved = await heights();
  await visit.run(`import('${host.cdn.url}element.js')`);
  expect(await heights()).toEqual(reserved);
  await visit.shows('headline', 'White mates in 2');
  await visit.nth(1).play('a3');
  await visit.nth(3).shows('headline', 'White mates in');
  expect(await heights()).toEqual(reserved);
});

test('a board that is moved to another document keeps its styles, and its men can be dragged', async () => {
  const visit = await host.visit(`${tag(FENS.race)}<iframe title="Other" width="800" height="560"></iframe>`);
  await visit.shows('headline', 'White mates in');
  await visit.run('document.querySelector("iframe").contentDocument.body.append(board)');
  const board = visit.page.frameLocator('iframe').locator('endgame-board');
  const box = await board.locator('cg-board').boundingBox();
  if (!box) throw new Error('The board is not shown.');
  expect([box.width > 400, box.height]).toEqual([true, box.width]);
  await visit.page.mouse.move(box.x + box.width / 16, box.y + (6.5 * box.height) / 8);
  await visit.page.mouse.down();
  await visit.page.mouse.move(box.x + box.width / 16, box.y + (4.5 * box.height) / 8, { steps: 4 });
  await visit.page.mouse.up();
  await board.locator('[part=line]', { hasText: '1.a4' }).waitFor();
});
