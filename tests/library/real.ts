import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Answer, type OpenOptions, openTablebase, type Tablebase } from 'endgame-tablebase';
import { onTestFinished } from 'vitest';
import { sharedTables } from '../support/tables.ts';

/** Stored before each fault, and expected to be whole after it. */
export const KEPT = '8/8/8/4k3/8/8/8/R3K3 w - - 0 1';

/** Asked for during each fault. No move changes the material, so it reads KQvKR alone. */
export const ASKED = '7r/6k1/8/8/8/8/1K6/3Q4 w - - 0 1';

export const PAWN_RACE = '8/8/8/1k6/2p5/8/8/5K1R w - - 0 1';

export interface Manifest {
  tables: { table: string; bytes: number; parts: { hash: string; bytes: number }[] }[];
}

export const manifestIn = (dir: string): Manifest => JSON.parse(readFileSync(join(dir, 'manifest.json'), 'utf8'));

export const hashesIn = ({ tables }: Manifest): string[] =>
  [...new Set(tables.flatMap(({ parts }) => parts.map(({ hash }) => hash)))].sort();

/** A tablebase that is closed when the test ends. */
export async function openForTest(options: OpenOptions): Promise<Tablebase> {
  const tablebase = await openTablebase(options);
  onTestFinished(() => tablebase.close());
  return tablebase;
}

export interface Sound {
  /** The files of the plain endings of up to four men that the positions above need, by table. */
  files: Record<string, Uint8Array>;
  answers: Record<string, Answer>;
}

/** What tables and answers are when nothing goes wrong. */
export async function soundTables(): Promise<Sound> {
  const dir = await sharedTables(['3', 'KQvKR', 'KRvKP']);
  const tablebase = await openTablebase({ dir });
  const answers: Sound['answers'] = {};
  for (const fen of [KEPT, ASKED, PAWN_RACE]) answers[fen] = await tablebase.probe(fen);
  await tablebase.close();
  const files = manifestIn(dir)
    .tables.filter(({ table }) => /^[KQRBNPv]{4,5}\./.test(table))
    .map(({ table, parts }) => {
      return [table, Buffer.concat(parts.map(({ hash }) => readFileSync(join(dir, 'parts', `${hash}.bin`))))];
    });
  return { files: Object.fromEntries(files), answers };
}

/** A few by default. Set TABLEBASE_KILLS for a long run. */
export const KILLS = Number(process.env.TABLEBASE_KILLS ?? 4);
