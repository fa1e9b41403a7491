import { availableParallelism, cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { Argument, Command } from 'commander';
import { wholeNumber } from '../js/src/cli/options.ts';
import { cache } from '../scripts/shell.js';
import { sharedTables } from '../tests/support/tables.ts';
import { annotating, heatMap, probeLatency } from './figures/answering.ts';
import { downloadSize, firstScreen, firstVerdict, fourMen } from './figures/arriving.ts';
import { bitbaseRate } from './figures/bitbase.ts';
import { blockedPawns, dtmBuilds, peakMemories, simdGain, threadScaling, wholeBuilds } from './figures/building.ts';
import { cancelling } from './figures/cancelling.ts';
import { mining } from './figures/mining.ts';
import { inNewProfile, Lab, type Settings } from './lab.ts';

const FIGURES: Record<string, [title: string, measure: (lab: Lab) => Promise<void> | void]> = {
  build: ['Whole builds of WDL and DTZ, dependencies present', wholeBuilds],
  dtm: ['Building DTM, against WDL and DTZ', dtmBuilds],
  threads: ['Several threads against one', threadScaling],
  memory: ['Peak wasm memory of a build', peakMemories],
  simd: ['SIMD on against SIMD off', simdGain],
  blocked: ['KRPvKRP with blocked pawns, five-man tables present', blockedPawns],
  cancel: ['Cancelling a build of KRBvKR', cancelling],
  verdict: ['Empty storage to the first verdict in KRPvKR', firstVerdict],
  'four-men': ['First visit, four men with a pawn, one thread and no isolation', fourMen],
  probe: ['probe with all moves, DTZ and DTM, on random positions', probeLatency],
  bitbase: ['Bitbase answers a second', bitbaseRate],
  heatmap: ['A heat map of each man of random positions', heatMap],
  annotate: ['Annotating 1,000 random games, and the same ten times over', annotating],
  mining: ['All mutual zugzwangs, and all wins of DTZ 60 or more with one winning move', mining],
  site: ["The site's first screen, to a solved position", firstScreen],
  size: ['What a board downloads on a page without isolation', downloadSize],
};

async function measure(names: string[], options: Omit<Settings, 'dir'> & { dir?: string }): Promise<void> {
  const lab = new Lab({ ...options, dir: options.dir ? resolve(options.dir) : await sharedTables([]) });
  const version = await inNewProfile(async (page) => page.context().browser()?.version());
  console.log(`Chromium ${version}, ${options.threads} threads of ${cpus().length} on ${cpus()[0]?.model}`);
  for (const [name, [title, figure]] of Object.entries(FIGURES)) {
    if (!names.includes(name) && !names.includes('all')) continue;
    console.log(`\n## ${title}\n`);
    try {
      await figure(lab);
    } catch (error) {
      console.error(`${name} failed:`, error);
      process.exitCode = 1;
    }
  }
  lab.close();
}

const list = Object.entries(FIGURES).map(([name, [title]]) => `  ${name.padEnd(10)}${title}`);

await new Command('npm run bench --')
  .description('Measure the package in Chromium.')
  .addArgument(new Argument('[figures...]').choices([...Object.keys(FIGURES), 'all']).default(['build']))
  .option('--endings <list>', 'in place of the usual ones, such as KRBvKR,KRPvKR', (text) => text.split(','))
  .option('--threads <count>', 'for both generators', wholeNumber(1), Math.min(2, availableParallelism()))
  .option('--dir <folder>', 'take the tables that are not timed from here, and build those that it lacks')
  .option('--syzygy <folder>', "time Syzygy's rtbgen and rtbgenp, which are in this folder, beside whole builds")
  .option('--subtables <folder>', 'the smaller .rtbw files that Syzygy reads', join(cache, 'syzygy'))
  .addHelpText('after', `\nFigures:\n${list.join('\n')}`)
  .action(measure)
  .parseAsync();
