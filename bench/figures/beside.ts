// This checkout beside another build of the package, in one run. A ratio below 1 is in this checkout's favour.
import type { Metric } from 'endgame-tablebase';
import { dist } from '../../tests/support/paths.ts';
import type { Lab, Visit } from '../lab.ts';
import { geometricMean, median, quantile, table } from '../report.ts';
import { embedSizes } from '../size.ts';
import { timeEndingProbes } from './answering.ts';
import { ENDINGS, timeEnding } from './building.ts';

/** Some times, by what they are of. */
type Times = Record<string, number>;

/** Prints the median of each time over the rounds. The builds take turns at going first. */
async function compare(lab: Lab, unit: string, measure: (ending: string, visit: Visit) => Promise<Times>) {
  const { endings = ENDINGS, beside, rounds } = lab.settings;
  const row = table(
    'Ending',
    'What is timed',
    `This, ${unit}`,
    `Other, ${unit}`,
    'This ÷ other',
    'Other, worst ÷ best',
  );
  const ratios = new Map<string, number[]>();
  for (const ending of endings) {
    const here = { from: dist, rounds: [] as Times[] };
    const other = { from: beside, rounds: [] as Times[] };
    for (let round = 0; round < rounds; round++) {
      for (const build of round % 2 === 0 ? [here, other] : [other, here]) {
        build.rounds.push(await measure(ending, { from: build.from }));
      }
    }
    for (const name of Object.keys(here.rounds[0] ?? {})) {
      const timesOf = (build: { rounds: Times[] }) => build.rounds.map((times) => times[name] ?? Number.NaN);
      const [ours, theirs] = [median(timesOf(here)), median(timesOf(other))];
      row(ending, name, ours, theirs, ours / theirs, Math.max(...timesOf(other)) / Math.min(...timesOf(other)));
      ratios.set(name, [...(ratios.get(name) ?? []), ours / theirs]);
    }
  }
  for (const [name, all] of ratios) row('Geometric mean', name, '', '', geometricMean(all));
}

export function buildsBeside(lab: Lab): Promise<void> {
  return compare(lab, 's', async (ending, visit) => {
    const time = async (metrics: Metric[]) => (await timeEnding(lab, ending, metrics, visit)).seconds;
    return { 'WDL and DTZ': await time(['wdl', 'dtz']), DTM: await time(['dtm']) };
  });
}

export function probesBeside(lab: Lab): Promise<void> {
  return compare(lab, 'ms', async (ending, visit) => {
    const { cold, warm } = await timeEndingProbes(lab, ending, visit);
    return { 'Cold, median': median(cold), 'Warm, median': median(warm), 'Warm, 90%': quantile(warm, 0.9) };
  });
}

export function sizeBeside({ settings: { beside = dist } }: Lab): void {
  const total = (folder: string) => [...embedSizes(folder).values()].reduce((sum, bytes) => sum + bytes);
  const [ours, theirs] = [total(dist), total(beside)];
  table('This, bytes gzipped', 'Other, bytes gzipped', 'This ÷ other')(String(ours), String(theirs), ours / theirs);
}
