import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The SHA-256 of each of these tables in a folder, read as the documented format of a mirror has it. */
export function hashesOf(dir: string, tables: string[]): Record<string, string> {
  const manifest: { tables: { table: string; parts: { hash: string }[] }[] } = JSON.parse(
    readFileSync(join(dir, 'manifest.json'), 'utf8'),
  );
  const hashes: Record<string, string> = {};
  for (const { table, parts } of manifest.tables.filter(({ table }) => tables.includes(table))) {
    const file = createHash('sha256');
    for (const { hash } of parts) file.update(readFileSync(join(dir, 'parts', `${hash}.bin`)));
    hashes[table] = file.digest('hex');
  }
  return hashes;
}
