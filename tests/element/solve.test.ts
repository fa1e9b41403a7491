import { expect, test } from 'vitest';
import { moveAssumptions } from '../../js/src/element/solving/assumptions.ts';
import { axeViolations } from '../support/browser.ts';
import { example, tag, useHost, type Visit } from './host.ts';

const host = useHost();

/** Two pawns against one. Black holds with Ke7. The tables take minutes to build. */
const PAWNS = '8/8/4k3/4p3/4P3/3PK3/8/8 b - - 0 1';
/** Six men. Only Kc3 draws. */
const OPPOSITION = '8/8/8/1p1k4/1P3p2/3K1P2/8/8 w - - 0 1';
/** Seven men, far more than a few seconds can prove. */
const HARD = '8/5pk1/r7/8/8/6P1/1R3PK1/8 w - - 0 1';

const configure = (options: string) =>
  `<script type="module">import { configureBoards } from '${host.cdn.url}element.js'; configureBoards(${options});</script>`;

/** On a busy machine the first ten seconds may not be enough, so this goes on for as long as the board offers to. */
async function proves(visit: Visit, part: string, text: string): Promise<void> {
  await expect
    .poll(async () => {
      await visit.button(/^Solve for longer/).evaluateAll(([button]) => (button as HTMLElement)?.click());
      return (await visit.part(part).allTextContents()).join('\n');
    })
    .toContain(text);
}

test('a position without tables is solved unasked, and its DTZ waits for a click', async () => {
  const visit = await host.visit(tag(PAWNS, 'metric="dtz"'));
  await proves(visit, 'headline', 'Draw');
  await visit.shows('cost', 'Distances need further tables.');
  expect(await visit.part('moves').textContent()).not.toMatch(/Mate in|DTZ/);
  expect((await visit.heard('endgame-solution')).at(-1)).toMatchObject({ fen: PAWNS, solution: { category: 'draw' } });
  expect(await axeViolations(visit.page)).toEqual([]);

  await visit.button('Play the best move').click();
  await proves(visit, 'verdict', 'DrawWhite to move');
  expect([await visit.tablebase('list()'), await visit.heard('endgame-error')]).toEqual([[], []]);
});

test('a proved win says how far the mate is, and offers no build for that', async () => {
  const visit = await host.visit(tag('8/k7/3Q4/p2P4/P2PK3/8/8/8 w'));
  await expect.poll(() => visit.part('headline').textContent()).toMatch(/^White mates in (at most )?[4-6]$/);
  await expect.poll(() => visit.part('moves').textContent()).toMatch(/Mate in ≤?\s?\d/);

  const fiveMen = await host.visit(tag('8/8/8/4k3/8/3PP3/2P1K3/8 w'));
  await expect.poll(() => fiveMen.part('headline').textContent()).toMatch(/^White mates in/);
  expect(await fiveMen.part('cost').count()).toBe(0);
});

test('a solved position is practised to mate by following the hints', async () => {
  const visit = await host.visit(tag('8/8/8/1p1k4/1P3p2/5P2/2K5/8 b', 'mode="practice"'));
  await proves(visit, 'headline', 'Black to play and win');
  await visit.followHints();
  expect(await visit.heard('endgame-done')).toMatchObject([{ success: true, reason: 'checkmate', mistakes: 0 }]);
});

test('every move of a position with six men gets its result', async () => {
  const visit = await host.visit(tag(OPPOSITION));
  await proves(visit, 'move-loss', 'Ke2');
  const rows = async () => (await visit.part('move').allTextContents()).sort();
  await expect.poll(rows).toEqual(['Kc2?', 'Kc3!', 'Kd2?', 'Ke2?']);
  await visit.shows('headline', 'Draw');
  await expect.poll(() => visit.part('solving').count()).toBe(0);
});

test('in a solved exercise a mistake is refuted, and a good move meets the task', async () => {
  const visit = await host.visit(tag(OPPOSITION, 'mode="practice" task="hold 2"'));
  await proves(visit, 'headline', 'White to play and draw');
  await visit.play('Kd2');
  await proves(visit, 'feedback', 'Kd2 loses.');
  await expect.poll(() => visit.heard('endgame-mistake')).toMatchObject([{ outcome: 'loss', better: ['Kc3'] }]);
  await visit.button('Take back').click();
  await visit.play('Kc3');
  await proves(visit, 'feedback', 'Your move');
  await visit.play(await visit.run('board.solution.moves[0].san'));
  await expect.poll(() => visit.heard('endgame-done')).toMatchObject([{ success: true, mistakes: 1, assumed: false }]);
});

test('what is not proved in time is not shown as a result, and solving can go on and be stopped', async () => {
  const visit = await host.visit(configure('{ askAbove: { seconds: 0.2 } }') + tag(HARD));
  await visit.shows('solving', 'Not all is proved yet.');
  expect(await visit.part('headline').textContent()).toMatch(/^White to move$|at least a draw$/);
  expect(await visit.button('Play the best move').getAttribute('aria-disabled')).toBe('true');
  await visit.button('Solve for longer (about 30 s)').click();
  await visit.button('Stop').click();
  await visit.button('Solve for longer (about 60 s)').waitFor();
  expect(await visit.heard('endgame-error')).toEqual([]);
});

test('an open bound is shown as one, and a move that cannot be judged is no mistake', async () => {
  const visit = await host.visit('');
  // The real solver, but it forgets half of what it has proved, as if its time had run out.
  await visit.run(`import('${host.cdn.url}element.js').then(async ({ configureBoards, sharedTablebase }) => {
    const real = await sharedTablebase();
    async function solve(fen, { onBounds, ...options }) {
      const solution = await real.solve(fen, { ...options, seconds: 200 });
      const least = fen === '${OPPOSITION}' ? solution.least : 'loss';
      const moves = solution.moves.map((move, index) => ({ ...move, least: index ? 'loss' : least, most: 'win', outcome: 'unknown' }));
      return { ...solution, least, most: 'win', exact: false, category: 'unknown', stopped: 'time', moves };
    }
    configureBoards({ tablebase: { ...real, solve } });
    document.body.insertAdjacentHTML('beforeend', '${tag(OPPOSITION, 'goal="draw" task="move"')}');
  })`);
  await visit.shows('headline', 'White has at least a draw');
  await visit.shows('moves', 'At least a drawKc3Not known');
  await visit.set({ mode: 'practice' });
  await visit.play('Kd2');
  await visit.shows('solving', 'Not all is proved yet.');
  await visit.shows('feedback', 'Kd2 is not proved yet');
  await visit.button('Play on').click();
  await visit.shows('feedback', 'Your move');
  expect([await visit.heard('endgame-mistake'), await visit.heard('endgame-done')]).toEqual([[], []]);
});

test('a result that rests on assumptions says so, and they follow the men', async () => {
  const visit = await host.visit(example('solving.md', 'html', 'assume=', host.cdn));
  await proves(visit, 'headline', 'White wins, under the assumptions');
  await visit.shows('moves', 'Winning, under the assumptions');
  await visit.run('board.assume = { confine: [{ man: "c3", squares: ["d3"] }], still: ["c6"] }');
  await visit.play('Kd3');
  expect(await visit.run('board.assumptions.confine')).toEqual([{ man: 'd3', squares: ['d3', 'c3'] }]);
  await visit.set({ assume: '{"stay": 1}' });
  await visit.shows('error', 'is not understood');
  await proves(visit, 'headline', 'Draw');
  expect(await visit.part('panel').textContent()).not.toContain('under the assumptions');
});

test('assumptions follow a man through a capture, castling and a move taken back', () => {
  const before = '4k3/8/8/3p4/4P3/8/7P/4K2R w K - 0 1';
  const assumed = { confine: [{ man: 'h1', squares: ['f1'] }], still: ['e4', 'h2'], keep: ['d5', 'e4'] };
  const captured = '4k3/8/8/3P4/8/8/7P/4K2R b K - 0 1';
  expect(moveAssumptions(assumed, before, captured, 'e4', 'd5')).toMatchObject({ still: ['h2'], keep: ['d5'] });
  expect(moveAssumptions({ keep: ['d5'] }, captured, before, 'd5', 'e4').keep).toEqual(['e4']);
  const castled = '4k3/8/8/3p4/4P3/8/7P/5RK1 b - - 1 1';
  expect(moveAssumptions(assumed, before, castled, 'e1', 'g1').confine).toEqual([{ man: 'f1', squares: ['f1', 'h1'] }]);
  const breached = '4k3/8/8/3p4/4P3/8/7P/4K1R1 b - - 1 1';
  expect(moveAssumptions(assumed, before, breached, 'h1', 'g1').confine).toEqual([]);
});
