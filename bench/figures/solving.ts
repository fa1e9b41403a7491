// `solve` on the first positions of each kind in master games. Each position gets a newly opened tablebase, so nothing
// is kept from the one before, and its time includes starting the worker and loading the tables.
import { join } from 'node:path';
import * as nodeLibrary from 'endgame-tablebase';
import { readRows } from '../../tests/reference/data.ts';
import { reference, scratchFolder } from '../../tests/support/paths.ts';
import type { Kind, Lab } from '../lab.ts';
import { median, percent, quantile, repeat, table } from '../report.ts';

/** The seconds that a position of each kind gets. */
const LIMITS: Record<Kind, number> = { '5': 20, pawns: 10, '6': 20, '7': 60, '8': 60 };

const TIMES = [0.25, 0.5, 1, 2, 4, 8, 10, 20, 60];
const PAWN_ENDING = '8/8/4k3/4p3/4P3/3PK3/8/8 w';
/** An ending with fewer positions is shown only within its family. */
const LEAST_FOR_A_ROW = 4;

type Position = { kind: Kind; ending: string; fen: string; category: string };
type Question = { fen: string; seconds: number; open: nodeLibrary.OpenOptions };
/** `seconds` is `Infinity` unless the result was proved within the limit. */
type Timing = { seconds: number; category: string; stopped: string | null };
type Timer = (fen: string, seconds: number) => Promise<Timing>;

/** It is sent to a page too, so it finds the package in the global `library`. */
async function timeSolve({ fen, seconds, open }: Question): Promise<Timing> {
  const tablebase = await library.openTablebase(open);
  try {
    const start = performance.now();
    const { exact, category, stopped } = await tablebase.solve(fen, { seconds, moves: 'best' });
    const took = (performance.now() - start) / 1000;
    if (tablebase.threads !== open.threads) throw new Error(`It has ${tablebase.threads} threads, not ${open.threads}`);
    return { seconds: exact && took <= seconds ? took : Infinity, category, stopped };
  } finally {
    await tablebase.close();
  }
}

/** Each runs `work` with a store that holds just these tables. */
const PLACES = {
  chromium: (lab: Lab, stored: string[], work: (time: Timer) => Promise<void>) =>
    lab.visit({ stored }, (page) =>
      work((fen, seconds) => page.evaluate(timeSolve, { fen, seconds, open: { threads: lab.settings.threads } })),
    ),

  async node(lab: Lab, stored: string[], work: (time: Timer) => Promise<void>): Promise<void> {
    const folder = scratchFolder();
    try {
      if (stored.length > 0) {
        const archive = await lab.inNode(
          (from) => from.ensure(stored).then(() => from.export(stored)),
          lab.settings.dir,
        );
        await lab.inNode((to) => to.import(archive), folder.path);
      }
      globalThis.library = nodeLibrary;
      await work((fen, seconds) =>
        timeSolve({ fen, seconds, open: { threads: lab.settings.threads, dir: folder.path } }),
      );
    } finally {
      folder.remove();
    }
  },
};

/** The pieces without the pawns, such as `R v R`. */
function family({ ending }: Position): string {
  const sides = ending.split('v').map((side) => side.replace(/[KP]/g, '') || '-');
  return sides.sort((a, b) => Number(a === '-') - Number(b === '-') || b.localeCompare(a)).join(' v ');
}

function report(
  title: string,
  results: (Position & Timing)[],
  nameOf: (position: Position) => string,
  least = 1,
): void {
  console.log();
  const row = table(
    title.padEnd(14),
    'Count',
    'Median s',
    '90%',
    '95%',
    ...TIMES.map((time) => `In ${time} s`),
    'Gave up',
  );
  for (const name of new Set(results.map(nameOf).sort())) {
    const group = results.filter((result) => nameOf(result) === name);
    const [first] = group;
    if (!first || group.length < least) continue;
    const [seconds, limit] = [group.map((result) => result.seconds), LIMITS[first.kind]];
    const within = (time: number) => percent(seconds.filter((took) => took <= time).length / group.length);
    row(
      name,
      String(group.length),
      ...[0.5, 0.9, 0.95].map((share) => quantile(seconds, share)).map((took) => (took > limit ? `> ${limit}` : took)),
      ...TIMES.map((time) => (time > limit ? '' : within(time))),
      String(group.filter(({ stopped }) => stopped !== null && stopped !== 'time').length),
    );
  }
}

export async function solving(lab: Lab): Promise<void> {
  if (!reference) throw new Error('TABLEBASE_REFERENCE must name the folder that has real-positions.csv');
  const { kinds, every, endings, places } = lab.settings;
  const all = readRows<Position>(join(reference, 'real-positions.csv'));
  const chosen = kinds.flatMap((kind) =>
    all.filter((row) => row.kind === kind && (endings?.includes(row.ending) ?? true)).filter((_, i) => i % every === 0),
  );
  const fourMen = await lab.tablesFor(['4'], ['dtz']);
  const wrong: string[] = [];

  for (const place of places) {
    console.log(`### In ${place}\n`);
    await PLACES[place](lab, [], async (time) => {
      const timings = await repeat(5, () => time(PAWN_ENDING, LIMITS.pawns));
      const seconds = timings.map((timing) => timing.seconds);
      console.log(`${PAWN_ENDING} from empty storage: ${timings[0]?.category}`);
      console.log(`First ${seconds[0]?.toFixed(2)} s, median of five ${median(seconds).toFixed(2)} s`);
    });
    const results: (Position & Timing)[] = [];
    await PLACES[place](lab, fourMen, async (time) => {
      for (const position of chosen) {
        const { kind, ending, fen } = position;
        const timing = await time(fen, LIMITS[kind]);
        results.push({ ...position, ...timing });
        console.error([kind, ending, fen, timing.stopped ?? timing.category, timing.seconds.toFixed(2)].join('\t'));
        if (position.category && ![position.category, 'unknown'].includes(timing.category))
          wrong.push(`${fen} is a ${position.category}, not a ${timing.category}`);
      }
    });
    report('Kind', results, ({ kind }) => kind);
    report('Family', results, (position) => `${position.kind}: ${family(position)}`);
    report('Ending', results, ({ kind, ending }) => `${kind}: ${ending}`, LEAST_FOR_A_ROW);
    console.log();
  }
  if (wrong.length > 0) throw new Error(`Wrong results:\n${wrong.join('\n')}`);
}
