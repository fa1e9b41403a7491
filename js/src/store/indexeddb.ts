import { hasCode, messageOf } from '../errors.js';
import { ignore } from '../util/async.js';
import { type Bytes, concat, MIB } from '../util/bytes.js';
import { type Backend, type Capacity, conflict, randomName, type SideFiles, type Unlock } from './backend.js';
import { DATABASE_NAME, Database } from './database.js';
import { MemoryBackend } from './memory.js';
import { PAGE_BYTES, type Range } from './parts.js';
import {
  changedTables,
  droppedParts,
  EMPTY_INDEX,
  hashesIn,
  isRemoval,
  readIndex,
  type StoreIndex,
  samePins,
} from './store-index.js';
import { tryTabLock } from './tab-locks.js';

/** Chromium moves values of 64 KiB and more into files of their own, which are slow to read at random. */
const CHUNK_BYTES = PAGE_BYTES / 2;

/** A write blocks readers until it ends, so a large one is made in several transactions. */
const TRANSACTION_BYTES = 2 * MIB;

const chunksOf = (hash: string, start = 0, end = Infinity): IDBKeyRange =>
  IDBKeyRange.bound([hash, start], [hash, end], false, true);

const copyOf = (data: Bytes): ArrayBuffer => new Uint8Array(data).buffer;

/** Absent over plain http. */
const storageManager = (): Partial<StorageManager> | undefined => navigator.storage;

/** Downloads and ranges share one object store. Only downloads are dated, so only they expire. */
function sideFiles(database: Database, isDated: boolean): SideFiles {
  return {
    names: () => database.transact(['downloads'], 'readonly', ({ store }) => store.getAllKeys()),
    get: (name) =>
      database.transact(['downloads'], 'readonly', async ({ store }) => {
        const kept = await store.get(name);
        return kept && new Uint8Array(kept.data);
      }),
    put: (files) =>
      database.transact(['downloads'], 'readwrite', async ({ store }) => {
        const date = isDated ? { written: Date.now() } : {};
        await Promise.all([...files].map(([name, data]) => store.put({ data: copyOf(data), ...date }, name)));
      }),
    delete: (names) =>
      database.transact(['downloads'], 'readwrite', async ({ store }) => {
        await Promise.all(names.map((name) => store.delete(name)));
      }),
  };
}

/** IndexedDB, or memory where that cannot be used. */
export async function openBrowserBackend(): Promise<Backend> {
  const backend = new IndexedDbBackend();
  try {
    await backend.load();
    return backend;
  } catch (error) {
    backend.close();
    const notice = `IndexedDB is unavailable, so tables are kept in memory until this page closes. ${messageOf(error)}`;
    console.warn(notice);
    return new MemoryBackend(notice);
  }
}

/**
 * A frozen tab can lose its lock without knowing. So each transaction that saves or deletes first checks that the
 * index is still at the revision which it was planned from.
 */
class IndexedDbBackend implements Backend {
  readonly kind = 'indexeddb';
  private readonly database = new Database();
  readonly ranges = sideFiles(this.database, false);
  readonly downloads = sideFiles(this.database, true);
  private readonly revisions = new WeakMap<StoreIndex, unknown>();
  private latest = EMPTY_INDEX;
  private channel: BroadcastChannel | undefined;

  load(): Promise<StoreIndex> {
    return this.database.transact(['meta', 'tables'], 'readonly', async (transaction) => {
      const [meta, tables] = [transaction.objectStore('meta'), transaction.objectStore('tables')];
      const revision = await meta.get('revision');
      if (revision !== undefined && revision === this.revisions.get(this.latest)) return this.latest;
      const lists = [tables.getAll(), meta.get('pins'), meta.get('pinRequests'), meta.get('rejected')] as const;
      this.latest = readIndex(...(await Promise.all(lists)));
      this.revisions.set(this.latest, revision);
      return this.latest;
    });
  }

  async save(after: StoreIndex, before: StoreIndex): Promise<void> {
    const isSaved = await this.trySave(after, before, randomName()).catch((error) => {
      if (!hasCode(error, 'quota') || !isRemoval(before, after)) throw error;
      return this.trySave(after, before, undefined);
    });
    if (!isSaved) throw conflict();
    if (changedTables(before, after).length > 0 || !samePins(before, after)) this.channel?.postMessage('changed');
    if (droppedParts(before, after).length > 0) await this.sweep().catch(ignore);
  }

  read(ranges: readonly Range[]): Promise<(Bytes | undefined)[]> {
    return this.database.transact(['chunks'], 'readonly', ({ store }) =>
      Promise.all(
        ranges.map(async ({ hash, offset, length }) => {
          const chunks = await store.getAll(chunksOf(hash, offset, offset + length));
          const data = concat(
            chunks.filter((chunk) => chunk instanceof ArrayBuffer).map((chunk) => new Uint8Array(chunk)),
          );
          if (data.length === length) return data;
          return data.length > length ? data.slice(0, length) : undefined;
        }),
      ),
    );
  }

  async writeParts(parts: ReadonlyMap<string, Bytes>): Promise<void> {
    const chunks: { hash: string; offset: number; part: Bytes }[] = [];
    for (const [hash, part] of parts) {
      for (let offset = 0; offset < part.length; offset += CHUNK_BYTES) chunks.push({ hash, offset, part });
    }
    while (chunks.length > 0) {
      const batch = chunks.splice(0, TRANSACTION_BYTES / CHUNK_BYTES);
      await this.database.transact(['parts', 'chunks'], 'readwrite', (transaction) =>
        Promise.all(
          batch.flatMap(({ hash, offset, part }) => [
            // Listed with its first chunk, so that `sweep` finds a part that was left half written.
            offset === 0 && transaction.objectStore('parts').put(part.length, hash),
            transaction.objectStore('chunks').put(copyOf(part.subarray(offset, offset + CHUNK_BYTES)), [hash, offset]),
          ]),
        ),
      );
    }
  }

  /** The index and the parts are in one database and never part ways, so an unlisted part is always a leftover. */
  async sweep(): Promise<void> {
    const index = await this.load();
    const listed = hashesIn(index);
    const stored = await this.database.transact(['parts'], 'readonly', ({ store }) => store.getAllKeys());
    const unwanted = stored.filter((hash) => !listed.has(hash));
    while (unwanted.length > 0) {
      const batch = unwanted.splice(0, 8);
      await this.database.transact(['meta', 'parts', 'chunks'], 'readwrite', async (transaction) => {
        if ((await transaction.objectStore('meta').get('revision')) !== this.revisions.get(index)) return;
        const [parts, chunks] = [transaction.objectStore('parts'), transaction.objectStore('chunks')];
        await Promise.all(batch.flatMap((hash) => [parts.delete(hash), chunks.delete(chunksOf(hash))]));
      });
    }
  }

  expireDownloads(time: number): Promise<void> {
    return this.database.transact(['downloads'], 'readwrite', async ({ store }) => {
      const hashes = await store.index('written').getAllKeys(IDBKeyRange.upperBound(time, true));
      await Promise.all(hashes.map((hash) => store.delete(hash)));
    });
  }

  async compact(): Promise<void> {
    await (await import('./compaction.js')).compact(this.database);
  }

  tryLock(name: string): Promise<Unlock | undefined> {
    return tryTabLock(this.database, name);
  }

  async capacity(): Promise<Capacity> {
    const manager = storageManager();
    const [estimate, persisted] = await Promise.all([
      manager?.estimate?.().catch(ignore),
      manager?.persisted?.().catch(ignore),
    ]);
    const quotaBytes = estimate?.quota ?? null;
    const defaultBudget = quotaBytes === null ? 1024 * MIB : Math.floor(quotaBytes / 2);
    return { defaultBudget, quotaBytes, persistent: persisted === true };
  }

  watch(listener: () => void): void {
    this.database.lost.add(listener);
    this.channel ??= new BroadcastChannel(DATABASE_NAME);
    this.channel.addEventListener('message', listener);
  }

  /** Not awaited: Firefox asks the person, who may never answer. Workers have no `persist`. */
  persist(): void {
    storageManager()?.persist?.().catch(ignore);
  }

  close(): void {
    this.channel?.close();
    this.channel = undefined;
    this.database.close();
  }

  /** With no `revision` it does nothing but delete, since no other transaction gets through past the quota. */
  private async trySave(after: StoreIndex, before: StoreIndex, revision: string | undefined): Promise<boolean> {
    const isSaved = await this.database.transact(['meta', 'tables', 'parts'], 'readwrite', async (transaction) => {
      const [meta, tables] = [transaction.objectStore('meta'), transaction.objectStore('tables')];
      // New parts are gone if another tab swept them, or if the site's data was cleared, since they were written.
      const newParts = droppedParts(after, before).map((hash) => transaction.objectStore('parts').getKey(hash));
      const [current, ...found] = await Promise.all([meta.get('revision'), ...newParts]);
      if (current !== this.revisions.get(before) || found.includes(undefined)) return false;

      const removed = [...before.tables.keys()].filter((table) => !after.tables.has(table));
      const requests: Promise<unknown>[] = [meta.delete('revision'), ...removed.map((table) => tables.delete(table))];
      if (revision !== undefined) {
        const changed = [...after.tables.values()].filter((record) => record !== before.tables.get(record.table));
        requests.push(meta.put(revision, 'revision'), ...changed.map((record) => tables.put(record, record.table)));
        requests.push(meta.put([...after.pins], 'pins'), meta.put(after.pinRequests, 'pinRequests'));
        requests.push(meta.put(after.rejected, 'rejected'));
      }
      return Promise.all(requests).then(() => true);
    });
    if (isSaved) {
      this.latest = after;
      this.revisions.set(after, revision);
    }
    return isSaved;
  }
}
