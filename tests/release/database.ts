// Copies an IndexedDB database to JSON and back, knowing nothing of what it holds.
import type { Page } from 'playwright-core';

const NAME = 'endgame-tablebase';

export interface Dump {
  version: number;
  stores: {
    name: string;
    indexes: [name: string, keyPath: string | string[]][];
    /** An ArrayBuffer is `{ bytesOfArchive: [start, end] }` if the fixtures' archive has its bytes, or else `{ buffer }`. */
    records: [key: IDBValidKey, value: unknown][];
  }[];
}

export async function dumpDatabase(page: Page, archive: Buffer): Promise<Dump> {
  const text = await page.evaluate(async (name) => {
    const result = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await result(indexedDB.open(name));
    const stores = [];
    for (const name of database.objectStoreNames) {
      const store = database.transaction(name).objectStore(name);
      const indexes = [...store.indexNames].map((index) => [index, store.index(index).keyPath]);
      const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
      stores.push({ name, indexes, records: keys.map((key, i) => [key, values[i]]) });
    }
    database.close();
    return JSON.stringify({ version: database.version, stores }, (_, value) =>
      value instanceof ArrayBuffer ? { buffer: [...new Uint8Array(value)] } : value,
    );
  }, NAME);
  return JSON.parse(text, (_, value) => {
    if (!value?.buffer) return value;
    const start = archive.indexOf(Buffer.from(value.buffer));
    return start < 0 ? value : { bytesOfArchive: [start, start + value.buffer.length] };
  });
}

/** Creates the database in the page's origin, which must not have one yet. */
export async function restoreDatabase(page: Page, dump: Dump, archiveUrl: string): Promise<void> {
  await page.evaluate(
    async ({ name, text, archiveUrl }) => {
      const archive = await (await fetch(archiveUrl)).arrayBuffer();
      const { version, stores }: Dump = JSON.parse(text, (_, value) => {
        if (value?.bytesOfArchive) return archive.slice(...value.bytesOfArchive);
        return value?.buffer ? Uint8Array.from(value.buffer).buffer : value;
      });
      const opening = indexedDB.open(name, version);
      opening.onupgradeneeded = () => {
        for (const { name, indexes, records } of stores) {
          const store = opening.result.createObjectStore(name);
          for (const [index, keyPath] of indexes) store.createIndex(index, keyPath);
          for (const [key, value] of records) store.put(value, key);
        }
      };
      await new Promise((resolve, reject) => Object.assign(opening, { onsuccess: resolve, onerror: reject }));
      opening.result.close();
    },
    { name: NAME, text: JSON.stringify(dump), archiveUrl },
  );
}
