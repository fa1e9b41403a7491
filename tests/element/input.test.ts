import { expect, test } from 'vitest';
import { axeViolations } from '../support/browser.ts';
import { FENS, tag, useHost } from './host.ts';

const host = useHost();

test('a man is moved by dragging or by two clicks, even after the page has shifted', async () => {
  const visit = await host.visit(tag(FENS.race));
  await visit.shows('headline', 'White mates in');
  const [from, to] = [await visit.at('a2'), await visit.at('a4')];
  await visit.page.mouse.move(from.x, from.y);
  await visit.page.mouse.down();
  await visit.page.mouse.move(to.x, to.y, { steps: 4 });
  await visit.page.mouse.up();
  await visit.reaches('a4');
  await visit.run('document.querySelector("h1").remove()');
  await visit.click('c2', 'b3');
  await visit.reaches('a4 Kb3');
});

test('a finger drags or taps', async () => {
  const visit = await host.visit(tag(FENS.race), {
    hasTouch: true,
    isMobile: true,
    viewport: { width: 360, height: 740 },
  });
  await visit.shows('headline', 'White mates in');
  const device = await visit.page.context().newCDPSession(visit.page);
  await device.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [await visit.at('a2')] });
  await device.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [await visit.at('a4')] });
  await visit.run('new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))');
  await device.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await visit.reaches('a4');
  for (const square of ['c2', 'b3']) {
    const { x, y } = await visit.at(square);
    await visit.page.touchscreen.tap(x, y);
  }
  await visit.reaches('a4 Kb3');
});

test('promotion offers all four pieces, and can be called off', async () => {
  const visit = await host.visit(tag(FENS.promotion));
  await visit.shows('headline', 'White mates in 2');
  await visit.click('c7', 'c8');
  await visit.part('promotion').waitFor();
  await visit.page.keyboard.press('Escape');
  for (const [piece, san] of Object.entries({ queen: 'c8=Q', rook: 'c8=R', bishop: 'c8=B', knight: 'c8=N+' })) {
    await visit.click('c7', 'c8');
    await visit.button(piece).click();
    await visit.reaches(san);
    await visit.button('Back').click();
  }
});

test('the keyboard alone plays moves, and a screen reader hears the board and what happens', async () => {
  const visit = await host.visit(tag(FENS.promotion));
  await visit.shows('headline', 'White mates in 2');
  const label = 'Chess board. White: king c6, pawn c7. Black: king a7. White to move.';
  expect(await visit.board.getByRole('img', { name: label }).count()).toBe(1);
  const spoken = () => visit.board.getByRole('status').textContent();
  expect(await spoken()).toBe('');

  await visit.type('Qz9');
  await visit.shows('entry', '“Qz9” does not name one legal move.');
  await visit.page.keyboard.type('c7c8r\n');
  await expect.poll(spoken).toBe('White played c8=R. White mates in 1.');

  await visit.part('move').focus();
  await visit.page.keyboard.press('Enter');
  await visit.reaches('c8=R Ka6');
  await visit.shows('move', 'Ra8#');
  await visit.page.keyboard.press('ArrowLeft');
  expect(await visit.run('board.ply')).toBe(1);
});

test.each(['light', 'dark'] as const)('axe finds nothing in any state, %s', async (colorScheme) => {
  const boards = [
    tag(FENS.promotion),
    tag(FENS.race, 'mode="practice"'),
    tag(FENS.cornered, 'mode="practice"'),
    tag(FENS.lucena, 'metric="dtz"'),
    tag('8/8/8', 'metric="mate"'),
  ];
  const width = colorScheme === 'light' ? 1280 : 320;
  const visit = await host.visit(boards.join(''), { colorScheme, viewport: { width, height: 4000 } });
  await visit.shows('headline', 'White mates in 2');
  await visit.run('board.setLine(["c8=R"], 0)');
  for (const [index, move] of [
    [1, 'a3'],
    [2, 'Rh6'],
  ]) {
    await expect
      .poll(() => visit.run(`document.querySelectorAll('endgame-board')[${index}].play('${move}')`))
      .toBe(true);
  }
  await visit.page.locator('[part=cost]').waitFor();
  await visit.click('c7', 'c8');
  await visit.part('promotion').waitFor();
  expect(await axeViolations(visit.page)).toEqual([]);
  expect(await visit.run('document.documentElement.scrollWidth')).toBe(width);
});
