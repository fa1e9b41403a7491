import { mkdir, open, readFile, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { hasCode, messageOf, TablebaseError } from '../errors.js';
import { ignore } from '../util/async.js';
import type { Bytes } from '../util/bytes.js';
import { distinct } from '../util/table-id.js';
import { type Backend, type Capacity, type SideFiles, type Unlock, WRITE_LOCK } from './backend.js';
import { FileLocks } from './file-locks.js';
import { codeOf, deleteFile, namesIn, replaceFile, TEMPORARY, unlessAbsent } from './files.js';
import { FolderIndex, USAGE_FILE } from './folder-index.js';
import { MANIFEST_FILE } from './manifest.js';
import type { Range } from './parts.js';
import { droppedParts, hashesIn, isRemoval, type StoreIndex } from './store-index.js';

/** Only files with names of our own making are ever deleted. */
const PART_FILE = /^[0-9a-f]{64}\.bin(\.tmp)?$/;

const fileName = (hash: string): string => `${hash}.bin`;
const partFilesIn = async (folder: string) => (await namesIn(folder)).filter((name) => PART_FILE.test(name));
export const usualFolder = (): string =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'endgame-tablebase');

async function readRanges(path: string, ranges: readonly Range[]): Promise<(Bytes | undefined)[]> {
  const file = await unlessAbsent(open(path, 'r'));
  if (!file) return [];
  const read = async ({ offset, length }: Range): Promise<Bytes | undefined> => {
    const { buffer, bytesRead } = await file.read(new Uint8Array(length), 0, length, offset);
    return bytesRead === length ? buffer : undefined;
  };
  return Promise.all(ranges.map(read)).finally(() => file.close());
}

/** A file that a kill has cut short fails its reader's check, so each is written in place. */
function sideFiles(folder: string, extension = ''): SideFiles {
  const pathOf = (name: string): string => join(folder, name + extension);
  return {
    names: async () => (await namesIn(folder)).map((name) => basename(name, extension)),
    get: (name) => unlessAbsent(readFile(pathOf(name)).then((data) => new Uint8Array(data))),
    async put(files) {
      if (files.size > 0) await mkdir(folder, { recursive: true });
      for (const [name, data] of files) await writeFile(pathOf(name), data);
    },
    async delete(names) {
      for (const name of names) await deleteFile(pathOf(name));
    },
  };
}

/**
 * Tables in a folder that is also a mirror. Node only. Nothing is created until something is stored.
 *
 * People restore, sync and delete the lists of a folder, so a part that is not listed may still be wanted. A part
 * is swept only if it is marked, by an empty file in `pending/`, as being added or removed by a write of ours.
 */
export class FolderBackend implements Backend {
  readonly kind = 'folder';
  readonly downloads: SideFiles;
  readonly ranges: SideFiles;
  private readonly folder: string;
  private readonly parts: string;
  private readonly pending: string;
  private readonly locks: FileLocks;
  private readonly index: FolderIndex;

  constructor(folder = usualFolder()) {
    this.folder = resolve(folder);
    this.parts = join(this.folder, 'parts');
    this.pending = join(this.folder, 'pending');
    this.locks = new FileLocks(join(this.folder, 'locks'));
    this.index = new FolderIndex(this.folder, this.locks);
    this.downloads = sideFiles(join(this.folder, 'downloads'), '.bin');
    this.ranges = sideFiles(join(this.folder, 'pages'));
  }

  load(): Promise<StoreIndex> {
    return this.index.load().catch(this.explain);
  }

  async read(ranges: readonly Range[]): Promise<(Bytes | undefined)[]> {
    const found = new Map<Range, Bytes | undefined>();
    const hashes = distinct(ranges.map((range) => range.hash));
    const readPart = async (hash: string): Promise<void> => {
      const wanted = ranges.filter((range) => range.hash === hash);
      const pieces = await readRanges(join(this.parts, fileName(hash)), wanted);
      for (const [i, range] of wanted.entries()) found.set(range, pieces[i]);
    };
    // A few files at a time, to stay well below the limit on open files.
    while (hashes.length > 0) await Promise.all(hashes.splice(0, 8).map(readPart)).catch(this.explain);
    return ranges.map((range) => found.get(range));
  }

  async writeParts(parts: ReadonlyMap<string, Bytes>): Promise<void> {
    for (const [hash, data] of parts) {
      const path = join(this.parts, fileName(hash));
      // A part that is there already is not ours to sweep, whatever becomes of this write.
      if (!(await stat(path).catch(ignore))) await this.mark([hash]).catch(this.explainWrite);
      await replaceFile(path, data).catch(this.explainWrite);
    }
  }

  async save(after: StoreIndex, before: StoreIndex): Promise<void> {
    const dropped = droppedParts(before, after);
    try {
      await this.mark(dropped)
        .then(() => this.index.save(after, before))
        .catch(this.explainWrite);
    } catch (error) {
      if (!hasCode(error, 'quota') || !isRemoval(before, after)) throw error;
      // On a full disk even a shorter manifest fits only once the parts that it gives up are gone.
      await this.deleteParts(dropped.map(fileName))
        .then(() => this.index.save(after, before))
        .catch(this.explainWrite);
    }
    await this.resolveMarks(after).catch(ignore);
  }

  async sweep(): Promise<void> {
    await this.resolveMarks(await this.load());
    await this.deleteParts((await partFilesIn(this.parts)).filter((name) => name.endsWith(TEMPORARY)));
    for (const name of [MANIFEST_FILE, USAGE_FILE]) await deleteFile(join(this.folder, name + TEMPORARY));
  }

  async expireDownloads(time: number): Promise<void> {
    const folder = join(this.folder, 'downloads');
    for (const name of await partFilesIn(folder)) {
      const status = await unlessAbsent(stat(join(folder, name)));
      if (status && status.mtimeMs < time) await deleteFile(join(folder, name));
    }
  }

  async notice(): Promise<string | undefined> {
    // A part is marked before it appears and listed before its mark goes, so this order never counts a new one.
    const found = await partFilesIn(this.parts);
    const marked = new Set(await namesIn(this.pending));
    const listed = hashesIn(await this.load());
    const unlisted = found.filter(
      (name) => name.endsWith('.bin') && !marked.has(name) && !listed.has(name.slice(0, 64)),
    );
    if (unlisted.length === 0) return undefined;
    return (
      `${this.parts} holds ${unlisted.length} ${unlisted.length === 1 ? 'part' : 'parts'} of tables that ` +
      `${MANIFEST_FILE} does not list: it may have been deleted, or replaced by an older copy. Nothing was deleted. ` +
      `To get those tables back, restore the newest ${MANIFEST_FILE}, or build them again. To free the space, ` +
      'delete the files that it does not name.'
    );
  }

  async isBlank(): Promise<boolean> {
    return !(await namesIn(this.folder)).includes('locks');
  }

  tryLock(name: string): Promise<Unlock | undefined> {
    return this.locks.tryLock(name).catch(this.explain);
  }

  /** A folder is often a mirror or an archive, so it is never thinned unless a budget is given. */
  async capacity(): Promise<Capacity> {
    return { defaultBudget: Infinity, quotaBytes: null, persistent: true };
  }

  private async mark(hashes: readonly string[]): Promise<void> {
    if (hashes.length > 0) await mkdir(this.pending, { recursive: true });
    for (const hash of hashes) await writeFile(join(this.pending, fileName(hash)), '');
  }

  /** Deletes the marked parts that `index` does not list, and then the marks. */
  private async resolveMarks(index: StoreIndex): Promise<void> {
    const [marked, listed] = [await partFilesIn(this.pending), hashesIn(index)];
    await this.deleteParts(marked.filter((name) => !listed.has(name.slice(0, 64))));
    for (const name of marked) await deleteFile(join(this.pending, name));
  }

  private async deleteParts(names: readonly string[]): Promise<void> {
    for (const name of names) {
      await this.locks.confirm(WRITE_LOCK);
      await deleteFile(join(this.parts, name));
    }
  }

  /** Gives a failure of the file system one of our error codes. */
  private readonly explain = (cause: unknown): never => {
    if (cause instanceof TablebaseError || !codeOf(cause)) throw cause;
    if (['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(cause))) {
      const message = `The disk that holds ${this.folder} is full. Remove some tables or free space.`;
      throw new TablebaseError('quota', message, { cause });
    }
    const message = `The table folder ${this.folder} cannot be used (${messageOf(cause)}).`;
    throw new TablebaseError('unsupported', message, { cause });
  };

  /** A write also fails when its draft was deleted by a process that took the lock over. That is a conflict. */
  private readonly explainWrite = (cause: unknown): Promise<never> =>
    this.locks.confirm(WRITE_LOCK).then(() => this.explain(cause));
}
