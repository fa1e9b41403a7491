import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import type { Metric } from 'endgame-tablebase';
import { root } from '../../tests/support/paths.ts';
import type { Lab, Visit } from '../lab.ts';
import { busySeconds, geometricMean, mebibytes, median, percent, table } from '../report.ts';
import { SyzygyGenerator } from '../syzygy.ts';

export const ENDINGS = ['KRBvKR', 'KQRvKQ', 'KRRvKN', 'KBBvKN', 'KQRBvK', 'KRPvKR', 'KNNvKP'];
const WDL_AND_DTZ: Metric[] = ['wdl', 'dtz'];
const BLOCKED_PAWNS = '6k1/8/r7/4p3/4P3/8/1R6/6K1 w - - 0 1';

interface Build {
  seconds: number;
  /** The same build once more in the same tab, whose code is by then compiled. Only if `isRepeated`. */
  secondsAgain: number;
  /** Summed over the cores of the whole machine. */
  busySeconds: number;
  memory: number;
  bytes: number;
}

/**
 * Times `ensure` in a new profile that holds every table it depends on: starting the workers, loading those tables,
 * solving, compressing and storing. `isTimed` picks the tables that are left to build.
 */
async function timeEnsure(
  lab: Lab,
  subject: string,
  metrics: Metric[],
  isTimed: (table: string) => boolean,
  visit: Visit,
) {
  const tables = await lab.tablesFor([subject], metrics);
  const timed = tables.filter(isTimed);
  if (timed.length === 0) throw new Error(`Nothing to build for ${subject}: give its name as Syzygy does`);
  return lab.visit({ ...visit, stored: tables.filter((id) => !isTimed(id)) }, async (page): Promise<Build> => {
    const before = await page.evaluate(async () => (await tb.list()).map((stored) => stored.table));
    if (timed.some((id) => before.includes(id))) throw new Error(`${subject} was stored before the clock started`);
    const time = () =>
      page.evaluate(
        async ({ subject, metrics }) => {
          const start = performance.now();
          await tb.ensure(subject, { metrics, missing: 'build' });
          return (performance.now() - start) / 1000;
        },
        { subject, metrics },
      );
    const busyBefore = busySeconds();
    const seconds = await time();
    const busy = busySeconds() - busyBefore;
    const { stored, memory } = await page.evaluate(async () => ({
      stored: await tb.list(),
      memory: tb.peakMemoryBytes,
    }));
    const bytes = stored.filter((file) => timed.includes(file.table)).reduce((sum, file) => sum + file.bytes, 0);
    const isRepeated = visit.isRepeated === true;
    if (isRepeated) await page.evaluate((timed) => tb.remove(timed), timed);
    return { seconds, secondsAgain: isRepeated ? await time() : Number.NaN, busySeconds: busy, memory, bytes };
  });
}

const measured = new Map<string, Build>();

/** Times the tables of one ending in these metrics. */
export function timeEnding(lab: Lab, ending: string, metrics: Metric[], visit: Visit): Promise<Build> {
  return timeEnsure(lab, ending, metrics, (id) => metrics.some((metric) => id === `${ending}.${metric}`), visit);
}

/** Several figures compare with the same build, which is timed once in a run. */
async function timeBuild(lab: Lab, ending: string, metrics: Metric[], visit: Visit = {}): Promise<Build> {
  const key = JSON.stringify([ending, metrics, visit]);
  const build = measured.get(key) ?? (await timeEnding(lab, ending, metrics, visit));
  measured.set(key, build);
  return build;
}

export async function wholeBuilds(lab: Lab): Promise<void> {
  const { endings = ENDINGS, syzygy, subtables, threads, rounds } = lab.settings;
  const generator = syzygy === undefined ? undefined : new SyzygyGenerator(syzygy, subtables, threads);
  const row = table('Ending', 'Seconds', 'Peak MiB', 'Stored MiB', ...(generator ? ['Syzygy, s', 'Times faster'] : []));
  const ratios: number[] = [];
  for (const ending of endings) {
    const { seconds: first, memory, bytes } = await timeBuild(lab, ending, WDL_AND_DTZ);
    const [ourTimes, theirTimes] = [[first], generator ? [generator.time(ending)] : []];
    while (generator && ourTimes.length < rounds) {
      ourTimes.push((await timeEnding(lab, ending, WDL_AND_DTZ, {})).seconds);
      theirTimes.push(generator.time(ending));
    }
    const [seconds, theirs] = [median(ourTimes), median(theirTimes)];
    ratios.push(theirs / seconds);
    row(ending, seconds, mebibytes(memory), mebibytes(bytes), theirs, theirs / seconds);
  }
  if (generator) row('Geometric mean', '', '', '', '', geometricMean(ratios));
}

export async function dtmBuilds(lab: Lab): Promise<void> {
  const row = table('Ending', 'DTM, s', 'WDL and DTZ, s', 'Ratio', 'Peak MiB', 'Stored MiB');
  for (const ending of lab.settings.endings ?? ENDINGS) {
    const { seconds } = await timeBuild(lab, ending, WDL_AND_DTZ);
    const dtm = await timeBuild(lab, ending, ['dtm']);
    row(ending, dtm.seconds, seconds, dtm.seconds / seconds, mebibytes(dtm.memory), mebibytes(dtm.bytes));
  }
}

export async function peakMemories(lab: Lab): Promise<void> {
  const row = table('Ending', 'WDL and DTZ, MiB', 'DTM, MiB', 'DTC, MiB');
  for (const ending of lab.settings.endings ?? ENDINGS) {
    const peaks: number[] = [];
    for (const metrics of [WDL_AND_DTZ, ['dtm'], ['dtc']] satisfies Metric[][]) {
      peaks.push(mebibytes((await timeBuild(lab, ending, metrics)).memory));
    }
    row(ending, ...peaks);
  }
}

export async function threadScaling(lab: Lab): Promise<void> {
  const { endings = ENDINGS, threads } = lab.settings;
  if (threads < 2) throw new Error('Comparing threads takes --threads 2 or more');
  const row = table('Ending', 'One thread, s', `${threads} threads, s`, 'Speed-up', 'Second build', 'Serial share');
  const [first, second]: [number[], number[]] = [[], []];
  for (const ending of endings) {
    const one = await timeBuild(lab, ending, WDL_AND_DTZ, { threads: 1, isRepeated: true });
    const all = await timeBuild(lab, ending, WDL_AND_DTZ, { isRepeated: true });
    // In a first build on one thread, the browser compiles the module on a core that is otherwise idle.
    const [speedUp, speedUpAgain] = [one.seconds / all.seconds, one.secondsAgain / all.secondsAgain];
    // Amdahl's law, solved for the share of the work during which the other threads had nothing to do.
    const serial = (threads * all.seconds - all.busySeconds) / (threads - 1) / all.busySeconds;
    first.push(speedUp);
    second.push(speedUpAgain);
    row(ending, one.seconds, all.seconds, speedUp, speedUpAgain, percent(serial));
  }
  row('Geometric mean', '', '', geometricMean(first), geometricMean(second));
}

export async function simdGain(lab: Lab): Promise<void> {
  const from = join(root, 'target', 'without-simd');
  execFileSync(process.execPath, [join(root, 'scripts', 'main.js'), 'without-simd', from], { stdio: 'inherit' });
  const row = table('Ending', 'SIMD on, s', 'SIMD off, s', 'Speed-up');
  for (const ending of lab.settings.endings ?? ENDINGS) {
    const on = await timeBuild(lab, ending, WDL_AND_DTZ);
    const off = await timeBuild(lab, ending, WDL_AND_DTZ, { from });
    row(ending, on.seconds, off.seconds, off.seconds / on.seconds);
  }
}

export async function blockedPawns(lab: Lab): Promise<void> {
  const hasSixMen = (id: string) => id.startsWith('KRPvKRP');
  const { seconds, memory, bytes } = await timeEnsure(lab, BLOCKED_PAWNS, WDL_AND_DTZ, hasSixMen, {});
  table('Position', 'Seconds', 'Peak MiB', 'Stored MiB')(BLOCKED_PAWNS, seconds, mebibytes(memory), mebibytes(bytes));
}
