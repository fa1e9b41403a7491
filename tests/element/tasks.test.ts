import { expect, test } from 'vitest';
import { sharedTables } from '../support/tables.ts';
import { FENS, tag, useHost, type Visit } from './host.ts';

const host = useHost();

/** Rh8+ wins the rook by a skewer. */
const SKEWER = 'r3k3/8/8/8/8/8/8/4K2R w - - 0 1';
/** e8=Q wins, and so does Kf7. */
const SEVENTH = '8/4P3/4K3/8/8/8/8/k7 w - - 0 1';

async function practise(fen: string, task: string): Promise<Visit> {
  host.site.options.mounts = { 'tables/': await sharedTables(['KPvK', 'KRvKR']) };
  return host.visit(tag(fen, `mode="practice" task="${task}" mirror="tables/" seed="1"`));
}

const results = (visit: Visit) => expect.poll(() => visit.heard('endgame-done'));

test('`move` and `hold` end after so many moves that keep the result', async () => {
  const visit = await practise(FENS.race, 'move');
  await visit.shows('verdict', 'White to play and winFind the move');
  await visit.play('a3');
  await visit.shows('feedback', 'a3 gives the win away');
  await visit.button('Play on').click();
  await visit.shows('feedback', 'Your move');
  expect(await visit.heard('endgame-done')).toEqual([]);
  await visit.button('Take back').click();
  await visit.play('a4');
  const score = { mistakes: 1, hints: 0 };
  await results(visit).toEqual([
    { success: true, reason: 'task', goal: 'win', task: 'move', chapter: null, moves: 1, assumed: false, ...score },
  ]);
  expect(await visit.heard('endgame-score')).toEqual([score]);
  await visit.shows('headline', 'Task complete');

  await visit.set({ fen: 'k7/8/8/8/8/8/P7/K7 b', task: 'Hold for 2 moves' });
  await visit.play('Kb8');
  await visit.shows('verdict', 'Moves to go: 1');
  await visit.play('Ka8');
  await results(visit).toMatchObject([{}, { success: true, goal: 'draw', moves: 2 }]);
  expect(await visit.heard('endgame-end')).toEqual([]);
});

test('a promotion counts only if it keeps the win', async () => {
  const visit = await practise(FENS.promotion, 'promote');
  await visit.play('c8=Q');
  await results(visit).toMatchObject([{ success: false, reason: 'stalemate' }]);
  await visit.button('Take back').click();
  await visit.play('c8=R');
  await results(visit).toMatchObject([{}, { success: true, reason: 'task' }]);
});

test.each(['material', 'reach KRvK'])('`%s` ends with the capture', async (task) => {
  const visit = await practise(SKEWER, task);
  await visit.play('Rh8+', 'Rxa8');
  await results(visit).toMatchObject([{ success: true, reason: 'task', moves: 2 }]);
});

test('an ending may be named with the pupil’s men last', async () => {
  const visit = await practise(SEVENTH, 'reach kvkq');
  await visit.play('e8=Q');
  await results(visit).toMatchObject([{ success: true, reason: 'task' }]);
});

test('a position is reached with either side to move, unless the FEN names one', async () => {
  const visit = await practise(SEVENTH, 'reach 8/4PK2/8/8/8/8/8/k7');
  await visit.shows('verdict', 'Reach this position. White: king f7, pawn e7. Black: king a1');
  await visit.play('Kf7');
  await results(visit).toMatchObject([{ success: true, moves: 1 }]);
  await visit.set({ task: 'reach 8/4PK2/8/8/8/8/8/k7 w' });
  await visit.play('Kf7');
  await expect.poll(() => visit.run('board.ply')).toBe(2);
  expect(await visit.heard('endgame-done')).toHaveLength(1);
});

test('in a mate in two, a slower win is a mistake', async () => {
  const visit = await practise(FENS.promotion, 'mate in 2');
  await visit.play('Kd7');
  await visit.shows('feedback', 'Kd7 still wins, but does not mate in time.');
  await expect.poll(() => visit.heard('endgame-mistake')).toMatchObject([{ outcome: 'win', better: ['c8=R'] }]);
  await visit.button('Play on').click();
  await visit.play('c8=Q');
  await results(visit).toMatchObject([{ success: false, reason: 'task' }]);
  await visit.button('Start again').click();
  await visit.play('c8=R', 'Ra8#');
  await results(visit).toMatchObject([{}, { success: true, reason: 'checkmate', mistakes: 0 }]);
});

test('a task that cannot be met is reported to the author', async () => {
  const visit = await practise(FENS.promotion, 'mate 1');
  await visit.shows('error', 'The task “mate 1” cannot be met: the quickest mate is in 2.');
  const cases = [
    [FENS.cornered, 'promote', 'White has no pawn'],
    [FENS.opposition, 'promote', 'Black cannot force a win'],
    [FENS.cornered, 'material', 'there is nothing to capture'],
    [FENS.cornered.replace(' w ', ' b '), 'hold 5', 'Black is lost here'],
    [FENS.cornered, 'reach KQvK', 'no moves lead there'],
    [FENS.cornered, 'reach KRvK', 'the exercise starts there'],
    [SEVENTH, 'reach KNvK', 'going there gives the result away'],
    [SEVENTH, 'reach 8/8/4K3/4P3/8/8/8/k7', 'no moves lead there'],
    [SEVENTH, 'reach 4k3/4P3/4K3/8/8/8/8/8 b', 'going there gives the result away'],
  ];
  for (const [fen, task, reason] of cases) {
    await visit.set({ fen, task });
    await visit.shows('error', reason);
  }
  const codes = (await visit.heard('endgame-error')).map(({ code }) => code);
  expect(codes).toEqual(Array(cases.length + 1).fill('impossible-goal'));
  await visit.set({ task: 'hold 0' });
  await visit.shows('error', 'task="hold 0" is not understood');
});

test('a position to reach names the side to move, if the author has', async () => {
  const fen = '8/8/8/1p6/1P6/3P1k2/3K4/8';
  const visit = await host.visit(tag(`${fen} w`, `mode="practice" task="reach ${fen} b"`));
  await visit.shows('verdict', 'Black: king f3, pawn b5. Black to move');
});

test('a pupil who plays on after a mistake fails a count of moves once it is used up', async () => {
  const visit = await host.visit(tag('8/4k3/4P3/3K4/8/8/8/8 b', 'mode="practice" task="hold 1"'));
  await visit.play('Kd8');
  await visit.button('Play on').click();
  await visit.shows('headline', 'No moves left');
});

test('a pupil may move before the goal is proved, and is judged when it is', async () => {
  const visit = await host.visit('<endgame-board mode="practice"></endgame-board>');
  const early = await visit.run(`new Promise((resolve) => {
    board.addEventListener('endgame-position', async () => {
      const isGoalShown = board.shadowRoot.textContent.includes('to play and');
      resolve([isGoalShown, await board.play('Kb2')]);
    }, { once: true });
    board.fen = '8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w';
  })`);
  expect(early).toEqual([false, true]);
  await visit.shows('feedback', 'Kb2 gives the win away.');
});

test.each([
  ['its last move', '1... Ke7 2. Ke5 *', 'White to play'],
  ['its variations', '1... Kd8 (1... Ke7? { No. }) 2. Kd5 *', 'Black to play'],
])('an interactive lesson with no Orientation tag shows the pupil’s side by %s', async (_name, moves, headline) => {
  const pgn = `[FEN "4k3/8/8/8/3KP3/8/8/8 b"] [ChapterMode "gamebook"] ${moves}`;
  await (await host.visit(`<endgame-board mode="practice">${pgn}</endgame-board>`)).shows('headline', headline);
});

test('a board reads a lesson in the letters of its language', async () => {
  const visit = await host.visit(
    '<endgame-board lang="fr">[FEN "8/8/4k3/8/4K3/8/4P3/8 w"] 1. Rd4 Rd6 *</endgame-board>',
  );
  await visit.reaches('Kd4 Kd6');
});
