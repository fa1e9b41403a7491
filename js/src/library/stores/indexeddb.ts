import { isTableId } from '../manifest.js';
import { type Bytes, join, MIB, PAGE_BYTES, type Range } from '../parts.js';
import { ignore } from '../waiting.js';
import { DATABASE_NAME, Database } from './database.js';
import { changedTables, EMPTY_LEDGER, isRemoval, type Ledger, readRecords, samePins } from './ledger.js';
import { type Capacity, type Downloads, isFull, randomName, type Store, type Unlock } from './store.js';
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

function downloadsIn(database: Database): Downloads {
  return {
    get: ({ hash }) =>
      database.transact(['downloads'], 'readonly', async ({ store }) => {
        const kept = await store.get(hash);
        return kept && new Uint8Array(kept.data);
      }),
    put: (hash, data) =>
      database.transact(['downloads'], 'readwrite', async ({ store }) => {
        await store.put({ data: copyOf(data), written: Date.now() }, hash);
      }),
    delete: (hashes) =>
      database.transact(['downloads'], 'readwrite', async ({ store }) => {
        await Promise.all(hashes.map((hash) => store.delete(hash)));
      }),
    expire: (time) =>
      database.transact(['downloads'], 'readwrite', async ({ store }) => {
        const hashes = await store.index('written').getAllKeys(IDBKeyRange.upperBound(time, true));
        await Promise.all(hashes.map((hash) => store.delete(hash)));
      }),
  };
}

export class IndexedDbStore implements Store {
  readonly kind = 'indexeddb';
  private readonly database = new Database();
  readonly downloads = downloadsIn(this.database);
  private channel: BroadcastChannel | undefined;
  private cached: { revision: unknown; ledger: Ledger } = { revision: undefined, ledger: EMPTY_LEDGER };

  load(): Promise<Ledger> {
    return this.database.transact(['meta', 'tables'], 'readonly', async (transaction) => {
      const meta = transaction.objectStore('meta');
      const revision = await meta.get('revision');
      if (revision !== undefined && revision === this.cached.revision) return this.cached.ledger;
      const [records, pins] = await Promise.all([transaction.objectStore('tables').getAll(), meta.get('pins')]);
      const ledger = { tables: readRecords(records), pins: new Set(Array.isArray(pins) ? pins.filter(isTableId) : []) };
      this.cached = { revision, ledger };
      return ledger;
    });
  }

  async save(ledger: Ledger, before: Ledger): Promise<void> {
    try {
      await this.saveChanges(ledger, before);
    } catch (error) {
      if (!isFull(error) || !isRemoval(before, ledger)) throw error;
      // Past the quota, only a transaction that does nothing but delete gets through.
      await this.database.transact(['meta', 'tables'], 'readwrite', (transaction) =>
        Promise.all([
          transaction.objectStore('meta').delete('revision'),
          ...changedTables(before, ledger).map((table) => transaction.objectStore('tables').delete(table)),
        ]),
      );
    }
    if (changedTables(before, ledger).length > 0 || !samePins(before, ledger)) this.channel?.postMessage('changed');
  }

  read(ranges: readonly Range[]): Promise<(Bytes | undefined)[]> {
    return this.database.transact(['chunks'], 'readonly', ({ store }) =>
      Promise.all(
        ranges.map(async ({ hash, offset, length }) => {
          const chunks = await store.getAll(chunksOf(hash, offset, offset + length));
          const data = join(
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
            // Listed with its first chunk, so that `keepParts` finds a part that was left half written.
            offset === 0 && transaction.objectStore('parts').put(part.length, hash),
            transaction.objectStore('chunks').put(copyOf(part.subarray(offset, offset + CHUNK_BYTES)), [hash, offset]),
          ]),
        ),
      );
    }
  }

  async keepParts(hashes: ReadonlySet<string>): Promise<void> {
    const stored = await this.database.transact(['parts'], 'readonly', ({ store }) => store.getAllKeys());
    const unwanted = stored.filter((hash) => !hashes.has(hash));
    while (unwanted.length > 0) {
      const batch = unwanted.splice(0, 8);
      await this.database.transact(['parts', 'chunks'], 'readwrite', (transaction) =>
        Promise.all(
          batch.flatMap((hash) => [
            transaction.objectStore('parts').delete(hash),
            transaction.objectStore('chunks').delete(chunksOf(hash)),
          ]),
        ),
      );
    }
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

  private async saveChanges(ledger: Ledger, before: Ledger): Promise<void> {
    const revision = randomName();
    const [replaced] = await this.database.transact(['meta', 'tables'], 'readwrite', (transaction) => {
      const meta = transaction.objectStore('meta');
      const tables = transaction.objectStore('tables');
      const requests: Promise<unknown>[] = [meta.get('revision'), meta.put(revision, 'revision')];
      if (!samePins(before, ledger)) requests.push(meta.put([...ledger.pins], 'pins'));
      for (const [table, record] of ledger.tables) {
        if (record !== before.tables.get(table)) requests.push(tables.put(record, table));
      }
      for (const table of before.tables.keys()) if (!ledger.tables.has(table)) requests.push(tables.delete(table));
      return Promise.all(requests);
    });
    // Otherwise the site's data was cleared since `before`, and the next load reads what is really there.
    if (replaced === this.cached.revision && before === this.cached.ledger) this.cached = { revision, ledger };
  }
}
