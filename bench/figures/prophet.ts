// DTM beside Prophet, the generator behind Lichess's distances to mate.
import { sum } from '../../js/src/util/bytes.ts';
import { scratchFolder } from '../../tests/support/paths.ts';
import type { Lab } from '../lab.ts';
import { randomPositions } from '../positions.ts';
import { Prophet } from '../prophet.ts';
import { geometricMean, median, table } from '../report.ts';
import { timeEnding } from './building.ts';

/** Prophet makes every ending of four men before any of five, which takes it far longer than all the other figures. */
const MEN = 4;
const ENDINGS = 5;
const PROBES = 200;

/**
 * The median milliseconds for the DTM of a position and of all its moves. The first half of the positions only brings
 * the files into memory, for both programs.
 */
async function timeProbes(lab: Lab, prophet: Prophet, ending: string): Promise<[ours: number, theirs: number]> {
  const fens = await lab.inNode((tablebase) => randomPositions(tablebase, [ending], 2 * PROBES));
  const ours = await lab.visit({ stored: await lab.tablesFor([ending], ['dtm']) }, (page) =>
    page.evaluate(async (fens) => {
      const probes = [];
      for (const fen of fens) {
        const start = performance.now();
        const { dtm } = await tb.probe(fen, { metrics: ['dtm'], missing: 'fail' });
        probes.push({ dtm: dtm ?? 0, milliseconds: performance.now() - start });
      }
      return probes;
    }, fens),
  );
  const described = await lab.inNode((tablebase) => Promise.all(fens.map((fen) => tablebase.describe(fen))));
  const groups = described.map(({ fen, moves }) => [fen, ...moves.map((move) => move.fen)]);
  const singles = prophet.probe(groups.flat());
  const theirs = groups
    .map((group) => singles.splice(0, group.length))
    .map((group) => ({ dtm: group[0]?.dtm ?? 0, milliseconds: sum(group, (probe) => probe.milliseconds) }));
  const differing = fens.find((_, index) => ours[index]?.dtm !== theirs[index]?.dtm);
  if (differing) throw new Error(`The two programs disagree about ${differing}`);
  const warm = (probes: typeof ours) => median(probes.slice(PROBES).map((probe) => probe.milliseconds));
  return [warm(ours), warm(theirs)];
}

export async function besideProphet(lab: Lab): Promise<void> {
  if (!lab.settings.prophet) throw new Error("This figure needs --prophet, with the folder of Prophet's programs");
  const folder = scratchFolder();
  try {
    const prophet = new Prophet(lab.settings.prophet, folder.path);
    const generated = await prophet.generate(MEN, ENDINGS, lab.settings.threads);
    const row = table('Ending', 'Build, s', 'Prophet, s', 'Times faster', 'Probe, ms', 'Prophet, ms', 'Times slower');
    const [builds, probes]: [number[], number[]] = [[], []];
    for (const [ending, theirSeconds] of generated) {
      // Our DTM cannot be read without WDL, so both are timed.
      const { seconds } = await timeEnding(lab, ending, ['wdl', 'dtm'], {});
      const [ours, theirs] = await timeProbes(lab, prophet, ending);
      builds.push(theirSeconds / seconds);
      probes.push(ours / theirs);
      row(ending, seconds, theirSeconds, theirSeconds / seconds, ours, theirs, ours / theirs);
    }
    row('Geometric mean', '', '', geometricMean(builds), '', '', geometricMean(probes));
  } finally {
    folder.remove();
  }
}
