import { openTablebase } from 'endgame-tablebase';
import { expect, onTestFinished, test } from 'vitest';
import { readLabels } from '../../js/src/element/labels.ts';
import { axeViolations } from '../support/browser.ts';
import { sharedTables } from '../support/tables.ts';
import { FENS, tag, useHost } from './host.ts';

const host = useHost();

test('key squares follow the play', async () => {
  const visit = await host.visit(tag('4k3/8/8/8/8/8/4P3/4K3 w', 'explain="key-squares"'));
  await expect.poll(() => visit.labels()).toEqual(['d4 × white', 'e4 × white', 'f4 × white']);
  await visit.play('e4');
  await visit.shows('legend', 'Key squares for White (×): d6, e6, f6.');
  expect(await visit.labels()).toEqual(['d6 × white', 'e6 × white', 'f6 × white']);
  expect(await axeViolations(visit.page)).toEqual([]);
  await visit.run('board.explain = undefined');
  await expect.poll(() => visit.labels()).toEqual([]);
});

test("a zone is the defender's, and a chapter may ask for it", async () => {
  const visit = await host.visit('<endgame-board>[FEN "8/8/8/P7/8/8/8/K6k w"] [Explain "zone"] *</endgame-board>');
  await visit.shows('legend', 'Black draws with the king on a square marked =: b5–d5, ');
  expect(await visit.labels()).toEqual(expect.arrayContaining(['d5 = draw', 'd8 = draw']));
  expect((await visit.labels()).join()).not.toContain('e5');
});

test.each([
  ['en', 'White is in zugzwang'],
  ['de', 'Weiß ist im Zugzwang'],
  ['es', 'Blancas están en zugzwang'],
  ['fr', 'Les Blancs sont en zugzwang'],
  ['ru', 'Белые в цугцванге'],
])('any board tells of the zugzwang in the trébuchet, in %s', async (lang, text) => {
  const visit = await host.visit(tag('8/8/8/3pK3/2kP4/8/8/8 w', `lang="${lang}"`));
  await visit.shows('legend', text);
});

test('a diagram that cannot be explained says why', async () => {
  const visit = await host.visit(tag('8/8/8/8/4P3/8/8/8', 'diagram explain="key-squares"'));
  await visit.shows('error', 'no king');
});

test('after a mistake the pupil is told the reason, and sees the zone that he has left', async () => {
  const visit = await host.visit(tag('8/8/4k3/8/8/3KP3/8/8 w', 'mode="practice"'));
  await visit.play('Kd4');
  await visit.shows('reason', 'It gives up the opposition: after Kd6 you are in zugzwang. White wins with the king on');
  expect(await visit.labels()).toContain('e4 + win');
  expect((await visit.labels()).join()).not.toContain('d4');
  await expect.poll(() => visit.board.getByRole('status').textContent()).toContain('gives up the opposition');
  await visit.button('Take back').click();
  await expect.poll(() => visit.labels()).toEqual([]);
});

test('an author numbers and colours squares in HTML and in PGN, and his text stays text', async () => {
  const visit = await host.visit(
    `<endgame-board labels="Wc4:1, Kb6:1,2 Rd5 a3:&lt;b>">[FEN "4k3/8/8/8/8/8/4P3/4K3 w"] 1. e4 { [%label Gd6:!] } *</endgame-board>`,
  );
  const own = ['c4 1 white', 'b6 1,2 black', 'd5  red', 'a3 <b> plain'];
  await expect.poll(() => visit.labels()).toEqual(own);
  await visit.play('e4');
  await expect.poll(() => visit.labels()).toEqual([...own, 'd6 ! green']);
  await visit.set({ labels: 'c9:1' });
  await visit.shows('error', 'labels="c9:1" is not understood');
});

test.each(['b6:1,c4:2', ' B6:1 ,C4=2, ', 'b6:1\n c4:2'])('labels are read as people write them: %j', (text) => {
  expect(readLabels(text)).toEqual([
    { square: 'b6', text: '1', tone: 'plain' },
    { square: 'c4', text: '2', tone: 'plain' },
  ]);
});

test('a diagram is saved as SVG and as PNG', async () => {
  const visit = await host.visit(tag('4k3/8/8/8/4P3/8/8/4K3 w', 'diagram labels="Wd6:&lt;&amp;" arrows="e1d2"'));
  const svg = await visit.run(`board.picture().then((file) => file.text()).then((text) => {
    const picture = new DOMParser().parseFromString(text, 'image/svg+xml');
    const all = (name) => [...picture.querySelectorAll(name)];
    return [all('parsererror').length, all('image[href^="data:"]').length, all('path').length, all('text').at(-1).textContent];
  })`);
  expect(svg).toEqual([0, 3, 1, '<&']);
  // The middle of the black king is dark, where its square alone would be white.
  const png = await visit.run(`board.picture('png').then(createImageBitmap).then((image) => {
    const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
    canvas.drawImage(image, 0, 0);
    return [image.width, canvas.getImageData(4 * 216, 4 * 45, 1, 1).data[0] < 60];
  })`);
  expect(png).toEqual([1632, true]);
});

test("a review's exercise about a repetition does not accept the repetition", async () => {
  const tb = await openTablebase({ dir: await sharedTables(['KRvK']) });
  onTestFinished(() => tb.close());
  const game = '[FEN "8/8/8/4k3/8/8/8/R3K3 w"] 1. Ra2 Kd5 2. Ra1 Ke5 3. Ra2 Kd5 4. Ra1 Ke5 1/2-1/2';
  const [exercise] = (await tb.review(game)).select().exercises;
  expect(exercise).toMatchObject({ goal: 'win', played: '4. Ra1' });
  const visit = await host.visit(`<endgame-board mode="practice">${exercise.pgn}</endgame-board>`);
  await visit.shows('comment', 'The game went 4. Ra1');
  await visit.play('Ra1');
  await visit.shows('feedback', 'Ra1 gives the win away.');
  await visit.shows('reason', 'It allows a threefold repetition.');
  await visit.button('Take back').click();
  await visit.play('Ra4');
  await visit.shows('headline', 'Task complete');
});

test('a pupil sees no name of a table', async () => {
  // A table of four men may be ready before its progress is worth showing.
  const visit = await host.visit(tag(FENS.lucena, 'mode="practice" task="mate 30" accept-cost'));
  await visit.shows('progress', 'Getting ready: ');
  expect(await visit.part('panel').textContent()).not.toMatch(/K\w*vK/);
});
