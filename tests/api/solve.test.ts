// crate/tests/prove shows that the bounds are true. This shows that they reach the caller, in every place.
import { EventEmitter, once } from 'node:events';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openTablebase, type Solution, type Work } from 'endgame-tablebase';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/paths.ts';
import { serve } from '../support/server.ts';
import { sharedTables } from '../support/tables.ts';
import { chromium, node } from './places.ts';

const browser = chromium();
const FENS = {
  lesson: '8/8/4k3/4p3/4P3/3PK3/8/8 w',
  onlyA4: '8/8/8/8/8/8/P1k5/K7 w - - 0 1',
  start: 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1',
  /** Far more work than any test waits for. */
  hard: '8/5pk1/r5p1/8/8/6P1/1R3PK1/8 w - - 0 1',
  rook: '8/8/8/4k3/8/8/8/KR6 w - - 0 1',
};
const ORDER = ['loss', 'blessed-loss', 'draw', 'cursed-win', 'win'];

describe.each([node, browser.isolated, browser.plain])('in $name', (place) => {
  test('solves from empty storage, with bounds that only tighten, and stores nothing', async () => {
    const { states, result, phases, stored, threads } = await place.run(async (tb, _tools, fens) => {
      const [states, phases] = [[] as Solution[], new Set<string>()];
      const result = await tb.solve(fens.lesson, {
        seconds: Infinity,
        moves: 'best',
        onBounds: (state) => states.push(state),
        onProgress: ({ phase }) => phases.add(phase),
      });
      return { states, result, phases: [...phases], stored: await tb.list(), threads: tb.threads };
    }, FENS);
    expect(result).toMatchObject({ least: 'draw', most: 'draw', exact: true, category: 'draw', stopped: null });
    expect(result).toMatchObject({ fen: `${FENS.lesson} - - 0 1`, assumed: false });
    expect(result.moves[0]).toMatchObject({ least: 'draw', most: 'draw', outcome: 'draw' });
    expect(states[0]).toMatchObject({ least: 'loss', most: 'win', exact: false, category: 'unknown', stopped: null });
    expect(states.at(-1)).toMatchObject({ category: 'draw' });
    const widths = states.map((state) =>
      [state, ...state.moves].reduce((sum, { least, most }) => sum + ORDER.indexOf(most) - ORDER.indexOf(least), 0),
    );
    expect(widths).toEqual([...new Set(widths)].sort((a, b) => b - a));
    expect([phases, stored, threads]).toEqual([['analysing'], [], place === browser.plain ? 1 : 2]);
  });

  test('a limit is a result, and a cancelled call or a bad one keeps the slices', async () => {
    const seen = await place.run(async (tb, { ending }, fens) => {
      const solved = await tb.solve(fens.rook);
      const cancel = new AbortController();
      const onBounds = () => void setTimeout(() => cancel.abort(), 100);
      const cancelled = ending(tb.solve(fens.hard, { seconds: Infinity, signal: cancel.signal, onBounds }));
      const queued = tb.solve(fens.onlyA4, { seconds: 0 });
      const states = [];
      return {
        cancelled: await cancelled,
        queued: await queued,
        bad: await ending(tb.solve(fens.rook, { assume: { still: ['h5'] } })),
        late: await tb.solve(fens.hard, { seconds: 0.2 }),
        hopeless: await tb.solve(fens.start),
        next: await tb.solve(solved.moves[0].fen, { onBounds: (state) => states.push(state) }).then(() => states[0]),
        after: await tb.solve(fens.onlyA4),
      };
    }, FENS);
    expect(seen.cancelled).toMatch(/^AbortError/);
    expect(seen.queued).toMatchObject({ exact: false, stopped: 'time', moves: [{}, {}] });
    expect(seen.bad).toMatch(/^unsupported: .*h5/);
    expect(seen.late).toMatchObject({ category: 'unknown', stopped: 'time' });
    expect(seen.hopeless).toMatchObject({ least: 'loss', most: 'win', stopped: 'too-complex' });
    // The very first state is exact, before any work.
    expect(seen.next).toMatchObject({ category: 'loss' });
    expect(seen.after).toMatchObject({ category: 'win', moves: [{ san: 'a4' }, { san: 'a3', outcome: 'draw' }] });
  });
});

test('says what the work was spent on', () =>
  node.run(async (tb) => {
    const work: Work[] = [];
    await tb.solve(FENS.rook, { moves: 'best', onWork: (shares) => work.push(...shares) });
    expect(work).toContainEqual({ game: 'White wins', pieces: 'KRvK', slices: 1, rows: 8 });
    await expect(tb.solve(FENS.rook, { onWork: 1 as never })).rejects.toThrow(/onWork/);
  }));

test('calls that are made together are all answered', async () => {
  const categories = await node.run(async (tb, _tools, fens) => {
    const late = fens.rook.replace('0 1', '90 1');
    const calls = [tb.solve(fens.rook), tb.solve(late), tb.solve(late, { rule50: false }), tb.solve(fens.onlyA4)];
    return (await Promise.all(calls)).map(({ category }) => category);
  }, FENS);
  expect(categories).toEqual(['win', 'cursed-win', 'win', 'win']);
});

test('keeps within memoryBytes, and says when they are too few', () =>
  node.run(async (tb) => {
    expect(await tb.solve(FENS.rook, { memoryBytes: 1000 })).toMatchObject({ exact: false });
    await tb.solve(FENS.hard, { memoryBytes: 64 << 20, seconds: 2 });
    expect(tb.peakMemoryBytes).toBeLessThan((64 + 32) << 20);
  }));

test('marks a result that rests on an assumption, and no other', () =>
  node.run(async (tb) => {
    const drawn = '7k/8/8/8/8/8/7P/7K w';
    const solve = async (fen: string, assume: object) => {
      const { category, assumed } = await tb.solve(fen, { assume });
      return `${category} ${assumed}`;
    };
    expect(await solve(drawn, {})).toBe('draw false');
    expect(await solve(drawn, { still: ['H8'] })).toBe('win true');
    expect(await solve(drawn, { confine: [{ man: 'h8', squares: ['g8'] }] })).toBe('win true');
    expect(
      await solve('k7/8/8/8/8/8/7P/7K w', { keep: ['h2'], confine: [{ man: 'h1', squares: ['g1', 'g2'] }] }),
    ).toMatch(/^(draw|loss) true$/);
    expect(await solve(FENS.rook, { keep: ['b1'], preventPromotion: ['white'] })).toBe('win false');
  }));

test.each([
  [{ seconds: -1 }, 'seconds must be a number, 0 or more, not -1.'],
  [{ seconds: Number.NaN }, 'not NaN'],
  [{ moves: 'some' }, 'moves must be one of all, best'],
  [{ memoryBytes: '1 GB' }, 'memoryBytes must be a number of bytes'],
  [{ onBounds: 1 }, 'onBounds must be a function'],
  [{ assume: [] }, 'assume must be an object'],
  [{ assume: { frozen: ['a2'] } }, 'assume has no "frozen"'],
  [{ assume: { still: 'a2' } }, 'assume.still must be a list of strings'],
  [{ assume: { keep: ['i9'] } }, 'Each of assume.keep must be a square from a1 to h8, not "i9".'],
  [{ assume: { confine: [null] } }, 'Each of assume.confine must be { man, squares }'],
  [{ assume: { confine: [{ squares: [] }] } }, 'The man of assume.confine must be a square'],
  [{ assume: { preventPromotion: ['w'] } }, 'must be one of white, black'],
])('refuses %j', (options, message) =>
  node.run((tb) => expect(tb.solve(FENS.rook, options as never)).rejects.toThrow(message)),
);

describe('tables', () => {
  const SMALL = ['KBvK.wdl', 'KNvK.wdl', 'KPvK.wdl', 'KQvK.wdl', 'KRvK.wdl'];
  const storedIn = async (tb) => (await tb.list()).map(({ table }) => table).sort();

  test("are built only under missing: 'build'", () =>
    node.run(async (tb) => {
      for (const missing of ['auto', 'fetch', 'fail'] as const) await tb.solve(FENS.onlyA4, { missing });
      expect(await storedIn(tb)).toEqual([]);
      expect(await tb.solve(FENS.onlyA4, { missing: 'build' })).toMatchObject({ category: 'win' });
      expect(await storedIn(tb)).toEqual(SMALL);
    }));

  test('are fetched from a mirror, which cannot hold up the answer', async () => {
    const slow = new EventEmitter();
    const released = once(slow, 'release').then(() => false);
    const mirror = await serve({ root: await sharedTables(['KPvK']), fault: () => released });
    onTestFinished(mirror.close);
    await node.run(
      async (tb) => {
        expect(await tb.solve(FENS.onlyA4)).toMatchObject({ category: 'win' });
        expect(await storedIn(tb)).toEqual([]);
        slow.emit('release');
        await expect.poll(() => storedIn(tb), { timeout: 20_000 }).toEqual(SMALL);
      },
      undefined,
      { mirror: mirror.url },
    );
  });

  test('that are stored are read once, and a damaged one is dropped', async () => {
    const [sound, damaged] = [scratchFolder(), scratchFolder()];
    onTestFinished(() => void [sound.remove(), damaged.remove()]);
    const firstState = async (tb, fen) => {
      const states = [];
      await tb.solve(fen, { onBounds: (state) => states.push(state) });
      return states[0];
    };
    const builder = await openTablebase({ dir: sound.path, threads: 1 });
    await builder.ensure('KRvK', { metrics: ['dtz'] }).finally(() => builder.close());
    cpSync(sound.path, damaged.path, { recursive: true });
    const damage = (dir: string) => {
      const { tables } = JSON.parse(readFileSync(join(dir, 'manifest.json'), 'utf8'));
      const { parts } = tables.find(({ table }) => table === 'KRvK.dtz');
      writeFileSync(join(dir, 'parts', `${parts[0].hash}.bin`), Buffer.alloc(parts[0].bytes, 7));
    };

    const tb = await openTablebase({ dir: sound.path, threads: 1 });
    onTestFinished(() => tb.close());
    expect(await firstState(tb, FENS.rook)).toMatchObject({ category: 'win' });
    damage(sound.path);
    expect(await firstState(tb, FENS.rook.replace('4k3', '5k2'))).toMatchObject({ category: 'win' });
    expect(await storedIn(tb)).toContain('KRvK.dtz');

    damage(damaged.path);
    const repairing = await openTablebase({ dir: damaged.path, threads: 1 });
    onTestFinished(() => repairing.close());
    expect(await repairing.solve(FENS.rook)).toMatchObject({ category: 'win' });
    expect(await storedIn(repairing)).toEqual(['KRvK.wdl']);
  });
});
