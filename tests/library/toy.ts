import { createCipheriv, createHash } from 'node:crypto';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { TablebaseError } from '../../js/src/errors.ts';
import type { PoolJob } from '../../js/src/pool/build-pool.ts';
import { writeArchive } from '../../js/src/store/archive.ts';
import { FolderBackend } from '../../js/src/store/folder.ts';
import { MemoryBackend } from '../../js/src/store/memory.ts';
import { type ManagerOptions, TableManager } from '../../js/src/tables/manager.ts';
import type { Catalogue, Sources } from '../../js/src/tables/sources.ts';
import { abortable } from '../../js/src/util/async.ts';
import { scratchFolder } from '../support/paths.ts';

// A TableManager treats tables as opaque bytes. These stand-ins let a test decide their sizes, what depends
// on what, and when a build ends.

export const KIB = 1024;
export const TOY_BYTES = 200 * KIB;

const INPUTS: Record<string, string[]> = { Mid: ['Low.wdl'], Top: ['Low.wdl', 'Mid.wdl'], Other: ['Low.wdl'] };
const SECONDS: Record<string, number> = { Slow: 100, Tiny: 0.01, Wee: 0.01, Mini: 0.01 };
const SIZES: Record<string, number> = { Big: 9000 * KIB };

const ending = (table: string) => table.split('.')[0] ?? '';
const sha256 = (data: string | Uint8Array) => createHash('sha256').update(data).digest();

/** A checksum, a version, the table's name, and noise. */
export function toyFile(table: string, { version = 1, edition = 0 } = {}): Uint8Array<ArrayBuffer> {
  const noise = createCipheriv('aes-256-ctr', sha256(table + edition), Buffer.alloc(16));
  const file = noise.update(Buffer.alloc(SIZES[ending(table)] ?? TOY_BYTES));
  file[32] = version;
  file.write(table.padEnd(31), 33);
  sha256(file.subarray(32)).copy(file);
  return new Uint8Array(file);
}

export const same = (a: Uint8Array, b: Uint8Array) => Buffer.compare(a, b) === 0;

export const catalogue: Catalogue = {
  facts: async (tables) =>
    tables.map((table) => ({
      inputs: INPUTS[ending(table)] ?? [],
      bytes: TOY_BYTES,
      memory: 1000 * (1 + (INPUTS[ending(table)]?.length ?? 0)),
      seconds: SECONDS[ending(table)] ?? 1,
    })),
  async check(read) {
    const parts = [];
    for (let part = await read(0); part; part = await read(parts.length)) parts.push(part);
    const file = Buffer.concat(parts);
    if ((file[32] ?? 0) > 1) throw new TablebaseError('unsupported', 'Upgrade to read it.');
    if (!same(sha256(file.subarray(32)), file.subarray(0, 32))) throw new TablebaseError('corrupt-table', 'Damaged.');
    return Buffer.from(file.subarray(33, 64)).toString().trim();
  },
};

export function gate(): { opened: Promise<void>; open(): void } {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

type Pool = Sources['pool'];

export class ToyBuilder implements Pool {
  readonly threads = 1;
  readonly smallBuildsAtOnce = 2;
  /** The tables of each solve that began, joined by `+`. */
  readonly started: string[] = [];
  readonly stopped: string[] = [];
  private readonly gates = new Map<string, Promise<void>>();

  /** Builds of this ending do not end until the returned function is called. */
  pause(name: string): () => void {
    const { opened, open } = gate();
    this.gates.set(name, opened);
    return open;
  }

  async build(material: string, metrics: string[], { tables: inputs, load, onProgress, signal }: PoolJob) {
    const tables = metrics.map((metric) => `${material}.${metric}`);
    const name = tables.join('+');
    this.started.push(name);
    for (const table of inputs) {
      const file = await load(table);
      await catalogue
        .check(async (index) => [file][index])
        .catch(({ code, message }) => {
          throw new TablebaseError(code, message, { table });
        });
    }
    onProgress(false, 0.05);
    await abortable(this.gates.get(ending(name)) ?? Promise.resolve(), signal).catch((error) => {
      this.stopped.push(name);
      throw error;
    });
    onProgress(true, 0.9);
    return tables.map((table) => toyFile(table));
  }
}

/** A folder that is removed when the test ends. */
export function folder(): string {
  const { path, remove } = scratchFolder();
  onTestFinished(remove);
  return path;
}

/** `auto` builds whatever looks sooner than its download, which on a busy machine could be any table. */
const slowToBuild: Catalogue = {
  ...catalogue,
  facts: async (tables) => (await catalogue.facts(tables)).map((facts) => ({ ...facts, seconds: 1e6 })),
};

export async function openToy({ dir, ...options }: Partial<ManagerOptions> & { dir?: string } = {}) {
  const builder = new ToyBuilder();
  const backend = dir ? new FolderBackend(dir) : new MemoryBackend();
  const httpPolicy = { attempts: 4, stallMs: 30_000, backoffMs: 1 };
  const sources = { catalogue: options.mirror ? slowToBuild : catalogue, pool: builder };
  const manager = await TableManager.open({ backend, ...sources, httpPolicy, ...options });
  onTestFinished(() => manager.close());
  const stored = async () => (await manager.store.list()).map(({ table }) => table);
  return { manager, builder, stored };
}

export const setPinned = ({ store }: TableManager, isPinned: boolean, tables: string[]) =>
  store.update(({ pins }) => tables.map((table) => pins[isPinned ? 'add' : 'delete'](table)));

export async function exportBlob({ store }: TableManager, tables: string[]): Promise<Blob> {
  const pieces = [];
  for await (const piece of writeArchive(store, tables)) pieces.push(piece);
  return new Blob(pieces);
}

/** Writes a mirror as docs/storage.md describes it, with small parts. Returns each table's part paths. */
export function writeMirror(dir: string, files: Record<string, Uint8Array>, pages = 1): Record<string, string[]> {
  mkdirSync(join(dir, 'parts'), { recursive: true });
  const tables = Object.entries(files).map(([table, file]) => {
    const parts = [];
    for (let offset = 0; offset < file.length; offset += pages * 64 * KIB) {
      const data = file.subarray(offset, offset + pages * 64 * KIB);
      const hash = sha256(data).toString('hex');
      writeFileSync(join(dir, 'parts', `${hash}.bin`), data);
      parts.push({ hash, bytes: data.length });
    }
    return { table, bytes: file.length, parts };
  });
  writeFileSync(join(dir, 'manifest.json'), JSON.stringify({ format: 'endgame-tablebase', version: 1, tables }));
  return Object.fromEntries(tables.map(({ table, parts }) => [table, parts.map(({ hash }) => `/parts/${hash}.bin`)]));
}

export const filesIn = (dir: string): string[] =>
  readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(dir.length))
    .sort();
