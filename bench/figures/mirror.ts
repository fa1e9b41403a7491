// What a first answer costs when its tables are on a mirror. It runs under Node, which like HTTP/2 sends every
// request of a round at once.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Missing, openTablebase } from 'endgame-tablebase';
import { rangeHost } from '../../tests/library/range-host.ts';
import { reference, scratchFolder } from '../../tests/support/paths.ts';
import { serve } from '../../tests/support/server.ts';
import type { Lab } from '../lab.ts';
import { median, quantile, table } from '../report.ts';

const LINE = { latencyMs: 100, bitsPerSecond: 10e6 };
const POSITIONS = { pages: 40, fetch: 3 };

async function firstAnswer(root: string, fen: string, missing: Missing) {
  const { fault, traffic } = rangeHost(LINE);
  const [server, dir] = [await serve({ root, fault }), scratchFolder()];
  const tablebase = await openTablebase({ dir: dir.path, mirror: server.url });
  try {
    const start = performance.now();
    await tablebase.probe(fen, { missing, metrics: ['dtz', 'dtm'] });
    return { ...traffic, seconds: (performance.now() - start) / 1000 };
  } finally {
    await Promise.all([tablebase.close(), server.close()]);
    dir.remove();
  }
}

/** Positions from games, of the endings that are named. Their tables are built into `--dir` if it lacks them. */
async function realPositions(lab: Lab): Promise<string[]> {
  if (!reference) throw new Error('This figure needs real-positions.csv, in the folder $TABLEBASE_REFERENCE.');
  const rows = readFileSync(join(reference, 'real-positions.csv'), 'utf8').split('\n');
  return lab.inNode(async (tablebase) => {
    const endings = await tablebase.endings(lab.settings.endings ?? ['KRPvKR']);
    const fens: string[] = [];
    for (const [, , fen = ''] of rows.map((row) => row.split(',')).filter(([men]) => men === '5')) {
      const { ending } = await tablebase.describe(fen);
      if (fens.length < POSITIONS.pages && endings.includes(ending ?? '')) fens.push(fen);
    }
    for (const fen of fens) await tablebase.probe(fen);
    return fens;
  }, lab.settings.dir);
}

export async function firstAnswerFromMirror(lab: Lab): Promise<void> {
  const fens = await realPositions(lab);
  const row = table(
    'missing',
    'Positions',
    'Median KB',
    'Most KB',
    'Requests',
    'Round trips',
    'Most trips',
    'Median s',
  );
  for (const missing of ['pages', 'fetch'] as const) {
    const runs: Awaited<ReturnType<typeof firstAnswer>>[] = [];
    for (const fen of fens.slice(0, POSITIONS[missing])) runs.push(await firstAnswer(lab.settings.dir, fen, missing));
    const all = (figure: keyof (typeof runs)[number]) => runs.map((run) => run[figure]);
    const [kilobytes, rounds] = [all('bytes').map((bytes) => bytes / 1000), all('rounds')];
    const figures = [
      median(kilobytes),
      quantile(kilobytes, 1),
      median(all('requests')),
      median(rounds),
      quantile(rounds, 1),
    ];
    row(missing, runs.length, ...figures, median(all('seconds')));
  }
}
