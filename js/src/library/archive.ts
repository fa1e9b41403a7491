import { TablebaseError } from '../errors.js';
import { bytesOf } from './intake.js';
import type { Keeper } from './keeper.js';
import { byTable, formatManifest, MAX_MANIFEST_BYTES, type Manifest, parseManifest } from './manifest.js';
import { type Bytes, type Entry, isIntact, join } from './parts.js';
import { checkArrival, readIntact } from './reading.js';
import { notStored, type Sources } from './supplier.js';
import type { TableId } from './types.js';
import { checkAborted } from './waiting.js';

/** An export file is this mark, the manifest's length, the manifest, and the parts in the manifest's order. */
const MARK = 'EGTBPACK';
const HEAD_BYTES = MARK.length + 4;

const SOURCE = 'the import file';

const damaged = (fault: string): TablebaseError => new TablebaseError('corrupt-table', `The import file ${fault}.`);

export async function* exportTables(keeper: Keeper, tables: readonly TableId[]): AsyncGenerator<Bytes> {
  const release = keeper.activity.hold(tables);
  try {
    await keeper.refresh();
    const records = [...new Set(tables)].map((table) => {
      const record = keeper.ledger.tables.get(table);
      if (!record) throw notStored(table);
      return record;
    });
    const manifest = new TextEncoder().encode(formatManifest(records));
    const head = new Uint8Array(HEAD_BYTES);
    head.set(new TextEncoder().encode(MARK));
    new DataView(head.buffer).setUint32(MARK.length, manifest.length, true);
    yield join([head, manifest]);
    for (const record of records.sort(byTable)) {
      const pieces = await readIntact(keeper, record);
      if (!pieces) {
        await keeper.drop([record]);
        throw new TablebaseError('corrupt-table', `${record.table} was damaged and is removed. Export again.`);
      }
      yield* pieces;
    }
  } finally {
    release();
  }
}

async function slice(archive: Blob, offset: number, length: number): Promise<Bytes> {
  try {
    return new Uint8Array(await archive.slice(offset, offset + length).arrayBuffer());
  } catch (cause) {
    throw new TablebaseError('corrupt-table', `The import file cannot be read (${String(cause)}).`, { cause });
  }
}

/** Every size is checked against the file's own before anything is read by it. */
async function readHead(archive: Blob): Promise<{ manifest: Manifest; offset: number }> {
  const head = await slice(archive, 0, HEAD_BYTES);
  if (head.length < HEAD_BYTES || String.fromCharCode(...head.subarray(0, MARK.length)) !== MARK) {
    throw damaged('is not an export of endgame tables');
  }
  const length = new DataView(head.buffer).getUint32(MARK.length, true);
  if (length > MAX_MANIFEST_BYTES) throw damaged('is damaged: its manifest is past the size limit');
  const offset = HEAD_BYTES + length;
  if (offset > archive.size) throw damaged('is cut short');
  const text = new TextDecoder().decode(await slice(archive, HEAD_BYTES, length));
  const manifest = parseManifest(text, 'The import file');
  const size = offset + bytesOf(manifest.values());
  if (size !== archive.size) throw damaged(size > archive.size ? 'is cut short' : 'is longer than its manifest says');
  return { manifest, offset };
}

async function readTable(archive: Blob, entry: Entry, start: number): Promise<Bytes> {
  const pieces: Bytes[] = [];
  let offset = start;
  for (const part of entry.parts) {
    const data = await slice(archive, offset, part.bytes);
    if (!(await isIntact(part, data))) throw damaged(`is damaged: ${entry.table} does not match its hash`);
    pieces.push(data);
    offset += part.bytes;
  }
  return join(pieces);
}

/** Stores the tables one by one, so those ahead of a damaged one are kept. */
export async function importTables(sources: Sources, archive: Blob, signals: AbortSignal[]): Promise<TableId[]> {
  const { keeper, intake, catalogue } = sources;
  let { manifest, offset } = await readHead(archive);
  const release = keeper.activity.hold(manifest.keys());
  try {
    for (const entry of manifest.values()) {
      signals.forEach(checkAborted);
      const file = await readTable(archive, entry, offset);
      await checkArrival(catalogue, entry.table, file, SOURCE);
      // The file may be gone by the time the table is wanted again.
      const [facts] = await catalogue.describe([entry.table]);
      await intake.add({ entry, file, origin: 'imported', cost: facts?.seconds ?? 0 });
      offset += entry.bytes;
    }
  } finally {
    release();
  }
  return [...manifest.keys()];
}
