// An archive is a mark, the manifest's length, the manifest, and the parts in the manifest's order.
import { TablebaseError } from '../errors.js';
import type { ReadPart } from '../rpc/protocol.js';
import { type Bytes, concat, totalBytes } from '../util/bytes.js';
import { distinct, type TableId } from '../util/table-id.js';
import { byTable, formatManifest, MAX_MANIFEST_BYTES, parseManifest } from './manifest.js';
import { type Entry, isIntact } from './parts.js';
import { notStored, type TableStore } from './table-store.js';

const MARK = 'EGTBPACK';
const HEAD_BYTES = MARK.length + 4;

const damaged = (fault: string): TablebaseError => new TablebaseError('corrupt-table', `The import file ${fault}.`);

/** The bytes of an archive, a part at a time. A damaged table ends it with an error that names the table. */
export async function* writeArchive(store: TableStore, tables: readonly TableId[]): AsyncGenerator<Bytes> {
  const records = distinct(tables).map((table) => {
    const record = store.index.tables.get(table);
    if (!record) throw notStored(table);
    return record;
  });
  const manifest = new TextEncoder().encode(formatManifest(records));
  const head = new Uint8Array(HEAD_BYTES);
  head.set(new TextEncoder().encode(MARK));
  new DataView(head.buffer).setUint32(MARK.length, manifest.length, true);
  yield concat([head, manifest]);
  for (const record of records.sort(byTable)) {
    const read = store.partsOf(record);
    for (const index of record.parts.keys()) yield (await read(index)) as Bytes;
  }
}

async function slice(archive: Blob, offset: number, length: number): Promise<Bytes> {
  try {
    return new Uint8Array(await archive.slice(offset, offset + length).arrayBuffer());
  } catch (cause) {
    throw new TablebaseError('corrupt-table', `The import file cannot be read (${String(cause)}).`, { cause });
  }
}

const partsAt =
  (archive: Blob, start: number, { table, parts }: Entry): ReadPart =>
  async (index) => {
    const part = parts[index];
    const data = part && (await slice(archive, start + totalBytes(parts.slice(0, index)), part.bytes));
    if (!part || (await isIntact(part, data))) return data;
    throw damaged(`is damaged: ${table} does not match its hash`);
  };

/** The tables of an archive, each with a way to read it. Every size is checked against the archive's own first. */
export async function readArchive(archive: Blob): Promise<{ entry: Entry; read: ReadPart }[]> {
  const head = await slice(archive, 0, HEAD_BYTES);
  if (head.length < HEAD_BYTES || String.fromCharCode(...head.subarray(0, MARK.length)) !== MARK) {
    throw damaged('is not an export of endgame tables');
  }
  const length = new DataView(head.buffer).getUint32(MARK.length, true);
  if (length > MAX_MANIFEST_BYTES) throw damaged('is damaged: its manifest is past the size limit');
  let end = HEAD_BYTES + length;
  if (end > archive.size) throw damaged('is cut short');
  const manifest = parseManifest(new TextDecoder().decode(await slice(archive, HEAD_BYTES, length)), 'The import file');
  const size = end + totalBytes(manifest.values());
  if (size !== archive.size) throw damaged(size > archive.size ? 'is cut short' : 'is longer than its manifest says');
  return [...manifest.values()].map((entry) => {
    const start = end;
    end += entry.bytes;
    return { entry, read: partsAt(archive, start, entry) };
  });
}
