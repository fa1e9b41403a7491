import { readFileSync } from 'node:fs';
import { join } from 'node:path';

export interface Side {
  win: Record<string, number>;
  loss: Record<string, number>;
  draw: number;
}

export interface Histogram {
  white: Side;
  black: Side;
  longest: { fen: string; dtz: number }[];
}

/** An empty cell is not known, and a DTZ from a rounded file reads `15 or 16`. */
export type Row = { fen: string } & Partial<Record<'category' | 'dtz' | 'dtm' | 'best' | 'error', string>>;

export interface Reference {
  histograms: Record<string, Histogram>;
  /** The rows of both CSV files, by ending. */
  rows: Map<string, Row[]>;
}

export function readRows<Cells = Row>(file: string): Cells[] {
  const [names = [], ...lines] = readFileSync(file, 'utf8')
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(','));
  return lines.map((cells) => Object.fromEntries(names.map((name, column) => [name, cells[column]])) as Cells);
}

/** Both ways to name the material of a FEN, such as `KRvKRP` and `KRPvKR`. */
function materials(fen: string): string[] {
  const board = [...(fen.split(' ')[0] ?? '')];
  const side = (men: string) => [...men].flatMap((man) => board.filter((at) => at === man)).join('');
  const [white, black] = [side('KQRBNP'), side('kqrbnp').toUpperCase()];
  return [`${white}v${black}`, `${black}v${white}`];
}

export function readReference(folder: string): Reference {
  const histograms: Reference['histograms'] = JSON.parse(readFileSync(join(folder, 'dtz-histograms.json'), 'utf8'));
  const rows = new Map(Object.keys(histograms).map((ending): [string, Row[]] => [ending, []]));
  for (const row of ['positions.csv', 'edge-cases.csv'].flatMap((file) => readRows(join(folder, file)))) {
    const ending = materials(row.fen).find((name) => rows.has(name));
    if (!ending) throw new Error(`The reference position ${row.fen} is in none of the reference's endings`);
    rows.get(ending)?.push(row);
  }
  return { histograms, rows };
}
