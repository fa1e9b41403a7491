import { existsSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { Argument, Command, InvalidArgumentError } from 'commander';
import { readSeconds, someOf, wholeNumber } from '../js/src/cli/options.ts';
import { cache } from '../scripts/shell.js';
import { sharedTables } from '../tests/support/tables.ts';
import { annotating, heatMap, probeLatency, provedHeatMap } from './figures/answering.ts';
import { downloadSize, firstScreen, firstVerdict, fourMen, twelveBoards } from './figures/arriving.ts';
import { buildsBeside, probesBeside, sizeBeside } from './figures/beside.ts';
import { bitbaseRate } from './figures/bitbase.ts';
import { blockedPawns, dtmBuilds, peakMemories, simdGain, threadScaling, wholeBuilds } from './figures/building.ts';
import { cancelling } from './figures/cancelling.ts';
import { mateUnderTheRule } from './figures/dtm50.ts';
import { explaining } from './figures/explaining.ts';
import { storeLoad } from './figures/load.ts';
import { mining } from './figures/mining.ts';
import { firstAnswerFromMirror } from './figures/mirror.ts';
import { gameLengths, mateBounds, matingAnEngine } from './figures/playing.ts';
import { besideProphet } from './figures/prophet.ts';
import { checkingStudies, reviewing, reviewingBeside } from './figures/reviewing.ts';
import { serverLoad } from './figures/server.ts';
import { knownResults, solving, solvingBeside } from './figures/solving.ts';
import { inNewProfile, KINDS, Lab, type Settings } from './lab.ts';

const FIGURES: Record<string, [title: string, measure: (lab: Lab) => Promise<void> | void]> = {
  build: ['Whole builds of WDL and DTZ, dependencies present', wholeBuilds],
  dtm: ['Building DTM, against WDL and DTZ', dtmBuilds],
  prophet: ['Building and probing DTM of four men, beside Prophet', besideProphet],
  threads: ['Several threads against one', threadScaling],
  memory: ['Peak wasm memory of a build', peakMemories],
  simd: ['SIMD on against SIMD off', simdGain],
  blocked: ['KRPvKRP with blocked pawns, five-man tables present', blockedPawns],
  cancel: ['Cancelling a build of KRBvKR', cancelling],
  verdict: ['Empty storage to the first verdict in KRPvKR', firstVerdict],
  'four-men': ['First visit, four men with a pawn, one thread and no isolation', fourMen],
  solve: ['solve on positions of master games, to the result and one move that keeps it', solving],
  known: ['solve on mates, puzzles and teaching positions', knownResults],
  mates: ['How soon solve has a bound on the mate, and the exact distance', mateBounds],
  lengths: ['Wins and losses of five men, played against tables of the distance to mate', gameLengths],
  mating: ['Proved wins of six to ten men, played against an engine', matingAnEngine],
  probe: ['probe with all moves, DTZ and DTM, on random positions', probeLatency],
  mirror: ['A first answer from a mirror, at 100 ms and 10 Mbit/s', firstAnswerFromMirror],
  load: ['10,000 probes in turn and at once, and all of --dir exported and imported', storeLoad],
  server: ['tablebase serve, with 100 connections', serverLoad],
  bitbase: ['Bitbase answers a second', bitbaseRate],
  heatmap: ['A heat map of each man of random positions', heatMap],
  'king-map': ["A king's heat map by one proof, against solving one position", provedHeatMap],
  explain: ['explain on blocked pawn endings, against their own proofs', explaining],
  annotate: ['Annotating 1,000 random games, and the same ten times over', annotating],
  dtm50: ['Mate under the 50-move rule, with the tables stored', mateUnderTheRule],
  review: ['The share of real games that get a verdict', reviewing],
  studies: ['Checking the studies of one file', checkingStudies],
  mining: ['All mutual zugzwangs, and all wins of DTZ 60 or more with one winning move', mining],
  site: ["The site's first screen, to a solved position", firstScreen],
  boards: ['The first verdict on a page with twelve boards, from empty storage', twelveBoards],
  size: ['What a board downloads on a page without isolation', downloadSize],
};

/** With `--beside`, these take the place of the figures of the same names. */
const BESIDE: typeof FIGURES = {
  build: ['Whole builds, beside the other build', buildsBeside],
  solve: ['solve on positions of master games, beside the other build', solvingBeside],
  probe: ['probe with all moves, DTZ and DTM, beside the other build', probesBeside],
  review: ['The mistakes that a review proves, beside the other build', reviewingBeside],
  size: ['What a board downloads, beside the other build', sizeBeside],
};

function otherBuild(name: string): string {
  const dist = resolve(name);
  if (!existsSync(join(dist, 'index.js'))) throw new InvalidArgumentError('It is not the dist folder of a build.');
  return dist;
}

async function measure(names: string[], options: Omit<Settings, 'dir'> & { dir?: string }): Promise<void> {
  const figures = options.beside ? BESIDE : FIGURES;
  const absent = names.find((name) => name !== 'all' && !figures[name]);
  if (absent)
    program.error(`${absent} cannot be measured with --beside. These can: ${Object.keys(BESIDE).join(', ')}.`);
  const lab = new Lab({ ...options, dir: options.dir ? resolve(options.dir) : await sharedTables([]) });
  const version = await inNewProfile(async (page) => page.context().browser()?.version());
  console.log(`Chromium ${version}, ${options.threads} threads of ${cpus().length} on ${cpus()[0]?.model}`);
  for (const [name, [title, figure]] of Object.entries(figures)) {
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

const program: Command = new Command('npm run bench --');
await program
  .description('Measure the package in Chromium.')
  .addArgument(new Argument('[figures...]').choices([...Object.keys(FIGURES), 'all']).default(['build']))
  .option('--endings <list>', 'in place of the usual ones, such as KRBvKR,KRPvKR', (text) => text.split(','))
  .option('--threads <count>', 'for both generators', wholeNumber(1), Math.min(2, availableParallelism()))
  .option('--dir <folder>', 'take the tables that are not timed from here, and build those that it lacks')
  .option('--syzygy <folder>', "time Syzygy's rtbgen and rtbgenp, which are in this folder, beside whole builds")
  .option('--prophet <folder>', "the folder of Prophet's gen_main.out and libprophet.so, for the figure prophet")
  .option('--engine <program>', 'the UCI engine for the figure mating', 'stockfish')
  .option('--subtables <folder>', 'the smaller .rtbw files that Syzygy reads', join(cache, 'syzygy'))
  .option(
    '--beside <dist>',
    'compare build, solve, probe, review or size with the dist folder of another checkout',
    otherBuild,
  )
  .option('--games <file>', 'a PGN of real games, for the figure review')
  .option(
    '--seconds <list>',
    'the solving times for each of those games',
    (text) => text.split(',').map((time) => readSeconds(time)),
    [1, 5],
  )
  .option('--rounds <count>', 'how often --beside and --syzygy time each of the two', wholeNumber(1), 3)
  .option('--kinds <list>', `the positions for solve: any of ${KINDS.join(',')}`, someOf(KINDS), KINDS.slice(0, -1))
  .option('--every <count>', 'solve only every n-th position of each kind', wholeNumber(1), 1)
  .option('--places <list>', 'where solve is timed', someOf(['chromium', 'node']), ['chromium', 'node'])
  .addHelpText('after', `\nFigures:\n${list.join('\n')}`)
  .action(measure)
  .parseAsync();
