import { expect, test } from 'vitest';
import { FENS, tag, useHost, type Visit } from './host.ts';

const host = useHost();

async function practise(fen: string, more = ''): Promise<Visit> {
  const visit = await host.visit(tag(fen, `mode="practice" ${more}`));
  await visit.shows('feedback', 'Your move');
  return visit;
}

const ends = (visit: Visit) => expect.poll(() => visit.heard('endgame-end'));

test('hints give the piece and then the move, and mate ends the exercise', async () => {
  const visit = await practise(FENS.promotion);
  await visit.shows('headline', 'White to play and win');
  await visit.button('Hint').click();
  await visit.shows('feedback', 'Move the pawn on c7.');
  await visit.button('Show move').click();
  await visit.shows('feedback', 'Play c8=R.');
  await visit.type('c8R');
  await visit.reaches('c8=R Ka6');
  await visit.shows('feedback', 'Your move');
  await expect.poll(() => visit.run('board.play("Ra8")')).toBe(true);

  await ends(visit).toEqual([{ success: true, reason: 'checkmate', goal: 'win', moves: 2, mistakes: 0, hints: 2 }]);
  await visit.shows('feedback', 'Well done: you won');
  expect((await visit.heard('endgame-move')).map(({ by }) => by)).toEqual(['player', 'tablebase', 'player']);
  await visit.button('Start again').click();
  await visit.reaches('');
});

test('setLine takes up an exercise in the middle, but only with the pupil to move', async () => {
  const visit = await practise(FENS.promotion);
  expect(await visit.run('board.setLine(["c8=R"])')).toBe(false);
  expect(await visit.run('board.setLine(["c8=R", "Kb8"])')).toBe(false);
  expect(await visit.run('board.setLine(["c8=R", "Ka6"])')).toBe(true);
  await expect.poll(() => visit.run('board.play("Ra8")')).toBe(true);
  await ends(visit).toMatchObject([{ success: true, moves: 2 }]);
});

test('a move that gives the win away is flagged, refuted and can be taken back', async () => {
  const visit = await practise(FENS.race);
  await visit.type('a3');
  await visit.shows('feedback', 'a3 gives the win away.');
  await expect
    .poll(() => visit.heard('endgame-mistake'))
    .toMatchObject([{ san: 'a3', outcome: 'draw', better: ['a4'] }]);
  await visit.shows('feedback', 'The refutation: K');
  await visit.type('a4');
  await visit.shows('entry', 'You cannot move just now.');
  expect(await visit.line()).toBe('a3');

  await visit.button('Take back').click();
  await visit.type('a4');
  await expect.poll(() => visit.run('board.ply')).toBe(2);
  await visit.button('Take back').click();
  expect(await visit.run('board.position')).toBe(FENS.race);
});

test('a move that loses a draw is answered with the winning line, and play can go on', async () => {
  const visit = await practise(FENS.opposition);
  await visit.shows('headline', 'Black to play and draw');
  expect(await visit.board.locator('.orientation-black').count()).toBe(1);
  await visit.type('Kd7');
  await visit.shows('feedback', 'Kd7 loses.The refutation: Kf6');
  await expect.poll(async () => (await visit.heard('endgame-mistake'))[0]?.refutation.length).toBe(5);
  await visit.button('Play on').click();
  await visit.reaches('Kd7 Kf6');
});

test.each([
  ['stalemate', FENS.promotion, 'c8=Q', false, 'Draw by stalemate'],
  ['insufficient-material', '8/8/8/8/8/8/Pk6/7K b - - 0 1', 'Kxa2', true, 'too little material'],
  ['fifty-moves', '4k3/8/8/4K3/4P3/8/8/8 b - - 99 70', 'Ke7', true, 'Draw by the 50-move rule'],
])('ends at %s', async (reason, fen, move, success, headline) => {
  const visit = await practise(fen);
  await visit.type(move);
  await ends(visit).toMatchObject([{ reason, success, mistakes: success ? 0 : 1 }]);
  await visit.shows('headline', headline);
});

test('allowing a repetition is a mistake, and the repetition ends the exercise', async () => {
  const visit = await practise(FENS.cornered);
  for (const move of ['Rb6', 'Ra6', 'Rb6', 'Ra6']) {
    await expect.poll(() => visit.run(`board.play("${move}")`)).toBe(true);
  }
  await visit.shows('feedback', 'Ra6 gives the win away.The refutation: Kh8');
  await visit.button('Play on').click();
  await ends(visit).toMatchObject([{ reason: 'repetition', success: false, mistakes: 1 }]);
});

test('a hidden goal is nowhere in the board, and a lesser one asks for less', async () => {
  const visit = await practise(FENS.race, 'hide-goal');
  expect(await visit.part('frame').innerHTML()).not.toMatch(/\b(win|draw)/i);
  await visit.set({ goal: 'draw', 'hide-goal': 'false' });
  await visit.shows('headline', 'White to play and draw');
  await visit.type('a3');
  await expect.poll(() => visit.run('board.ply')).toBe(2);
  expect(await visit.heard('endgame-mistake')).toEqual([]);
});

test('an impossible goal is reported to the author', async () => {
  const visit = await host.visit(tag(FENS.opposition, 'mode="practice" goal="win"'));
  await visit.shows('error', 'Black cannot force a win here');
  await visit.set({ fen: FENS.cornered.replace(' w ', ' b '), goal: 'draw' });
  await visit.shows('error', 'The goal is to draw, but Black is lost here');
  await visit.set({ fen: '7k/5K2/7R/8/8/8/8/8 b', goal: '' });
  await visit.shows('error', 'the game is already over');
  expect((await visit.heard('endgame-error')).map(({ code }) => code)).toEqual(Array(3).fill('impossible-goal'));
});

/** The moves make the position after Rf1 occur twice. Rf1 is then the quickest win, and the author's move too. */
const SHUFFLE = '1. Rf1 Kd8 2. Rh1 Ke8 3. Rf1 Kd8 4. Rg1 (4. Rf7 Ke8) Ke8 5. Rf1';

test.each([
  ['the tables', '4k3/8/3K4/8/8/8/8/7R w'],
  ['the solver', '4k3/8/3K4/p7/P7/8/8/7R w'],
])('with %s, no hint and no better move allows a repetition', async (_, fen) => {
  const visit = await practise(fen, `pgn="${SHUFFLE}" seed="1"`);
  await visit.play('Rf1', 'Rh1', 'Rf1', 'Rf7', 'Kc6');
  await expect.poll(() => visit.heard('endgame-mistake')).toHaveLength(1);
  const [{ better = [] } = {}] = await visit.heard('endgame-mistake');
  expect([better.includes('Rf2'), better.includes('Rf1')]).toEqual([true, false]);

  await visit.run('[board.back(), board.back()]');
  await visit.play('Rg1');
  await visit.followHints();
  await ends(visit).toMatchObject([{ reason: 'checkmate', success: true, mistakes: 1 }]);
});
