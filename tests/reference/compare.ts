// Each comparison gives a line for every difference from the reference, and none if all agree.
import { type Tablebase, TablebaseError } from 'endgame-tablebase';
import type { Histogram, Row } from './data.ts';

export async function compareHistogram(tablebase: Tablebase, ending: string, expected: Histogram): Promise<string[]> {
  const stats = await tablebase.stats(ending, { metric: 'dtz' });
  const differences: string[] = [];
  const compare = (what: string, ours = 0, theirs = 0) => {
    if (ours !== theirs) differences.push(`${ending}, ${what}: ${ours} positions, not ${theirs}`);
  };
  for (const side of ['white', 'black'] as const) {
    compare(`${side} to move draws`, stats[side].draw, expected[side].draw);
    for (const result of ['win', 'loss'] as const) {
      const ours: Record<string, number> = stats[side][result];
      const theirs = expected[side][result];
      for (const plies of Object.keys({ ...ours, ...theirs })) {
        compare(`${side} to move, ${result} in ${plies}`, ours[plies], theirs[plies]);
      }
    }
  }
  return differences;
}

export async function compareLongest(tablebase: Tablebase, { longest }: Histogram): Promise<string[]> {
  const differences: string[] = [];
  for (const { fen, dtz } of longest) {
    const answer = await tablebase.probe(fen, { metrics: ['dtz'] });
    // Statistics count being mated as 0, and answers as -1.
    const ours = answer.checkmate && dtz === 0 ? 0 : answer.precise_dtz;
    if (ours !== dtz) differences.push(`${fen}: dtz is ${ours}, not ${dtz}`);
  }
  return differences;
}

async function answerAsRow(tablebase: Tablebase, row: Row): Promise<Record<string, unknown>> {
  try {
    const answer = await tablebase.probe(row.fen, { metrics: row.dtm || row.best ? ['dtz', 'dtm'] : ['dtz'] });
    return { category: answer.category, dtz: answer.dtz, dtm: answer.dtm, best: answer.moves[0]?.uci };
  } catch (error) {
    if (error instanceof TablebaseError && row.error) return { error: error.code };
    throw error;
  }
}

export async function compareRows(tablebase: Tablebase, rows: Row[]): Promise<string[]> {
  const differences: string[] = [];
  for (const row of rows) {
    const ours = await answerAsRow(tablebase, row);
    for (const field of ['category', 'dtz', 'dtm', 'best', 'error'] as const) {
      const expected = row[field];
      if (expected && !expected.split(' or ').includes(String(ours[field]))) {
        differences.push(`${row.fen}: ${field} is ${ours[field]}, not ${expected}`);
      }
    }
  }
  return differences;
}
