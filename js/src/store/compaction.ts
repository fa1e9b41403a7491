// Chromium keeps IndexedDB in LevelDB, where deleted data still counts against the quota until its files are merged.
// Writing is what normally brings a merge about, and a site that is past its quota cannot write.
import { deleteDB, openDB } from 'idb';
import { sleep } from '../util/async.js';
import { DATABASE_NAME, type Database } from './database.js';

const SCRATCH_NAME = `${DATABASE_NAME}-scratch`;
/** LevelDB merges a file after a hundred or more reads have looked in it in vain. */
const READS = 1024;
/** Deleting and merging go on in the background, and nothing says when they are done. */
const SETTLE_MS = 200;

/** Gets the browser to give back the space of deleted parts. In other browsers it does no harm. */
export async function compact(database: Database): Promise<void> {
  for (let round = 0; round < 2; round++) {
    // Deleting any database of the site moves the recent deletions from LevelDB's log into a file.
    (await openDB(SCRATCH_NAME)).close();
    await deleteDB(SCRATCH_NAME);
    await sleep(SETTLE_MS);
    // These keys are spread over the hashes of parts, and none of them exists.
    const keys = Array.from({ length: READS }, (_, i): [string, number] => [
      (i % 256).toString(16).padStart(2, '0'),
      0,
    ]);
    await database.transact(['chunks'], 'readonly', ({ store }) => Promise.all(keys.map((key) => store.get(key))));
    await sleep(SETTLE_MS);
  }
}
