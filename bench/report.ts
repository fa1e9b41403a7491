import { cpus } from 'node:os';

export type Cell = string | number;

/** Prints a Markdown table a row at a time, so that a run cut short still leaves its figures. */
export function table(...titles: string[]): (...cells: Cell[]) => void {
  const show = (cell: Cell) => (typeof cell === 'string' ? cell : String(Number(cell.toPrecision(3))));
  const width = (column: number) => Math.max(titles[column]?.length ?? 0, 8);
  const row = (...cells: Cell[]) =>
    console.log(`| ${titles.map((_, column) => show(cells[column] ?? '').padEnd(width(column))).join(' | ')} |`);
  row(...titles);
  row(...titles.map((_, column) => '-'.repeat(width(column))));
  return row;
}

/** How long the machine has worked, summed over its cores. */
export const busySeconds = () => cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys, 0) / 1000;

export const mebibytes = (bytes: number) => bytes / 2 ** 20;
export const percent = (share: number) => `${(share * 100).toFixed(1)}%`;

export function geometricMean(values: number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

export function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)] ?? Number.NaN;
}

export const median = (values: number[]) => quantile(values, 0.5);

/** Measures several times, one after the other. */
export async function repeat<Result>(times: number, measure: () => Promise<Result>): Promise<Result[]> {
  const results: Result[] = [];
  while (results.length < times) results.push(await measure());
  return results;
}
