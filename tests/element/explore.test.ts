import { expect, test } from 'vitest';
import { FENS, tag, useHost } from './host.ts';

const host = useHost();

test('gives the verdict before the distances, and every move from the side of the mover', async () => {
  const visit = await host.visit(tag(FENS.promotion));
  await visit.shows('headline', 'White mates in 2');
  const answers = await visit.heard('endgame-answer');
  expect(answers.map(({ answer, complete }) => [answer.category, answer.dtm, complete])).toEqual([
    ['win', null, false],
    ['win', 3, true],
  ]);
  const moves = await visit.part('move').allTextContents();
  expect(moves).toHaveLength(9);
  expect(moves[0]).toBe('c8=R!Mate in 2');
  expect(moves).toContain('c8=Q?Stalemate');
  expect(moves).toContainEqual(expect.stringMatching(/^Kd7\*Mate in \d+$/));
  await expect.poll(() => visit.board.locator('.cg-shapes line').count()).toBe(1);

  await visit.part('move').first().click();
  await visit.shows('move', 'Ka6Mated in 1');
  await visit.shows('headline', 'White mates in 1');
});

test('in a draw, `!` goes only to a move that alone saves the game', async () => {
  const visit = await host.visit(tag(FENS.opposition));
  await expect.poll(() => visit.part('move-draw').allTextContents()).toEqual(['Ke7!']);
  await visit.set({ fen: 'k7/8/8/8/8/8/P7/K7 b' });
  await expect
    .poll(async () => (await visit.part('move-draw').allTextContents()).sort())
    .toEqual(['Ka7', 'Kb7', 'Kb8']);
});

test('with no distances, `!` goes only to a move that alone wins', async () => {
  const visit = await host.visit(tag('8/8/8/4k3/8/8/8/R3K3 w', 'metric="wdl"'));
  await visit.shows('moves', 'Ra5+');
  expect(await visit.part('moves').textContent()).not.toContain('!');
  await visit.set({ fen: FENS.race });
  await visit.shows('moves', 'a4!');
});

test('steps back and forward by button and by key, and plays the best line to mate', async () => {
  const visit = await host.visit(tag(FENS.promotion));
  await visit.shows('headline', 'White mates in 2');
  await visit.button('Play the best line').click();
  await visit.shows('headline', 'Checkmate. White wins');
  expect(await visit.part('line').textContent()).toBe('1.c8=RKa62.Ra8#');

  await visit.button('Back').click();
  expect(await visit.run('board.ply')).toBe(2);
  await visit.page.keyboard.press('Home');
  await visit.page.keyboard.press('ArrowRight');
  expect(await visit.run('board.position')).toBe('2R5/k7/2K5/8/8/8/8/8 b - - 0 1');

  await visit.set({ fen: FENS.promotion });
  await visit.page.keyboard.press('Home');
  await visit.type('Kd7');
  await visit.reaches('Kd7');
});

test('a host can load a line, and mirror the position in `fen` without losing it', async () => {
  const visit = await host.visit(tag(FENS.race));
  expect(await visit.run('board.setLine(["a4", "c2b3", "a5"], 2)')).toBe(true);
  await visit.run('board.fen = board.line[0].fen');
  expect([await visit.line(), await visit.run('board.ply')]).toEqual(['a4 Kb3 a5', 1]);
  expect(await visit.run('board.setLine(["Ka8"])')).toBe(false);

  await visit.set({ fen: FENS.promotion });
  expect(await visit.run('Promise.all([1, 2, 3, 4].map(() => board.playBest()))')).toEqual([true, true, true, false]);
});

test('another move starts a variation, which can be chosen, promoted and deleted', async () => {
  const visit = await host.visit(tag(FENS.race));
  await visit.play('a4', 'Kb3', 'a5');
  await visit.run('board.goTo(1)');
  await visit.play('Kc3', 'Kb1');
  await visit.shows('line', '1.a4Kb31…Kc32.Kb12.a5');
  await visit.button('Kb3').click();
  await visit.reaches('a4 Kb3 a5');
  for (const key of ['ArrowDown', 'Enter']) await visit.page.keyboard.press(key);
  await visit.reaches('a4 Kc3 Kb1');
  await visit.run('board.promoteVariation()');
  await visit.shows('line', '1.a4Kc31…Kb32.a52.Kb1');
  const tree = 'board.tree.moves.map(({ parent, san }) => parent + " " + san)';
  expect(await visit.run(tree)).toEqual(['null a4', '0 Kc3', '0 Kb3', '1 Kb1', '2 a5']);

  await visit.run('board.deleteMove()');
  expect([await visit.line(), await visit.run('board.ply')]).toEqual(['a4 Kb3 a5', 1]);
  await visit.run('board.setLine(["a3"])');
  expect(await visit.run(tree)).toEqual(['null a3']);
});

test('each metric orders and labels the moves in its own way', async () => {
  const visit = await host.visit(tag(FENS.queenAndRook, 'accept-cost'));
  const best = () => visit.part('move').first().textContent();
  await expect.poll(best).toBe('Qc7+!Mate in 2');
  await visit.set({ metric: 'dtc' });
  await expect.poll(best).toBe('Qxd1!Converts');
  await visit.shows('verdict', 'White winsDTC 1:');
  await visit.set({ metric: 'dtz' });
  await expect.poll(best).toBe('Qxd1!Resets the clock');
});

test('applies the 50-move rule unless it is off, and lets play go on past it', async () => {
  const visit = await host.visit(tag('8/8/8/3k4/8/8/8/KR6 w - - 99 80'));
  await visit.shows('headline', 'Winning, but drawn by the 50-move rule');
  for (const move of ['Kb2', 'Kd4', 'Rd1']) await visit.type(move);
  await visit.reaches('Kb2 Kd4 Rd1+');
  await visit.shows('headline', 'Losing, but saved by the 50-move rule');
  await visit.set({ rule50: 'false' });
  await visit.shows('headline', 'White mates in');
  expect(await visit.line()).toBe('Kb2 Kd4 Rd1+');
});

test('castles and takes en passant on the board', async () => {
  const visit = await host.visit(tag('8/8/8/8/8/8/k7/4K2R w K - 0 1'));
  const men = () => visit.board.locator('cg-board piece').count();
  await visit.shows('move', 'O-O');
  await visit.click('e1', 'g1');
  await visit.reaches('O-O');
  await visit.set({ fen: '8/8/8/3pP3/8/8/8/K6k w - d6 0 2' });
  await expect.poll(men).toBe(4);
  await visit.click('e5', 'd6');
  await visit.reaches('exd6');
  await expect.poll(men).toBe(3);
});

test('says why a position with too many men has no verdict', async () => {
  const visit = await host.visit(tag('rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1'));
  await visit.shows('headline', 'Not in the tables');
  await visit.shows('notice', 'men');
  expect(await visit.part('move-unknown').count()).toBe(20);
});

test('follows `orientation` and `mode`, and labels squares for the host', async () => {
  const visit = await host.visit(tag(FENS.race));
  await visit.shows('headline', 'White mates in');
  await visit.run('board.labels = [{ square: "h1", text: "<b>7", tone: "win" }]');
  const corner = async () => {
    const box = await visit.part('label-win').boundingBox();
    return box && { x: Math.round((box.x + box.width / 2) / 20), y: Math.round((box.y + box.height / 2) / 20) };
  };
  const near = async (square: string) => {
    const { x, y } = await visit.at(square);
    return { x: expect.closeTo(x / 20, -0.4), y: expect.closeTo(y / 20, -0.4) };
  };
  expect(await corner()).toEqual(await near('h1'));
  await visit.shows('label', '<b>7');

  await visit.set({ orientation: 'black' });
  expect(await corner()).toEqual(await near('a8'));
  await visit.click('a8');
  await expect.poll(() => visit.heard('endgame-select')).toEqual([{ square: 'h1' }]);
  await visit.set({ mode: 'practice' });
  await visit.shows('headline', 'White to play and win');
});
