// `solve` on the first positions of each kind in master games. Each position gets a newly opened tablebase, so nothing
// is kept from the one before, and its time includes starting the workers and loading the tables.
import { dist } from '../../tests/support/paths.ts';
import type { Kind, Lab } from '../lab.ts';
import { type KnownResult, referenceRows } from '../positions.ts';
import { geometricMean, median, percent, quantile, repeat, table } from '../report.ts';
import { PLACES, type Timer, type Timing } from '../solve-timer.ts';

/** The seconds that a position of each kind gets. */
const LIMITS: Record<Kind, number> = { '5': 20, pawns: 10, '6': 20, '7': 30, '8': 60 };

const TIMES = [0.25, 0.5, 1, 2, 4, 8, 10, 20, 30, 60];
const PAWN_ENDING = '8/8/4k3/4p3/4P3/3PK3/8/8 w';
/** An ending with fewer positions is shown only within its family. */
const LEAST_FOR_A_ROW = 4;
/** Two builds are compared on the positions that take the other one this long. The rest is mostly the start. */
const LEAST_SECONDS_TO_COMPARE = 1;
const SHARES_SHOWN = 4;

type Position = { kind: Kind; ending: string; fen: string; category: string };
type Result = Position & Timing;

const isProved = ({ seconds }: Timing) => Number.isFinite(seconds);

/** The pieces without the pawns, such as `R v R`. */
function family({ ending }: Position): string {
  const sides = ending.split('v').map((side) => side.replace(/[KP]/g, '') || '-');
  return sides.sort((a, b) => Number(a === '-') - Number(b === '-') || b.localeCompare(a)).join(' v ');
}

function reportTimes(title: string, results: Result[], nameOf: (position: Position) => string, least = 1): void {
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

/** What each position that stays open was spent on, in thousands of rows. */
function reportWork(results: Result[]): void {
  console.log();
  const row = table('Open position'.padEnd(60), 'Stopped', 'By game, thousands of rows'.padEnd(60), 'By pieces');
  for (const { fen, stopped, work } of results.filter((result) => !isProved(result))) {
    const shares = (key: 'game' | 'pieces'): string => {
      const rows = new Map<string, number>();
      for (const share of work) rows.set(share[key], (rows.get(share[key]) ?? 0) + share.rows);
      const largest = [...rows].sort((a, b) => b[1] - a[1]).slice(0, SHARES_SHOWN);
      return largest.map(([name, count]) => `${name} ${Math.round(count / 1000)}`).join(', ');
    };
    row(fen, stopped ?? 'time', shares('game'), shares('pieces'));
  }
}

/** A position that only the other build proves counts with the limit as this build's time. */
function reportGain(pairs: [ours: Result, theirs: Result][]): void {
  console.log();
  const row = table('Kind', 'Take the other 1 s', 'Times as fast', 'The other leaves open', 'Of those proved', 'Lost');
  for (const kind of [...new Set(pairs.map(([ours]) => ours.kind)), 'All']) {
    const group = pairs.filter(([ours]) => kind === 'All' || ours.kind === kind);
    const slow = group.filter(([, theirs]) => isProved(theirs) && theirs.seconds >= LEAST_SECONDS_TO_COMPARE);
    const open = group.filter(([, theirs]) => !isProved(theirs));
    const proved = open.filter(([ours]) => isProved(ours)).length;
    const gains = slow.map(([ours, theirs]) => theirs.seconds / Math.min(ours.seconds, LIMITS[ours.kind]));
    row(
      kind,
      String(slow.length),
      slow.length > 0 ? geometricMean(gains) : '',
      String(open.length),
      open.length > 0 ? `${proved}, ${percent(proved / open.length)}` : '',
      String(group.filter(([ours, theirs]) => isProved(theirs) && !isProved(ours)).length),
    );
  }
}

function chosenPositions(lab: Lab): Position[] {
  return lab.settings.kinds.flatMap((kind) =>
    referenceRows<Position>(lab, 'real-positions.csv', (row) => row.kind === kind),
  );
}

async function timePosition(time: Timer, position: Position, build: string): Promise<Result> {
  const { kind, ending, fen, category } = position;
  const timing = await time(fen, LIMITS[kind]);
  console.error([build, kind, ending, fen, timing.stopped ?? timing.category, timing.seconds.toFixed(2)].join('\t'));
  if (category && ![category, 'unknown'].includes(timing.category))
    throw new Error(`${fen} is a ${category}, and ${build} build says that it is a ${timing.category}`);
  return { ...position, ...timing };
}

function reportAll(results: Result[]): void {
  reportTimes('Kind', results, ({ kind }) => kind);
  reportTimes('Family', results, (position) => `${position.kind}: ${family(position)}`);
  reportTimes('Ending', results, ({ kind, ending }) => `${kind}: ${ending}`, LEAST_FOR_A_ROW);
  reportWork(results);
  console.log();
}

export async function solving(lab: Lab): Promise<void> {
  const [positions, stored] = [chosenPositions(lab), await lab.tablesFor(['4'], ['dtz'])];
  for (const place of lab.settings.places) {
    console.log(`### In ${place}\n`);
    await PLACES[place](lab, { from: dist, stored: [] }, async (time) => {
      const timings = await repeat(5, () => time(PAWN_ENDING, LIMITS.pawns));
      const seconds = timings.map((timing) => timing.seconds);
      console.log(`${PAWN_ENDING} from empty storage: ${timings[0]?.category}`);
      console.log(`First ${seconds[0]?.toFixed(2)} s, median of five ${median(seconds).toFixed(2)} s`);
    });
    const results: Result[] = [];
    await PLACES[place](lab, { from: dist, stored }, async (time) => {
      for (const position of positions) results.push(await timePosition(time, position, 'this'));
    });
    reportAll(results);
  }
}

/** The two builds take each position in turn, and must agree wherever both prove it. */
export async function solvingBeside(lab: Lab): Promise<void> {
  const [positions, stored] = [chosenPositions(lab), await lab.tablesFor(['4'], ['dtz'])];
  for (const place of lab.settings.places) {
    console.log(`### In ${place}`);
    const pairs: [Result, Result][] = [];
    await PLACES[place](lab, { from: dist, stored }, (timeOurs) =>
      PLACES[place](lab, { from: lab.settings.beside ?? dist, stored }, async (timeTheirs) => {
        for (const position of positions) {
          const theirs = await timePosition(timeTheirs, position, 'the other');
          const category = position.category || (isProved(theirs) ? theirs.category : '');
          pairs.push([await timePosition(timeOurs, { ...position, category }, 'this'), theirs]);
        }
      }),
    );
    reportGain(pairs);
    reportAll(pairs.map(([ours]) => ours));
  }
}

/** The seconds that a known result of each kind gets. */
const KNOWN_LIMITS = { 'short-mate': 1, puzzle: 5, book: 5 };

export async function knownResults(lab: Lab): Promise<void> {
  const stored = await lab.tablesFor(['4'], ['dtz']);
  const row = table('Place   ', 'Kind      ', 'Count', 'Limit s', 'Proved', 'In a tenth of it', 'Not as listed');
  for (const place of lab.settings.places) {
    await PLACES[place](lab, { from: dist, stored }, async (time) => {
      for (const [kind, limit] of Object.entries(KNOWN_LIMITS)) {
        const results: (Timing & { listed: string })[] = [];
        for (const known of referenceRows<KnownResult>(lab, 'known-results.csv', (known) => known.kind === kind)) {
          const timing = await time(known.fen, limit, known.rule50 === 'yes');
          console.error(
            [kind, known.fen, known.category, timing.stopped ?? timing.category, timing.seconds.toFixed(2)].join('\t'),
          );
          results.push({ ...timing, listed: known.category });
        }
        const within = (seconds: number) =>
          percent(results.filter((result) => result.seconds <= seconds).length / results.length);
        // A few of the teaching positions are listed with a wrong result.
        const differing = results.filter((result) => isProved(result) && result.category !== result.listed);
        row(place, kind, String(results.length), limit, within(limit), within(limit / 10), String(differing.length));
      }
    });
  }
}
