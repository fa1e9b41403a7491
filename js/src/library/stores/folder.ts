import { open, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { MANIFEST_FILE, partPath } from '../manifest.js';
import type { Bytes, Range } from '../parts.js';
import { FileLocks } from './file-locks.js';
import { deleteFile, explain, namesIn, replaceFile, TEMPORARY, unlessAbsent } from './files.js';
import { FolderLedger, LEDGER_FILE } from './folder-ledger.js';
import { hashesIn, isRemoval, type Ledger } from './ledger.js';
import { type Capacity, type Downloads, isFull, type Store, type Unlock } from './store.js';

/** Only files with names of our own making are ever deleted. */
const PART_FILE = /^(?<hash>[0-9a-f]{64})\.bin(?<temporary>\.tmp)?$/;

async function readRanges(path: string, ranges: readonly Range[]): Promise<(Bytes | undefined)[]> {
  const file = await unlessAbsent(open(path, 'r'));
  if (!file) return [];
  try {
    return await Promise.all(
      ranges.map(async ({ offset, length }) => {
        const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, offset);
        return bytesRead === length ? buffer : undefined;
      }),
    );
  } finally {
    await file.close();
  }
}

function downloadsIn(folder: string): Downloads {
  const pathOf = (hash: string): string => join(folder, `${hash}.bin`);
  return {
    get: async ({ hash, bytes }) => (await readRanges(pathOf(hash), [{ hash, offset: 0, length: bytes }]))[0],
    put: (hash, data) => replaceFile(pathOf(hash), data),
    async delete(hashes) {
      for (const hash of hashes) await deleteFile(pathOf(hash));
    },
    async expire(time) {
      for (const name of await namesIn(folder)) {
        const status = PART_FILE.test(name) ? await unlessAbsent(stat(join(folder, name))) : undefined;
        if (status && status.mtimeMs < time) await deleteFile(join(folder, name));
      }
    },
  };
}

/** Tables in a folder that is also a mirror. Node only. Nothing is created until something is stored. */
export class FolderStore implements Store {
  readonly kind = 'folder';
  readonly downloads: Downloads;
  private readonly folder: string;
  private readonly ledger: FolderLedger;
  private readonly locks: FileLocks;

  constructor(folder: string) {
    this.folder = resolve(folder);
    this.ledger = new FolderLedger(this.folder);
    this.locks = new FileLocks(join(this.folder, 'locks'));
    this.downloads = downloadsIn(join(this.folder, 'downloads'));
  }

  load(): Promise<Ledger> {
    return this.explained(() => this.ledger.load());
  }

  async save(ledger: Ledger, before: Ledger): Promise<void> {
    const save = (): Promise<void> => this.explained(() => this.ledger.save(ledger, before));
    try {
      await save();
    } catch (error) {
      if (!isFull(error) || !isRemoval(before, ledger)) throw error;
      // On a full disk even a shorter manifest fits only once the parts that it gives up are gone.
      await this.keepParts(hashesIn(ledger));
      await save();
    }
  }

  read(ranges: readonly Range[]): Promise<(Bytes | undefined)[]> {
    return this.explained(async () => {
      const found = new Map<Range, Bytes | undefined>();
      const hashes = [...new Set(ranges.map((range) => range.hash))];
      const readPart = async (hash: string): Promise<void> => {
        const wanted = ranges.filter((range) => range.hash === hash);
        const pieces = await readRanges(join(this.folder, partPath(hash)), wanted);
        for (const [i, range] of wanted.entries()) found.set(range, pieces[i]);
      };
      // A few files at a time, to stay well below the limit on open files.
      while (hashes.length > 0) await Promise.all(hashes.splice(0, 32).map(readPart));
      return ranges.map((range) => found.get(range));
    });
  }

  writeParts(parts: ReadonlyMap<string, Bytes>): Promise<void> {
    return this.explained(async () => {
      for (const [hash, data] of parts) await replaceFile(join(this.folder, partPath(hash)), data);
    });
  }

  keepParts(hashes: ReadonlySet<string>): Promise<void> {
    return this.explained(async () => {
      for (const name of await namesIn(join(this.folder, 'parts'))) {
        const { hash, temporary } = PART_FILE.exec(name)?.groups ?? {};
        if (hash && (temporary || !hashes.has(hash))) await deleteFile(join(this.folder, 'parts', name));
      }
      for (const name of [MANIFEST_FILE, LEDGER_FILE]) await deleteFile(join(this.folder, name + TEMPORARY));
    });
  }

  async isBlank(): Promise<boolean> {
    const names = await this.explained(() => namesIn(this.folder));
    return !names.includes('locks');
  }

  tryLock(name: string): Promise<Unlock | undefined> {
    return this.explained(() => this.locks.tryLock(name));
  }

  /** A folder is often a mirror or an archive, so it is never thinned unless a budget is given. */
  async capacity(): Promise<Capacity> {
    return { defaultBudget: Infinity, quotaBytes: null, persistent: true };
  }

  private async explained<T>(operation: () => Promise<T>): Promise<T> {
    try {
      return await operation();
    } catch (error) {
      throw explain(error, this.folder);
    }
  }
}
