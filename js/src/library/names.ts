import type { TableId } from './types.js';

export const endingOf = (table: TableId): string => table.slice(0, table.lastIndexOf('.'));

export const metricOf = (table: TableId): string => table.slice(table.lastIndexOf('.') + 1);

export const isVerdict = (table: TableId): boolean => metricOf(table) === 'wdl';

/** The other table that the same solve gives: WDL and DTZ come together. */
export function twinOf(table: TableId): TableId | undefined {
  if (isVerdict(table)) return `${endingOf(table)}.dtz`;
  return metricOf(table) === 'dtz' ? `${endingOf(table)}.wdl` : undefined;
}

/** One name for a table and its twin. */
export const solveOf = (table: TableId): string => (metricOf(table) === 'dtz' ? `${endingOf(table)}.wdl` : table);

export const verdictsFirst = (tables: Iterable<TableId>): TableId[] =>
  [...new Set(tables)].sort((a, b) => Number(isVerdict(b)) - Number(isVerdict(a)));
