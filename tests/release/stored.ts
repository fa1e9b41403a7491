// What the stored fixtures hold, and how a client shows that it can read all of it.
import type { Metric, Missing, Tablebase } from 'endgame-tablebase';
import type { Client } from './clients.ts';

const METRICS: Metric[] = ['wdl', 'dtz', 'dtm', 'dtc'];

/** No position here reaches a table that the fixtures lack, within the two plies that a probe may search. */
const POSITIONS: [fen: string, metrics: Metric[]][] = [
  ['2k5/7Q/8/3K4/8/8/8/8 w - - 0 1', METRICS],
  ['8/8/8/4k3/8/8/8/KR6 b - - 80 1', METRICS],
  ['8/8/8/8/8/8/P1k5/K7 w - - 0 1', METRICS],
  ['8/k1P5/2K5/8/8/8/8/8 w - - 0 1', METRICS],
  // Pawns on both sides: a double step that may be taken en passant, the right to take, and the same without it.
  ['8/8/8/8/1p6/8/P7/K1k5 w - - 0 1', METRICS],
  ['8/8/8/8/Pp6/8/8/K6k b - a3 0 1', METRICS],
  ['8/8/8/8/Pp6/8/8/K6k b - - 0 1', METRICS],
  ['8/8/8/3Kp3/4Pk2/8/8/8 w - - 0 1', METRICS],
  // Castling rights, for either colour.
  ['8/8/8/8/8/8/2k5/R3K3 w Q - 0 1', METRICS],
  ['r3k3/8/8/8/8/8/8/3K4 b q - 0 1', METRICS],
  // Six men. Their table holds only the slices that have the pawns on d4 and d5, or on e4 and e5. With no
  // metrics, only the result is asked for, since a capture after one of the moves would lead to five men.
  ['6kr/8/8/4p3/4P3/8/8/RK6 w - - 0 1', []],
  ['k7/8/1K6/3p4/3P4/7r/8/2R5 w - - 0 1', []],
  ['5r2/8/7R/4p3/4P3/6k1/8/7K b - - 0 1', []],
  ['7r/8/8/3p4/R2P3k/8/8/1K6 w - - 0 1', []],
];

async function read(tb: Tablebase, { positions, missing }: { positions: typeof POSITIONS; missing: Missing }) {
  const values: Record<string, string[]> = {};
  for (const [fen, metrics] of positions) {
    if (metrics.length === 0) {
      values[fen] = [await tb.wdl(fen, { missing })];
      continue;
    }
    const answer = await tb.probe(fen, { metrics, missing });
    values[fen] = [{ ...answer, san: '' }, ...answer.moves].map(({ san, category, dtz, dtm, dtc }) =>
      `${san} ${category}, DTZ ${dtz}, DTM ${dtm}, DTC ${dtc}`.trim(),
    );
  }
  // An export reads every byte of every table, and checks it against its hash.
  await tb.export();
  return values;
}

/** The value of each position, followed by those after each of its moves. */
export const valuesIn = (client: Client, missing: Missing = 'fail') =>
  client.run(read, { positions: POSITIONS, missing });

export const tablesIn = (client: Client) =>
  client.run(async (tb) => (await tb.list()).map(({ table }) => table).sort());

/** Each table's size, origin and pin, by its name. */
export const listOf = (client: Client) =>
  client.run(async (tb) =>
    Object.fromEntries((await tb.list()).map(({ table, bytes, origin, pinned }) => [table, { bytes, origin, pinned }])),
  );

export const importArchive = (client: Client, archive: Buffer) =>
  client.run(
    (tb, text) => tb.import(Uint8Array.from(atob(text), (byte) => byte.charCodeAt(0))),
    archive.toString('base64'),
  );
