import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { xxHash32 } from 'js-xxhash';
import { manifestIn } from '../library/real.ts';
import { folder, writeMirror } from '../library/toy.ts';
import { sharedTables } from './tables.ts';

/** A draw, in which a queen in the rook's place would win. */
export const ROOK_AGAINST_BISHOP = '8/8/8/4k3/8/3b4/8/R3K3 w - - 0 1';

/** The same file under another name of the same length. Its header gets the checksum that docs/format.md asks for. */
function renamed(file: Buffer, name: string): Buffer {
  const copy = Buffer.from(file);
  copy.write(name, 17);
  copy.writeUInt32LE(xxHash32(copy.subarray(16, 16 + copy.readUInt32LE(8))), 12);
  return copy;
}

/**
 * A mirror of the endings that KRvKP is built from. Some of its tables hold the values of others, and pass every hash
 * and checksum. By default KRvKB has those of KQvKB.
 */
export async function forgedMirror(
  forged: Record<string, string> = { 'KRvKB.wdl': 'KQvKB.wdl', 'KRvKB.dtz': 'KQvKB.dtz', 'KRvKB.dtm': 'KQvKB.dtm' },
): Promise<string> {
  const [sound, dir] = [await sharedTables(['KRvKP', 'KQvKB']), folder()];
  const tables = manifestIn(sound).tables.filter(({ table }) => /^K[QRBN]vK[QRBN]?\.(wdl|dtz|dtm)$/.test(table));
  const files = Object.fromEntries(
    tables.map(({ table, parts }) => [
      table,
      Buffer.concat(parts.map(({ hash }) => readFileSync(join(sound, 'parts', `${hash}.bin`)))),
    ]),
  );
  for (const [table, valuesOf] of Object.entries(forged)) files[table] = renamed(files[valuesOf], table);
  writeMirror(dir, files, 64);
  return dir;
}
