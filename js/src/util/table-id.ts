/** A table is named `<ending>.<metric>`, such as `KRPvKR.wdl`. */
export type TableId = string;

export const endingOf = (table: TableId): string => table.slice(0, table.lastIndexOf('.'));

export const metricOf = (table: TableId): string => table.slice(table.lastIndexOf('.') + 1);

/** The kings count. The name's material ends at its `-` or its `.`, and has a `v` in it. */
export const countMen = (table: TableId): number => table.search(/[-.]/) - 1;
export const isWdl = (table: TableId): boolean => metricOf(table) === 'wdl';

/** One solve gives both the WDL and the DTZ table of an ending. Each is called the twin of the other. */
export function twinOf(table: TableId): TableId | undefined {
  if (isWdl(table)) return `${endingOf(table)}.dtz`;
  return metricOf(table) === 'dtz' ? `${endingOf(table)}.wdl` : undefined;
}

export const distinct = <T>(items: Iterable<T>): T[] => [...new Set(items)];

/** Each table once, with the WDL tables first, since they give the result and the others only add distances. */
export const wdlFirst = (tables: Iterable<TableId>): TableId[] =>
  distinct(tables).sort((a, b) => Number(isWdl(b)) - Number(isWdl(a)));
