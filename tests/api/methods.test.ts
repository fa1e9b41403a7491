import type { Progress } from 'endgame-tablebase';
import { describe, expect, test } from 'vitest';
import { chromium, node } from './places.ts';

const MATE_IN_TWO = '2k5/7Q/8/3K4/8/8/8/8 w - - 0 1';
const browser = chromium();

describe.each([node, browser.isolated, browser.plain])('in $name', ({ run, name }) => {
  test('a probe gives its verdict before DTM is built, and then every move', async () => {
    const got = await run(async (tb, _tools, fen) => {
      const events: string[] = [];
      const onProgress = ({ table }: Progress) => events.push(table);
      const answer = await tb.probe(fen, { onProgress, onVerdict: ({ category }) => events.push(category) });
      return { answer, events, threads: tb.threads, memory: tb.peakMemoryBytes, stored: await tb.list() };
    }, MATE_IN_TWO);
    expect(got.answer).toMatchObject({ category: 'win', dtz: 3, precise_dtz: 3, dtm: 3, dtc: null });
    expect(got.answer.moves[0]).toMatchObject({ san: 'Kc6', category: 'loss', outcome: 'win', note: '!', dtm: -2 });
    expect(got.events.filter((event) => event === 'win')).toHaveLength(1);
    expect(got.events.indexOf('win')).toBeLessThan(got.events.indexOf('KQvK.dtm'));
    expect(got.stored.map(({ table }) => table).sort()).toEqual(['KQvK.dtm', 'KQvK.dtz', 'KQvK.wdl']);
    expect(got.threads).toBe(name === browser.plain.name ? 1 : 2);
    expect(got.memory).toBeGreaterThan(1 << 20);
  });

  test('the other questions about a position', async () => {
    const got = await run(
      async (tb, _tools, fen) => ({
        wdl: await tb.wdl(fen),
        afterWdl: (await tb.list()).map(({ table }) => table),
        line: await tb.mainline(fen),
        pgn: await tb.mainlinePgn('2k5/7Q/2K5/8/8/8/8/8 b - - 1 7'),
        best: await tb.bestMove(fen),
        testing: await tb.bestMove(fen, { style: 'testing', seed: 0.25, history: [fen] }),
        mated: await tb.bestMove('1k6/1Q6/2K5/8/8/8/8/8 b'),
        heatmap: await tb.heatmap(fen, 'H7'),
        described: await tb.describe(fen.replaceAll(' ', '_')),
        typed: [await tb.parseMove(fen, 'kc6'), await tb.parseMove(fen, 'Ke8')],
      }),
      MATE_IN_TWO,
    );
    expect(got).toMatchObject({ wdl: 'win', afterWdl: ['KQvK.wdl'], best: { san: 'Kc6' }, mated: null });
    expect(got.line).toMatchObject({ winner: 'w', mainline: [{ san: 'Kc6' }, { dtm: 1 }, { dtm: null }] });
    expect(got.pgn).toMatch(/\[FEN "2k5\/7Q\/2K5\/8\/8\/8\/8\/8 b - - 1 7"]\n\n7\.\.\. K[bd]8 8\. Q[bd]7# 1-0\n$/);
    expect(got.testing?.outcome).toBe('win');
    expect([got.heatmap.squares[55]?.dtm, got.heatmap.squares[58]]).toEqual([3, null]);
    expect(got.described).toMatchObject({ fen: MATE_IN_TWO, ending: 'KQvK', men: 3 });
    expect(got.typed).toMatchObject([{ uci: 'd5c6' }, null]);
  });

  test('questions about whole tables', async () => {
    const got = await run(async (tb, { all }) => {
      const flat = await tb.exportFlat('KRvK', { turn: 'black' });
      const blackToMove = await all(tb.search('KRvK', { turn: 'black', distance: [30, Infinity], limit: 3 }));
      // Leaving a stream early must not hold up what comes after it.
      for await (const _ of tb.search('KRvK')) break;
      const draw = { outcome: 'draw', seed: 5 } as const;
      return {
        stats: await tb.stats('kkr', { metric: 'dtm' }),
        verified: await tb.verify('KRvK', { sample: 300 }),
        zugzwangs: (await all(tb.zugzwangs('KPvK'))).length,
        blackToMove,
        samples: [await tb.sample('KPvK', draw), await tb.sample('KPvK', draw)],
        none: await tb.sample('KRvK', { outcome: 'loss', turn: 'white' }),
        flat: [flat.name, await flat.slice(1, 6).text()],
      };
    });
    expect(Math.max(...Object.keys(got.stats.white.win).map(Number))).toBe(31);
    expect(got.stats.longest[0]?.plies).toBe(-32);
    expect(got.verified).toMatchObject({ ending: 'KRvK', ok: true, errors: 0 });
    expect(got.verified.positions).toBeGreaterThanOrEqual(300);
    expect(got).toMatchObject({ zugzwangs: 80, none: null, flat: ['KRvK.dtm.black.npy', 'NUMPY'] });
    expect(got.blackToMove.map(({ fen }) => fen.split(' ')[1])).toEqual(['b', 'b', 'b']);
    expect(got.samples[0]?.outcome).toBe('draw');
    expect(got.samples[1]).toEqual(got.samples[0]);
  });

  test('games and studies', async () => {
    const got = await run(async (tb, _tools, fen) => {
      const blunder = `[FEN "${fen}"]\n\n1. Qb7+ Kxb7 1/2-1/2\n\n`;
      const plan = await tb.planPgn(blunder);
      const { games, pgn } = await tb.annotate(new Blob([blunder.repeat(70)]));
      return {
        planned: plan.missing.map(({ table }) => table),
        mistakes: games.map(({ mistakes }) => mistakes.map(({ san }) => san).join()),
        exported: pgn.match(/\[FEN /g)?.length,
        starts: await tb.startPositions(new TextEncoder().encode(blunder)),
        study: await tb.checkStudy(`${blunder}[FEN "${fen}"]\n\n1. Kc6 Kb8 2. Qb7# 1-0`, { game: 2 }),
      };
    }, MATE_IN_TWO);
    expect(got.planned).toContain('KQvK.wdl');
    expect(got.mistakes).toEqual(Array(70).fill('Qb7+'));
    expect(got).toMatchObject({ exported: 70, starts: [{ fen: MATE_IN_TWO }], study: { holds: true, sound: false } });
  });

  test('a bitbase answers at once, by FEN and by squares', async () => {
    const got = await run(async (tb, { ending }) => {
      const bitbase = await tb.bitbase(['KPvK']);
      // The side to move loses the opposition: Ke5 and Pe4 against Ke7.
      const men = [36, 6, 28, 1, 52, 14];
      const answers = [
        bitbase.wdl('8/4k3/8/4K3/4P3/8/8/8 w'),
        bitbase.probe(men, 'white'),
        bitbase.probe(men, 'black'),
      ];
      const refusal = (men: number[]) => ending(Promise.resolve().then(() => bitbase.probe(men, 'white')));
      const refusals = [await refusal([64, 6]), await refusal([0, 7]), await refusal([0, 6, 9, 5, 63, 14, 1])];
      const { bytes } = bitbase;
      bitbase.close();
      return { answers, bytes, refusals: [...refusals, await refusal(men)] };
    });
    expect(got.answers).toEqual(['draw', 'draw', 'loss']);
    expect(got.bytes).toBeGreaterThan(10_000);
    expect(got.refusals.map((refusal) => refusal.split(':')[0])).toEqual([
      ...Array(3).fill('illegal-position'),
      'unsupported',
    ]);
  });

  test('planning, pinning, exporting, removing and importing', async () => {
    const got = await run(async (tb, { ending }) => {
      const promotes = '8/4P1k1/8/4K3/8/8/8/8 w';
      const changed = new Set<string>();
      const queued = new Set<string>();
      tb.onChange((tables) => void tables.map((table) => changed.add(table)));
      tb.onQueue(() => void tb.queue().map(({ action }) => queued.add(action)));
      const planned = (await tb.plan('KPvK')).missing.map(({ table }) => table).sort();
      await tb.ensure('KPvK', { priority: 'background' });
      const stored = (await tb.list()).map(({ table }) => table).sort();
      const line = await tb.mainline(promotes, { missing: 'fail' });
      const pinned = async () => [...new Set((await tb.list()).filter((t) => t.pinned).map((t) => t.ending))].sort();
      await tb.pin('KPvK');
      const pins = [await pinned()];
      await tb.unpin('KPvK');
      pins.push(await pinned());
      const file = await tb.export('KPvK');
      await tb.remove('3');
      const afterRemoval = await ending(tb.wdl(promotes, { missing: 'fail' }));
      await tb.import(file);
      const left = (await tb.plan(promotes)).missing;
      const { usedBytes } = await tb.storage();
      const sets = [(await tb.endings('5')).length, await tb.endings(['krkrp'])];
      return {
        planned,
        stored,
        line,
        pins,
        afterRemoval,
        left,
        usedBytes,
        sets,
        changed: [...changed].sort(),
        queued: [...queued],
      };
    });
    expect(got.stored).toContain('KQvK.dtm');
    expect(got).toMatchObject({ planned: got.stored, changed: got.stored, queued: ['build'], line: { winner: 'w' } });
    expect(got.pins).toEqual([['KBvK', 'KNvK', 'KPvK', 'KQvK', 'KRvK'], []]);
    expect(got.afterRemoval).toMatch(/^missing-table: /);
    expect(got).toMatchObject({ left: [], sets: [145, ['KRPvKR']] });
    expect(got.usedBytes).toBeGreaterThan(0);
  });

  test("fetch has the Lichess server's shapes and statuses", async () => {
    const got = await run(async (tb, _tools, fen) => {
      const ask = async (path: string) => {
        const response = await tb.fetch(`https://tablebase.lichess.ovh${path}`);
        return [response.status, response.ok ? await response.json() : await response.text()];
      };
      const start = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR_w_KQkq_-_0_1';
      return [
        await ask(`/standard?fen=${fen.replaceAll(' ', '_')}`),
        await ask(`/standard/mainline?fen=${encodeURIComponent(fen)}`),
        await ask(`/standard?fen=${start}`),
        await ask(`/standard/mainline?fen=${start}`),
        await ask('/standard?fen=nonsense'),
        await ask('/standard/mainline?fen=8/8/8/8/8/8/8/K7_w'),
        await ask('/standard'),
        await ask(`/atomic?fen=${fen}`),
      ];
    }, MATE_IN_TWO);
    expect(got.map(([status]) => status)).toEqual([200, 200, 200, 404, 400, 400, 400, 404]);
    expect(got[0]?.[1]).toMatchObject({ category: 'win', dtz: 3, dtm: 3, variant_win: false });
    expect(got[1]?.[1]).toMatchObject({ winner: 'w', dtz: 3 });
    expect(got[2]?.[1]).toMatchObject({ category: 'unknown', moves: { length: 20 } });
  });

  test('bad input is named, and the next call works', async () => {
    const got = await run(async (tb, { ending, all }, fen) => {
      const wrong = (value: unknown) => value as never;
      const refusals = [
        await ending(tb.probe('8/8/8 w')),
        await ending(tb.probe(wrong(undefined))),
        await ending(tb.probe('8/'.repeat(2_000_000))),
        await ending(tb.probe('8/8/8/8/8/8/8/K7 w')),
        await ending(tb.probe('kqr5/8/8/8/8/8/8/5RQK w')),
        await ending(tb.probe(fen, { missing: 'fail' })),
        await ending(tb.probe(fen, { metrics: [wrong('dtx')] })),
        await ending(tb.probe(fen, { rule50: wrong('no') })),
        await ending(tb.probe(fen, wrong('dtz'))),
        await ending(tb.heatmap(fen, 'z9')),
        await ending(tb.stats('KXvK')),
        await ending(tb.ensure(wrong([7]))),
        await ending(all(tb.search('KQvK', { distance: -1 }))),
        await ending(tb.annotate(wrong(42))),
        await ending(tb.import(wrong('tables'))),
        await ending(tb.addSyzygy(wrong(null))),
      ];
      const next = await tb.wdl(fen);
      await tb.close();
      return { refusals, next, closed: await ending(tb.wdl(fen)) };
    }, MATE_IN_TWO);
    expect(got.refusals).toEqual(
      [
        /^invalid-fen: /,
        /^invalid-fen: A FEN must be text, not undefined/,
        /^invalid-fen: .*limit is 20000 characters/,
        /^illegal-position: .*king/,
        /^too-many-men: /,
        /^missing-table: .*KQvK/,
        /^unsupported: A metric must be one of wdl, dtz, dtm, dtc, not "dtx"/,
        /^unsupported: rule50 must be true or false/,
        /^unsupported: The options must be an object/,
        /^unsupported: A square/,
        /^invalid-material: /,
        /^invalid-material: An ending must be text, not 7/,
        /^unsupported: distance must be a whole number/,
        /^invalid-pgn: /,
        /^unsupported: .*must be a file/,
        /^unsupported: Syzygy files/,
      ].map((pattern) => expect.stringMatching(pattern)),
    );
    expect(got).toMatchObject({ next: 'win', closed: 'unsupported: This tablebase has been closed.' });
  });
});
