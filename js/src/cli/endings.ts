// The commands that read a whole ending.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Command } from 'commander';
import {
  type DistanceMetric,
  type Histogram,
  type Metric,
  type Stats,
  TablebaseError,
  type VerifyReport,
} from '../node.js';
import { saveFile } from './files.js';
import { columns, formatBytes, formatCount, plural } from './format.js';
import { DISTANCES, METRICS, metricOption, metricsOption, wholeNumber } from './options.js';
import { EXIT, type Session, withSession } from './session.js';

const sum = (counts: Record<number, number>) => Object.values(counts).reduce((total, count) => total + count, 0);

function shares(side: string, { win, draw, loss }: Histogram): string[] {
  const counts = [sum(win), draw, sum(loss)];
  return [side, ...counts.map((count) => `${formatCount(count)} (${((100 * count) / sum(counts)).toFixed(1)}%)`)];
}

function describeStats(title: string, { white, black, longest }: Stats): string {
  const totals = [['To move', 'Wins', 'Draws', 'Losses'], shares('White', white), shares('Black', black)];
  const sections = [title, columns('lrrr', totals)];
  const counts = [white.win, white.loss, black.win, black.loss];
  const rows = Object.keys(Object.assign({}, ...counts)).map((plies) => [
    plies,
    ...counts.map((count) => count[Number(plies)]).map((count) => (count ? formatCount(count) : '')),
  ]);
  if (rows.length > 0) {
    sections.push(columns('rrrrr', [['Plies', 'White wins', 'White loses', 'Black wins', 'Black loses'], ...rows]));
    const positions = longest.map(({ fen, plies }) => [plies > 0 ? 'Win in' : 'Loss in', String(Math.abs(plies)), fen]);
    sections.push(`Longest, for the side to move:\n${columns('lrl', positions)}`);
  }
  return sections.join('\n\n');
}

async function stats(session: Session, name: string, { metric }: { metric: DistanceMetric }): Promise<void> {
  const result = await session.tablebase.stats(name, { ...session.request, metric });
  const [ending] = await session.tablebase.endings(name);
  await session.print(result, () => describeStats(`${ending}, ${metric.toUpperCase()}`, result));
}

function describeReport({ ending, ok, positions, errors, mismatches, message }: VerifyReport): string {
  const head = `${ending}: ${ok ? 'ok' : plural(errors, 'wrong value')}, ${plural(positions, 'position')} checked`;
  const lines = mismatches.map(
    ({ fen, metric, stored, expected }) => `  ${fen}: ${metric} is ${stored}, its moves give ${expected}`,
  );
  return [head, ...lines, ...(message ? [message] : [])].join('\n');
}

interface VerifyOptions {
  metrics?: Metric[];
  sample?: number | 'all';
  seed?: number;
}

async function verify(session: Session, names: string[], options: VerifyOptions): Promise<void> {
  const { tablebase } = session;
  const stored = async () => [...new Set((await tablebase.list()).map((table) => table.ending))];
  const endings = names.length > 0 ? await tablebase.endings(names) : await stored();
  if (endings.length === 0) session.note('No tables are stored, so none were checked.');
  for (const ending of endings) {
    // An earlier check may have removed it, and it would only be got again.
    if (names.length === 0 && !(await stored()).includes(ending)) continue;
    try {
      const report = await tablebase.verify(ending, { ...session.request, ...options });
      if (report.message && report.errors === 0) throw new TablebaseError('corrupt-table', report.message);
      if (!report.ok) process.exitCode = EXIT.failed;
      await session.print(report, () => describeReport(report));
    } catch (error) {
      await session.fail(ending, error);
    }
  }
}

async function exportFlat(session: Session, ending: string, { metric, out }: { metric: Metric; out: string }) {
  for (const turn of ['white', 'black'] as const) {
    const values = await session.tablebase.exportFlat(ending, { ...session.request, metric, turn });
    const file = join(out, values.name);
    await mkdir(out, { recursive: true });
    await saveFile(file, values, session.request.signal);
    await session.print({ file, turn, bytes: values.size }, () => `Wrote ${file}, ${formatBytes(values.size)}.`);
  }
}

export function addEndingCommands(program: Command): void {
  program
    .command('stats')
    .description('count the wins, draws and losses of an ending by distance')
    .argument('<ending>')
    .addOption(metricOption(DISTANCES, 'dtz'))
    .action(withSession(stats));
  program
    .command('verify')
    .description('check that stored values follow from the values after each move')
    .argument('[ending...]', 'endings or sets; with none, all that are stored')
    .addOption(metricsOption('in place of those that are stored'))
    .option(
      '--sample <count>',
      'positions of each ending, or "all" (default: all with three men, else 20000)',
      (text) => (text === 'all' ? text : wholeNumber(1, 2 ** 32 - 1)(text)),
    )
    .option('--seed <number>', 'for the sample', wholeNumber(0))
    .action(withSession(verify));
  program
    .command('export')
    .description('write one value for each position, as a NumPy file for each side to move')
    .argument('<ending>')
    .addOption(metricOption(METRICS, 'dtm'))
    .option('-o, --out <folder>', 'where to write them', '.')
    .action(withSession(exportFlat));
}
