// Stores, mirrors and archives keep a table file as a few parts, each named by its hash.
import type { ReadPart } from '../rpc/protocol.js';
import { type Bytes, MIB, totalBytes } from '../util/bytes.js';
import type { TableId } from '../util/table-id.js';

/** The unit in which the prober asks for a file. */
export const PAGE_BYTES = 64 * 1024;

/** Small enough to lose to a broken connection, and to write without holding up a probe for long. */
const PART_BYTES = 4 * MIB;

export interface Part {
  /** SHA-256, in lower-case hexadecimal. */
  readonly hash: string;
  readonly bytes: number;
}

/** A table as its parts, in order. All but the last are whole pages, so no page spans two. */
export interface Entry {
  readonly table: TableId;
  readonly bytes: number;
  readonly parts: readonly Part[];
}

export interface Range {
  hash: string;
  offset: number;
  length: number;
}

export async function hashOf(data: Bytes): Promise<string> {
  // Pages served over plain http have no `crypto.subtle`, and only they load a hash function of our own.
  const subtle: SubtleCrypto | undefined = globalThis.crypto?.subtle;
  const digest = subtle
    ? await subtle.digest('SHA-256', data)
    : await (await import('../util/sha256.js')).sha256Of(data);
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

export const isIntact = async (part: Part, data: Bytes | undefined): Promise<boolean> =>
  data?.length === part.bytes && (await hashOf(data)) === part.hash;

export async function split(table: TableId, file: Bytes): Promise<Entry> {
  const parts: Part[] = [];
  for (let offset = 0; offset < file.length; offset += PART_BYTES) {
    const data = file.subarray(offset, offset + PART_BYTES);
    parts.push({ hash: await hashOf(data), bytes: data.length });
  }
  return { table, bytes: file.length, parts };
}

/** Reads the parts of a file that is in memory. Each is a copy, since a view would take the whole file to a worker. */
export const partsOf =
  ({ parts }: Entry, file: Bytes): ReadPart =>
  async (index) => {
    const [part, start] = [parts[index], totalBytes(parts.slice(0, index))];
    return part && file.slice(start, start + part.bytes);
  };

export const wholePart = ({ hash, bytes }: Part): Range => ({ hash, offset: 0, length: bytes });

/** Where the page that begins at `start` lies, or `undefined` past the end of the file. */
export function locatePage(entry: Entry, start: number): Range | undefined {
  let offset = start;
  for (const { hash, bytes } of entry.parts) {
    if (offset < bytes) return { hash, offset, length: Math.min(PAGE_BYTES, bytes - offset) };
    offset -= bytes;
  }
  return undefined;
}

export const sameContents = (a: Entry | undefined, b: Entry | undefined): boolean =>
  a === b || (a?.parts.length === b?.parts.length && !!a?.parts.every((part, i) => part.hash === b?.parts[i]?.hash));
