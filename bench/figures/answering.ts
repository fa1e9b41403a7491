import type { Page } from 'playwright-core';
import type { Lab, Visit } from '../lab.ts';
import { randomGame, randomPositions, seeded } from '../positions.ts';
import { mebibytes, median, quantile, repeat, table } from '../report.ts';
import { ENDINGS } from './building.ts';

const PROBES = 200;
const COLD_PROBES = 40;

/** Milliseconds for each. `cold` opens a new tablebase every time, so that it holds no page of any file. */
function timeProbes(page: Page, fens: string[], cold: boolean): Promise<number[]> {
  return page.evaluate(
    async ({ fens, cold }) => {
      const times: number[] = [];
      for (const fen of fens) {
        if (cold) {
          await tb.close();
          globalThis.tb = await library.openTablebase();
          // Starts the worker, and touches no table.
          await tb.describe(fen);
        }
        const start = performance.now();
        await tb.probe(fen, { metrics: ['dtz', 'dtm'], missing: 'fail' });
        times.push(performance.now() - start);
      }
      return times;
    },
    { fens, cold },
  );
}

/** Milliseconds for each cold and each warm probe of an ending. The positions are the same every time. */
export async function timeEndingProbes(lab: Lab, ending: string, visit: Visit = {}) {
  const fens = await lab.inNode((tablebase) => randomPositions(tablebase, [ending], COLD_PROBES + 2 * PROBES));
  return lab.visit({ ...visit, stored: await lab.tablesFor([ending], ['dtz', 'dtm']) }, async (page) => {
    const cold = await timeProbes(page, fens.splice(0, COLD_PROBES), true);
    // Other positions bring the files' pages into memory. No position is asked twice, which would time only a cache.
    await timeProbes(page, fens.splice(0, PROBES), false);
    return { cold, warm: await timeProbes(page, fens, false) };
  });
}

export async function probeLatency(lab: Lab): Promise<void> {
  const row = table('Ending', 'Cold, median ms', 'Cold, 90%', 'Warm, median ms', 'Warm, 90%');
  const report = (name: string, cold: number[], warm: number[]) =>
    row(name, median(cold), quantile(cold, 0.9), median(warm), quantile(warm, 0.9));
  const all = { cold: [] as number[], warm: [] as number[] };
  for (const ending of lab.settings.endings ?? ENDINGS) {
    const { cold, warm } = await timeEndingProbes(lab, ending);
    report(ending, cold, warm);
    all.cold.push(...cold);
    all.warm.push(...warm);
  }
  report('All', all.cold, all.warm);
}

export async function heatMap(lab: Lab): Promise<void> {
  const row = table('Ending', 'First, median ms', 'In memory, median ms', 'In memory, slowest ms');
  for (const ending of lab.settings.endings ?? ['KRPvKR']) {
    const fens = await lab.inNode((tablebase) => randomPositions(tablebase, [ending], 20));
    const times = await lab.visit({ stored: await lab.tablesFor([ending], ['dtz', 'dtm']) }, (page) =>
      page.evaluate(async (fens) => {
        const times: number[] = [];
        for (const fen of fens) {
          const board = fen.replace(/ .*|\//g, '').replace(/\d/g, (empty) => '.'.repeat(Number(empty)));
          for (const { index } of board.matchAll(/\w/g)) {
            const start = performance.now();
            await tb.heatmap(fen, `${'abcdefgh'[index % 8]}${8 - (index >> 3)}`, { missing: 'fail' });
            times.push(performance.now() - start);
          }
        }
        return times;
      }, fens),
    );
    // By the second half, the first has brought the files' pages into memory.
    const later = times.slice(times.length / 2);
    row(ending, median(times.slice(0, 5)), median(later), Math.max(...later));
  }
}

const PROVED_MAPS = [
  ['8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w', 'a1', 'a7'],
  ['8/8/3k4/1p1p4/1P1P1P2/4K3/8/8 w', 'e3', 'd6'],
] as const;

/** Each time is taken in a new tablebase whose workers have started, so that no slice is kept from the one before. */
export async function provedHeatMap(lab: Lab): Promise<void> {
  const row = table('Position', 'King', 'solve, ms', 'Map, ms', 'Ratio', 'Squares open after 5 s');
  const time = (page: Page, fen: string, king?: string) =>
    page.evaluate(
      async ({ fen, king, threads }) => {
        await tb.close();
        globalThis.tb = await library.openTablebase({ threads });
        await tb.heatmap('8/8/8/8/8/8/P1k5/K7 w', 'a1', { missing: 'fail' });
        const start = performance.now();
        const result = await (king ? tb.heatmap(fen, king, { seconds: 5 }) : tb.solve(fen, { finish: 'verdict' }));
        const squares = 'squares' in result ? result.squares : [];
        return {
          ms: performance.now() - start,
          open: squares.filter((square) => square?.category === 'unknown').length,
        };
      },
      { fen, king, threads: lab.settings.threads },
    );
  await lab.visit({}, async (page) => {
    for (const [fen, ...kings] of PROVED_MAPS) {
      for (const king of kings) {
        const rounds = await repeat(9, async () => ({ one: await time(page, fen), map: await time(page, fen, king) }));
        const [one, map] = [median(rounds.map(({ one }) => one.ms)), median(rounds.map(({ map }) => map.ms))];
        row(fen, king, one, map, map / one, median(rounds.map(({ map }) => map.open)));
      }
    }
  });
}

export async function annotating(lab: Lab): Promise<void> {
  const endings = lab.settings.endings ?? ['KPvKP', 'KRvKP', 'KQvKR', 'KRvKN'];
  const games = await lab.inNode(async (tablebase) => {
    const random = seeded(2);
    const fens = await randomPositions(tablebase, endings, 1000);
    return Promise.all(fens.map((fen) => randomGame(tablebase, fen, 20, seeded(1 + random(1e9)))));
  });
  const stored = await lab.tablesFor(endings, ['dtz']);
  const row = table('Games', 'Seconds', 'ms a game', 'Memory, MiB');
  for (const copies of [1, 10]) {
    const { seconds, count, memory } = await lab.visit({ stored }, (page) =>
      page.evaluate(async (pgn) => {
        const start = performance.now();
        const { games } = await tb.annotate(pgn, { missing: 'fail' });
        const seconds = (performance.now() - start) / 1000;
        if (games.some((game) => game.error)) throw new Error('A game was not read');
        // Of the page, with the result in hand, and of its workers. Wasm memory never shrinks, so it is at its peak.
        const { bytes } = await performance.measureUserAgentSpecificMemory();
        return { seconds, count: games.length, memory: bytes };
      }, games.join('').repeat(copies)),
    );
    row(String(count), seconds, (1000 * seconds) / count, mebibytes(memory));
  }
}
