import type { SyzygyFile } from '../channel/protocol.js';

/** Reads part of a file without waiting. */
export type ReadFile = (source: SyzygyFile['source'], start: number, end: number) => Uint8Array;

const BLOCK_BYTES = 16 * 1024;
const BLOCKS_KEPT = 1024;

/** Syzygy files, read in place. Their reader asks for a few bytes at a time, and every real read is slow. */
export class SyzygyBlocks {
  private readonly readFile: ReadFile;
  private readonly files: SyzygyFile[] = [];
  /** The least recently used first. */
  private readonly blocks = new Map<string, Uint8Array>();

  constructor(readFile: ReadFile) {
    this.readFile = readFile;
  }

  /** The number by which the module asks for this file. */
  add(file: SyzygyFile): number {
    return this.files.push(file) - 1;
  }

  /** How many bytes it got, which may be fewer than fit, or -1 if the file cannot be read. */
  read(file: number, offset: number, buffer: Uint8Array): number {
    const skipped = offset % BLOCK_BYTES;
    try {
      const bytes = this.block(file, offset - skipped).subarray(skipped, skipped + buffer.length);
      buffer.set(bytes);
      return bytes.length;
    } catch {
      return -1;
    }
  }

  private block(file: number, start: number): Uint8Array {
    const key = `${file} ${start}`;
    const { source } = this.files[file] as SyzygyFile;
    const block = this.blocks.get(key) ?? this.readFile(source, start, start + BLOCK_BYTES);
    this.blocks.delete(key);
    this.blocks.set(key, block);
    if (this.blocks.size > BLOCKS_KEPT) this.blocks.delete(this.blocks.keys().next().value as string);
    return block;
  }
}
