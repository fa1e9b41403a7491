// The list of tables and their parts, as a folder, a mirror and an archive all have it.
import { TablebaseError } from '../errors.js';
import { MIB, totalBytes } from '../util/bytes.js';
import type { TableId } from '../util/table-id.js';
import { type Entry, PAGE_BYTES, type Part } from './parts.js';

export const MANIFEST_FILE = 'manifest.json';
export const MAX_MANIFEST_BYTES = 32 * MIB;
const MAX_PART_BYTES = 8 * MIB;
const MAX_TABLE_BYTES = 512 * MIB;

const FORMAT = 'endgame-tablebase';
const VERSION = 1;

// Ids and hashes become file names and URLs, so nothing else may pass.
const TABLE_ID = /^[A-Za-z0-9][A-Za-z0-9-]{0,47}\.[a-z0-9]{1,8}$/;
const HASH = /^[0-9a-f]{64}$/;

export type Manifest = ReadonlyMap<TableId, Entry>;

/** Where a part lies, from the root of a mirror. */
export const partPath = (hash: string): string => `parts/${hash}.bin`;

export const isTableId = (value: unknown): value is TableId => typeof value === 'string' && TABLE_ID.test(value);

/** The fields of an object, and none for anything else. */
export const fieldsOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

function readPart(value: unknown, isLast: boolean): Part | undefined {
  const { hash, bytes } = fieldsOf(value);
  if (typeof hash !== 'string' || !HASH.test(hash) || typeof bytes !== 'number') return undefined;
  const fits = Number.isInteger(bytes) && bytes > 0 && bytes <= MAX_PART_BYTES;
  return fits && (isLast || bytes % PAGE_BYTES === 0) ? { hash, bytes } : undefined;
}

/** `undefined` unless every field is well formed and within the limits. */
export function readEntry(value: unknown): Entry | undefined {
  const { table, bytes, parts: listed } = fieldsOf(value);
  if (!isTableId(table) || !Array.isArray(listed) || listed.length === 0) return undefined;
  const parts = listed.map((part, i) => readPart(part, i === listed.length - 1));
  if (!parts.every((part) => part !== undefined)) return undefined;
  const total = totalBytes(parts);
  return total === bytes && total <= MAX_TABLE_BYTES ? { table, bytes: total, parts } : undefined;
}

export const newerVersion = (source: string): TablebaseError =>
  new TablebaseError(
    'unsupported',
    `${source} was written by a newer version of endgame-tablebase. Upgrade to read it.`,
  );

/** Checks the envelope that a manifest shares with a folder's other lists. `source` names the file in errors. */
export function parseDocument(text: string, source: string): Record<string, unknown> & { tables: unknown[] } {
  let fields: Record<string, unknown>;
  try {
    fields = fieldsOf(JSON.parse(text.replace(/^\uFEFF/, '')));
  } catch (cause) {
    throw new TablebaseError('corrupt-table', `${source} is damaged: it is not JSON.`, { cause });
  }
  const { format, version, tables } = fields;
  if (format === FORMAT && typeof version === 'number' && version > VERSION) throw newerVersion(source);
  if (format !== FORMAT || version !== VERSION || !Array.isArray(tables)) {
    throw new TablebaseError('corrupt-table', `${source} is not a list of endgame tables.`);
  }
  return { ...fields, tables };
}

export function parseManifest(text: string, source: string): Manifest {
  const manifest = new Map<TableId, Entry>();
  for (const value of parseDocument(text, source).tables) {
    const entry = readEntry(value);
    if (!entry || manifest.has(entry.table)) {
      const fault = entry ? 'repeats an earlier one' : 'is malformed or past the size limits';
      throw new TablebaseError('corrupt-table', `${source} is damaged: entry ${manifest.size + 1} ${fault}.`);
    }
    manifest.set(entry.table, entry);
  }
  return manifest;
}

export const formatDocument = (fields: object): string =>
  `${JSON.stringify({ format: FORMAT, version: VERSION, ...fields })}\n`;

export const byTable = (a: { table: TableId }, b: { table: TableId }): number => (a.table < b.table ? -1 : 1);

/** The same tables give the same text, whenever and in whatever order they came. */
export const formatManifest = (entries: Iterable<Entry>): string =>
  formatDocument({ tables: [...entries].sort(byTable).map(({ table, bytes, parts }) => ({ table, bytes, parts })) });
