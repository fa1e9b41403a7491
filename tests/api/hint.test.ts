// An engine's hint: a toy engine that knows no chess under Node, and Stockfish in Chromium.
import { join } from 'node:path';
import type { Bound } from 'endgame-tablebase';
import { expect, test, vi } from 'vitest';
import { movesInPlay } from '../../js/src/api/solve/bounds.ts';
import { root } from '../support/paths.ts';
import { chromium, node, runIn } from './places.ts';

const browser = chromium();
const GIVEN = {
  toy: [process.execPath, join(root, 'tests/engine/toy-engine.js')],
  onlyA4: '8/8/8/8/8/8/P1k5/K7 w - - 0 1',
  /** Only Kc3 draws. */
  opposition: '8/8/8/1p1k4/1P3p2/3K1P2/8/8 w - - 0 1',
  /** A middlegame, in which Nxg5 wins the queen. */
  middlegame: 'rnb1kbnr/pppp1ppp/8/4p1q1/4P3/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3',
  mated: '7k/5K2/7R/8/8/8/8/8 b - - 0 1',
};

test.each<[moves: string, inPlay: string]>([
  ['loss-win loss-draw loss-loss', 'loss-win loss-draw'],
  ['draw-win loss-win loss-draw draw-draw', 'draw-win loss-win'],
  ['draw-draw loss-win loss-draw draw-draw', 'draw-draw loss-win draw-draw'],
  ['win-win draw-win', 'win-win'],
])('of moves with the bounds %s, those with %s are in play', (moves, inPlay) => {
  const bounded = moves.split(' ').map((text) => {
    const [least, most] = text.split('-') as [Bound, Bound];
    return { text, least, most };
  });
  expect(movesInPlay(bounded).map(({ text }) => text)).toEqual(inPlay.split(' '));
});

test('a proved move needs no engine', async () => {
  const hints = await node.run(async (tb, _tools, { onlyA4, mated }) => {
    const options = { engine: 'no such engine', solveSeconds: 200 };
    return [await tb.hint(onlyA4, options), await tb.hint(mated, options)];
  }, GIVEN);
  expect(hints).toMatchObject([
    { move: { san: 'a4' }, estimate: null, solution: { category: 'win' } },
    { move: null, estimate: null, solution: { category: 'loss' } },
  ]);
});

test('with no engine installed it gives what is proved, and says what to install', async () => {
  vi.stubEnv('PATH', '');
  const hint = await node.run((tb, _tools, { middlegame }) => tb.hint(middlegame, { solveSeconds: 200 }), GIVEN);
  expect(hint).toMatchObject({ move: null, estimate: null, solution: { stopped: 'too-complex' } });
  expect(hint.notice).toContain('Install Stockfish');
});

test('an engine chooses only among the moves in play, and its score changes no bound', async () => {
  const { solution, hint } = await node.run(async (tb, _tools, { opposition, toy }) => {
    // True bounds, as they would be if the time had run out before the first two moves were settled.
    const solved = await tb.solve(opposition, { seconds: 200 });
    const open = { least: 'loss', most: 'win' } as const;
    const moves = solved.moves.map((move, index) => (index < 2 ? { ...move, ...open } : move));
    const solution = { ...solved, ...open, exact: false, category: 'unknown' as const, moves };
    return { solution, hint: await tb.hint(opposition, { engine: toy, solution }) };
  }, GIVEN);
  const [first, second] = solution.moves;
  expect(solution.moves.map(({ most }) => most)).toEqual(['win', 'win', 'loss', 'loss']);
  expect(hint).toMatchObject({
    solution,
    move: second,
    estimate: { engine: 'Toy Engine', score: { cp: 17 }, depth: 2, searched: [first?.uci, second?.uci] },
  });
  expect(hint.estimate?.line).toMatchObject([{ san: second?.san }]);
});

test('a bad option or a bad engine is named, and the next call works', async () => {
  const seen = await node.run(async (tb, { ending }, { middlegame, onlyA4, toy }) => {
    const script = (text: string) => [toy[0] as string, '-e', text];
    const stubborn = script('process.stdin.on("data", () => console.log("uciok\\nreadyok\\nbestmove a1a8"))');
    const solution = await tb.solve(middlegame);
    return [
      await ending(tb.hint('nonsense')),
      await ending(tb.hint(middlegame, { engine: [] })),
      await ending(tb.hint(middlegame, { engine: toy, seconds: -1 })),
      await ending(tb.hint(onlyA4, { engine: toy, solution })),
      await ending(tb.hint(middlegame, { engine: toy, solution: { ...solution, assumed: true } })),
      await ending(tb.hint(middlegame, { engine: 'no such engine', solution })),
      await ending(tb.hint(middlegame, { engine: stubborn, solution })),
      await ending(
        tb.hint(middlegame, { engine: script('process.stdin.resume()'), solution, signal: AbortSignal.timeout(200) }),
      ),
      await ending(tb.hint(middlegame, { engine: toy })),
    ];
  }, GIVEN);
  const expected = [
    /^invalid-fen/,
    /^unsupported: Under Node, engine must be a program/,
    /^unsupported: seconds must be/,
    /^unsupported: solution must be/,
    /^unsupported: .*assumptions/,
    /^unsupported: The engine no such engine was not found/,
    /^unsupported: The engine chose a1a8, which is not among/,
    /^AbortError/,
    /^resolved$/,
  ];
  expect(seen).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test('in a browser, Stockfish gives an estimate for a position that cannot be solved', async () => {
  const mounts = { 'engine/': join(root, 'node_modules', 'stockfish', 'bin') };
  const { hint, alone, refusal } = await browser.withPage({ mounts }, (page) =>
    runIn(
      page,
      async (tb, { ending }, { middlegame }) => ({
        alone: await tb.hint(middlegame),
        refusal: await ending(tb.hint(middlegame, { engine: 'absent.js' })),
        hint: await tb.hint(middlegame, { engine: 'engine/stockfish-19-lite-single.js' }),
      }),
      GIVEN,
    ),
  );
  expect(alone).toMatchObject({
    move: null,
    solution: { most: 'win' },
    notice: expect.stringContaining('npm package stockfish'),
  });
  expect(refusal).toBe('unsupported: The engine absent.js could not be loaded.');
  expect(hint).toMatchObject({
    move: { san: 'Nxg5', outcome: 'unknown' },
    solution: { category: 'unknown', least: 'loss', most: 'win' },
    estimate: { engine: expect.stringContaining('Stockfish'), score: { cp: expect.toSatisfy((cp) => cp > 500) } },
  });
});
