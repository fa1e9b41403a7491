// `npm run check:all`: builds every ending, compares it with the reference data, and runs the verifier on it.
import { Command } from 'commander';
import { type Metric, openTablebase, type Tablebase } from 'endgame-tablebase';
import { columns, formatBytes, formatCount, formatSeconds } from '../../js/src/cli/format.ts';
import { METRICS, metricsOption, wholeNumber } from '../../js/src/cli/options.ts';
import { ProgressBar } from '../../js/src/cli/progress.ts';
import { testCrateWithAllTables } from '../../scripts/crate-tests.js';
import { reference as usualReference } from '../support/paths.ts';
import { compareHistogram, compareLongest, compareRows } from './compare.ts';
import { type Reference, readReference } from './data.ts';

interface Options {
  dir: string;
  reference: string;
  metrics: Metric[];
  sample: number;
  seed: number;
  threads?: number;
}

const secondsSince = (start: number) => formatSeconds((performance.now() - start) / 1000);

/** Gives a row of the summary for each solve. */
async function buildAll(tablebase: Tablebase, endings: string[], metrics: Metric[]): Promise<string[][]> {
  const bar = new ProgressBar(process.stderr);
  const rows = [];
  const others = metrics.filter((metric) => metric === 'dtm' || metric === 'dtc');
  for (const solve of [['wdl', 'dtz'] as const, ...others.map((metric) => [metric])]) {
    const before = (await tablebase.list()).length;
    const start = performance.now();
    await tablebase.ensure(endings, { metrics: solve, missing: 'build', onProgress: bar.show });
    bar.clear();
    const built = `${(await tablebase.list()).length - before} tables built in ${secondsSince(start)}`;
    console.log(`${solve.join(' and ').toUpperCase()}: ${built}`);
    rows.push([`Building ${solve.join(', ').toUpperCase()}`, built]);
  }
  if (tablebase.peakMemoryBytes > 0) rows.push(['Peak wasm memory', formatBytes(tablebase.peakMemoryBytes)]);
  return rows;
}

async function sizes(tablebase: Tablebase, endings: string[]): Promise<string[][]> {
  const stored = (await tablebase.list()).filter(({ ending }) => endings.includes(ending));
  return METRICS.flatMap((metric) => {
    const tables = stored.filter((table) => table.metric === metric);
    const bytes = tables.reduce((sum, table) => sum + table.bytes, 0);
    const size = `${(bytes / 2 ** 20).toFixed(1)} MiB in ${tables.length} tables`;
    return tables.length > 0 ? [[`Size of ${metric.toUpperCase()}`, size]] : [];
  });
}

async function checkAll(tablebase: Tablebase, endings: string[], reference: Reference, options: Options) {
  const { metrics, sample, seed } = options;
  const start = performance.now();
  const tally = new Map<string, { checked: number; wrong: number }>();
  const record = (what: string, checked: number, differences: string[], wrong = differences.length) => {
    const sofar = tally.get(what) ?? { checked: 0, wrong: 0 };
    tally.set(what, { checked: sofar.checked + checked, wrong: sofar.wrong + wrong });
    for (const difference of differences.slice(0, 10)) console.log(`  ${difference}`);
    return wrong;
  };

  for (const ending of endings) {
    const histogram = reference.histograms[ending];
    if (!histogram) throw new Error(`The reference has no ${ending}`);
    const allRows = reference.rows.get(ending) ?? [];
    const rows = metrics.includes('dtm') ? allRows : allRows.map((row) => ({ ...row, dtm: '', best: '' }));
    const began = performance.now();
    const report = await tablebase.verify(ending, { metrics, sample, seed, missing: 'fail' });
    const mismatches = report.mismatches.map((mismatch) => JSON.stringify(mismatch));
    const wrong =
      record('DTZ histograms', 1, await compareHistogram(tablebase, ending, histogram)) +
      record('Longest positions', histogram.longest.length, await compareLongest(tablebase, histogram)) +
      record('CSV rows', rows.length, await compareRows(tablebase, rows)) +
      record(`Verified in ${metrics.join(', ').toUpperCase()}`, report.positions, mismatches, report.errors);
    console.log(`${ending.padEnd(7)} ${wrong === 0 ? 'ok' : 'WRONG'}  ${secondsSince(began)}`);
    if (wrong > 0) process.exitCode = 1;
  }
  const rows = [...tally].map(([what, { checked, wrong }]) => [
    what,
    `${formatCount(checked)} checked, ${wrong} differences`,
  ]);
  return [...rows, ['Checking', secondsSince(start)]];
}

async function main(names: string[], options: Options): Promise<void> {
  const reference = readReference(options.reference);
  const tablebase = await openTablebase({ dir: options.dir, threads: options.threads });
  try {
    const endings = await tablebase.endings(names);
    const summary = [
      ['Endings', `${endings.length} of the reference's ${Object.keys(reference.histograms).length}`],
      ['Threads', String(tablebase.threads)],
      ...(await buildAll(tablebase, endings, options.metrics)),
      ...(await sizes(tablebase, endings)),
      ...(await checkAll(tablebase, endings, reference, options)),
    ];
    const hasEveryTable =
      endings.length === Object.keys(reference.histograms).length && options.metrics.includes('dtm');
    if (hasEveryTable) testCrateWithAllTables(options.dir);
    summary.push([
      "The crate's tests of six men",
      hasEveryTable ? 'passed' : 'skipped: they need all endings, with DTM',
    ]);
    console.log(`\n${columns('ll', summary)}\n${process.exitCode ? 'FAILED' : 'Everything agrees.'}`);
  } finally {
    await tablebase.close();
  }
}

await new Command('npm run check:all --')
  .description('Build endings, compare them with the reference data, and verify a sample of each.')
  .argument('[ending...]', 'endings or sets', ['5'])
  .requiredOption('--dir <folder>', 'where to build; the tables that are there are kept')
  .requiredOption('--reference <folder>', 'the reference data, by default $TABLEBASE_REFERENCE', usualReference)
  .addOption(metricsOption('what to build and verify', [...METRICS]))
  .option('--sample <count>', 'positions of each ending for the verifier', wholeNumber(1), 20_000)
  .option('--seed <number>', 'for the sample', wholeNumber(0), 1)
  .option('--threads <count>', 'by default all cores', wholeNumber(1))
  .action(main)
  .parseAsync();
