// Whatever `solve` can prove, every feature can use, and none of them starts a long build for a result.
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Finish, Plan, StudyReport, TablebaseError } from 'endgame-tablebase';
import { describe, expect, onTestFinished, test } from 'vitest';
import { rangeHost } from '../library/range-host.ts';
import { folder } from '../library/toy.ts';
import { serve } from '../support/server.ts';
import { sharedTables } from '../support/tables.ts';
import { chromium, node } from './places.ts';

const browser = chromium();
const FINE_70 = '8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1';
/** Tables can hold it, but they would take minutes. */
const FIVE_MEN = '8/8/4k3/4p3/4P3/3PK3/8/8 w - - 0 1';
const HARD = '8/5pk1/r5p1/8/8/6P1/1R3PK1/8 w - - 0 1';
const MATE_IN_TWO = '2k5/7Q/8/3K4/8/8/8/8 w - - 0 1';
/** Enough on any machine, so that no result depends on its speed. */
const AMPLE = { seconds: 200 };

describe.each([node, browser.plain])('in $name', ({ run }) => {
  test("the move, the map and Lichess's answer for Fine's position 70", async () => {
    const got = await run(async (tb, _tools, fen) => {
      const options = { seconds: 200 };
      return {
        best: await tb.bestMove(fen, options),
        map: await tb.heatmap(fen, 'a1', options),
        fetched: await (await tb.fetch(`/standard?fen=${fen}`, options)).json(),
        stored: await tb.list(),
      };
    }, FINE_70);
    expect(got.best).toMatchObject({ san: 'Kb1', outcome: 'win', category: 'loss', dtm: null });
    expect(got.fetched).toMatchObject({
      category: 'win',
      moves: [{ san: 'Kb1' }, { category: 'draw' }, { category: 'draw' }],
    });
    expect([got.map.stopped, got.stored]).toEqual([null, []]);
    expect(got.map.squares[0]).toMatchObject({ square: 'a1', least: 'win', most: 'win', category: 'win', dtm: null });
    expect(new Set(got.map.squares.map((square) => square?.category))).toEqual(new Set(['win', 'draw', undefined]));
  });
});

test('the map of a pawn agrees with solve on each square', () =>
  node.run(async (tb) => {
    const { squares } = await tb.heatmap('8/8/4k3/8/4K3/8/4P3/8 b', 'e2', { ...AMPLE, mayGet: () => false });
    const tried = squares.filter((square) => square !== null);
    const probed = await Promise.all(tried.map(async ({ fen }) => (await tb.probe(fen, { metrics: [] })).category));
    expect([tried.map(({ category }) => category), new Set(probed).size]).toEqual([probed, 2]);
  }));

test('a position that tables could hold gets no long build, unless that is agreed to', () =>
  node.run(async (tb) => {
    expect((await tb.heatmap(FIVE_MEN, 'e3', { seconds: 200 })).squares[20]).toMatchObject({ category: 'draw' });
    const plans: Plan[] = [];
    await tb.bestMove(FIVE_MEN, { ...AMPLE, mayGet: (plan) => plans.push(plan) < 0 });
    expect(plans.at(-1)?.missing.map(({ table }) => table)).toContain('KPPvKP.dtm');
    expect(await tb.list()).toEqual([]);
  }));

test('a proved line ends in mate, and one that is cut short says so', () =>
  node.run(async (tb) => {
    const line = await tb.mainline('8/8/8/1p1k4/1P3p2/5P2/2K5/8 b', AMPLE);
    expect(line).toMatchObject({ winner: 'b', stopped: null, dtz: null });
    expect(line.mainline.at(-1)?.san).toMatch(/#$/);
    expect(await tb.mainline(HARD, { seconds: 0 })).toMatchObject({ mainline: [], winner: null, stopped: 'time' });
    expect(await tb.mainlinePgn(HARD, { seconds: 0 })).toMatch(/\[Result "\*"].*the time ran out\. } \*\n$/s);
    expect(await tb.bestMove(HARD, { seconds: 0 })).toMatchObject({ outcome: 'unknown', rank: null });
    expect(await tb.heatmap(HARD, 'g2', { seconds: 0 })).toMatchObject({ stopped: 'time' });
    expect((await tb.fetch(`/standard/mainline?fen=${HARD}`, { seconds: 0 })).status).toBe(503);
    await expect(tb.probe(HARD)).rejects.toThrow(/8 men.*Use solve/);
  }));

describe('solve', () => {
  test('proves just the moves that are named', () =>
    node.run(async (tb) => {
      const { moves, stopped } = await tb.solve(FINE_70, { ...AMPLE, moves: ['Kb2', 'a1a2'] });
      expect([stopped, ...moves.filter(({ san }) => san !== 'Kb1').map(({ outcome }) => outcome)]).toEqual([
        null,
        'draw',
        'draw',
      ]);
      await expect(tb.solve(FINE_70, { moves: ['Kc3'] })).rejects.toThrow('must be a legal move, not "Kc3"');
    }));

  test('counts a third repetition as a draw, with tables and without', () =>
    node.run(async (tb) => {
      const twice = Array(2).fill('2k5/7Q/2K5/8/8/8/8/8 b - - 1 1');
      for (const metrics of [undefined, ['dtm'] as const]) {
        const { category, moves } = await tb.solve(MATE_IN_TWO, { ...AMPLE, history: twice, metrics });
        expect([category, moves[0]?.outcome, moves.find(({ san }) => san === 'Kc6')?.outcome]).toEqual([
          'win',
          'win',
          'draw',
        ]);
      }
    }));

  test('gives the distances that a mirror has, from its pages', async () => {
    const mirror = await serve({ root: await sharedTables(['KQvK']), fault: rangeHost().fault });
    onTestFinished(mirror.close);
    await node.run(
      async (tb) => {
        expect(await tb.solve(MATE_IN_TWO, { ...AMPLE, without: ['mirror'] })).toMatchObject({
          category: 'win',
          dtz: null,
        });
        expect(mirror.requests).toEqual([]);
        const solution = await tb.solve(MATE_IN_TWO, { ...AMPLE, without: ['proof'] });
        expect(solution).toMatchObject({ category: 'win', dtz: 3, dtm: 3, mateWithin: 3 });
        expect([solution.moves[0], await tb.list()]).toMatchObject([{ san: 'Kc6', dtm: -2, mateWithin: 2 }, []]);
      },
      undefined,
      { mirror: mirror.url },
    );
  });

  test.skipIf(process.platform === 'win32')('reads Syzygy files, of which a bad one is named and skipped', () =>
    node.run(async (tb) => {
      const files = folder();
      // The header of this file says that White always wins, so it needs no more.
      const men = [6, 14, 5, 4, 4, 4].map((code) => code * 0x11);
      const alwaysWon = Buffer.from([0x71, 0xe8, 0x23, 0x5d, 1, 0, ...men, 0x80, 4, 0x80, 0, ...Array(64).fill(0)]);
      writeFileSync(join(files, 'KQRRRvK.rtbw'), alwaysWon);
      writeFileSync(join(files, 'KQvK.rtbw'), alwaysWon.subarray(0, 40));
      symlinkSync(join(files, 'gone'), join(files, 'KBvK.rtbw'));
      const warnings: TablebaseError[] = [];
      expect(await tb.addSyzygy(files, { onWarning: (warning) => warnings.push(warning) })).toEqual(['KQRRRvK.rtbw']);
      expect(warnings.map(({ message }) => /K\w+\.rtbw/.exec(message)?.[0]).sort()).toEqual(['KBvK.rtbw', 'KQvK.rtbw']);
      expect(await tb.solve('8/8/8/5k2/8/8/RR6/KRQ5 b', { without: ['proof'] })).toMatchObject({ category: 'loss' });
    }),
  );
});

describe('studies', () => {
  const kinds = ({ moves }: StudyReport) =>
    moves.flatMap((step) => step.alternatives.map(({ san, kind }) => `${san} ${kind}`));
  const check = (fen: string, moves: string, seconds = 200) =>
    node.run((tb) => tb.checkStudy(`[FEN "${fen}"]\n\n${moves}`, { seconds }));

  test('a cook is found with six men', async () => {
    const report = await check('7k/8/6K1/8/n2n4/8/8/R2R4 w', '1. Rxa4 1-0', 20);
    expect([report.sound, kinds(report)]).toEqual([false, expect.arrayContaining(['Rxd4 cook'])]);
  });

  test("Morphy's mate in two is sound, and so is one that a comment announces", async () => {
    const morphy = await check('kbK5/pp6/1P6/8/8/8/8/R7 w', '[Stipulation "#2"] 1. Ra6 bxa6 2. b7# 1-0');
    const announced = await check('8/k1P5/2K5/8/8/8/8/8 w', '{White to play and mate in 2} 1. c8=R Ka6 2. Ra8# 1-0');
    expect([morphy.sound, announced.sound, kinds(morphy), kinds(announced)]).toEqual([true, true, [], []]);
  });

  test("Réti's study of 1928 holds, and its key is the only move", async () => {
    const report = await check('8/6p1/k1P2p1p/7K/8/8/8/8 w', '1. Kg6 Kb6 2. Kxg7 h5 3. Kxf6 h4 4. Ke5 1/2-1/2');
    expect(report).toMatchObject({ aim: 'draw', holds: true });
    expect(report.moves[0]).toMatchObject({ works: true, alternatives: [] });
  });

  test('a move that was not checked is never the only one', async () => {
    const report = await check(HARD, '1. Rb7 1/2-1/2', 0);
    expect(report).toMatchObject({ sound: null, holds: null, moves: [{ works: null }] });
    expect(kinds(report)).toContain('Rb8 unchecked');
  });
});

test("a list keeps each game's own first position, as do the exercises of a review", () =>
  node.run(async (tb) => {
    const fen = '8/8/1p3k2/8/P1P2K1P/8/8/8 w - - 0 1';
    expect(await tb.startPositions(`[FEN "${fen}"] *\n\n[FEN "${fen}"] 1. c5 bxc5 2. a5 *`)).toMatchObject([
      { fen },
      { fen },
    ]);
    const reviewed = await tb.review('[FEN "8/8/8/1p1k4/1P3p2/3K1P2/8/8 w"] 1. Kd2 Kc4 *', AMPLE);
    const [exercise] = reviewed.select().exercises;
    expect(await tb.startPositions(exercise?.pgn ?? '')).toMatchObject([
      { fen: '8/8/8/1p1k4/1P3p2/3K1P2/8/8 w - - 0 1' },
    ]);
  }));

describe.each([node, browser.plain])('the mate, in $name', ({ run }) => {
  test('the verdict is told first, then a bound, and then the exact distance', async () => {
    const states = await run(async (tb) => {
      const states: [string, number | null, number | null][] = [];
      await tb.solve('8/8/4k3/8/8/3PK3/8/8 w', {
        moves: 'best',
        seconds: 200,
        onBounds: ({ category, mateWithin, dtm }) => states.push([category, mateWithin, dtm]),
      });
      return { states, dtm: (await tb.probe('8/8/4k3/8/8/3PK3/8/8 w')).dtm };
    });
    expect(states.states).toContainEqual(['win', null, null]);
    expect(states.states.at(-1)).toEqual(['win', states.dtm, states.dtm]);
  });

  test('`finish` says how far it is worked out', async () => {
    const [verdict, bound, refused] = await run(async (tb, _tools, fen) => {
      const within = async (finish: Finish) => (await tb.solve(fen, { finish, seconds: 200 })).mateWithin;
      return [await within('verdict'), await within('bound'), await within('soon' as Finish).catch(String)];
    }, FINE_70);
    expect([verdict, bound, refused]).toEqual([null, expect.any(Number), expect.stringContaining('finish')]);
  });
});
