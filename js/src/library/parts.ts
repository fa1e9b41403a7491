import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import type { TableFile, TableId } from './types.js';
import { sleep } from './waiting.js';

export type Bytes = Uint8Array<ArrayBuffer>;

export const MIB = 1024 * 1024;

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
  // Pages served over plain http have no `crypto.subtle`.
  const subtle: SubtleCrypto | undefined = globalThis.crypto?.subtle;
  if (subtle) return bytesToHex(new Uint8Array(await subtle.digest('SHA-256', data)));
  const hash = sha256.create();
  for (let offset = 0; offset < data.length; offset += 2 * MIB) {
    if (offset > 0) await sleep(0);
    hash.update(data.subarray(offset, offset + 2 * MIB));
  }
  return bytesToHex(hash.digest());
}

export const isIntact = async (part: Part, data: Bytes | undefined): Promise<boolean> =>
  data?.length === part.bytes && (await hashOf(data)) === part.hash;

export async function split({ table, file }: TableFile): Promise<Entry> {
  const parts: Part[] = [];
  for (let offset = 0; offset < file.length; offset += PART_BYTES) {
    const data = file.subarray(offset, offset + PART_BYTES);
    parts.push({ hash: await hashOf(data), bytes: data.length });
  }
  return { table, bytes: file.length, parts };
}

/** The contents of each part of a whole file, by hash. */
export function piecesOf(entry: Entry, file: Bytes): [string, Bytes][] {
  let end = 0;
  return entry.parts.map(({ hash, bytes }) => {
    end += bytes;
    return [hash, file.subarray(end - bytes, end)];
  });
}

export function join(pieces: readonly Bytes[]): Bytes {
  const whole = new Uint8Array(sum(pieces, (piece) => piece.length));
  let offset = 0;
  for (const piece of pieces) {
    whole.set(piece, offset);
    offset += piece.length;
  }
  return whole;
}

export const wholePart = ({ hash, bytes }: Part): Range => ({ hash, offset: 0, length: bytes });

/** Where a page lies, or `undefined` past the end of the file. */
export function locatePage(entry: Entry, page: number): Range | undefined {
  let offset = page * PAGE_BYTES;
  for (const { hash, bytes } of entry.parts) {
    if (offset < bytes) return { hash, offset, length: Math.min(PAGE_BYTES, bytes - offset) };
    offset -= bytes;
  }
  return undefined;
}

export const sameContents = (a: Entry | undefined, b: Entry | undefined): boolean =>
  a === b || (a?.parts.length === b?.parts.length && !!a?.parts.every((part, i) => part.hash === b?.parts[i]?.hash));

export function sum<T>(items: Iterable<T>, amount: (item: T) => number): number {
  let total = 0;
  for (const item of items) total += amount(item);
  return total;
}

export const formatBytes = (bytes: number): string =>
  bytes < MIB ? `${Math.ceil(bytes / 1024)} KiB` : `${(bytes / MIB).toFixed(1)} MiB`;
