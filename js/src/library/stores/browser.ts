import { IndexedDbStore } from './indexeddb.js';
import { MemoryStore } from './memory.js';
import type { Store } from './store.js';

/** IndexedDB, or memory where that cannot be used. */
export async function openBrowserStore(): Promise<Store> {
  const store = new IndexedDbStore();
  try {
    await store.load();
    return store;
  } catch (error) {
    store.close();
    const reason = error instanceof Error ? error.message : String(error);
    const notice = `IndexedDB is unavailable, so tables are kept in memory until this page closes. ${reason}`;
    console.warn(notice);
    return new MemoryStore(notice);
  }
}
