import { hasCode } from '../errors.js';
import { ignore, repeat } from '../util/async.js';
import { randomName, type Unlock } from './backend.js';
import { DATABASE_NAME, type Database } from './database.js';

const LEASE_MS = 8000;
const RENEWAL_MS = 2000;

/** A lock across the tabs of one origin. Pages served over plain http have no Web Locks and take a lease. */
export function tryTabLock(database: Database, name: string): Promise<Unlock | undefined> {
  const locks: LockManager | undefined = navigator.locks;
  return locks ? tryWebLock(locks, name) : tryLease(database, name);
}

function tryWebLock(locks: LockManager, name: string): Promise<Unlock | undefined> {
  return new Promise((resolve, reject) => {
    const held = locks.request(`${DATABASE_NAME}:${name}`, { ifAvailable: true }, (lock) => {
      if (!lock) return resolve(undefined);
      return new Promise<void>((release) =>
        resolve(async () => {
          release();
          await held.catch(ignore);
        }),
      );
    });
    held.catch(reject);
  });
}

/** A lease lapses unless it is renewed, which is how the lock of a closed tab ends, and that of a frozen one. */
async function tryLease(database: Database, name: string): Promise<Unlock | undefined> {
  const owner = randomName();
  const claim = (keep: boolean): Promise<boolean> =>
    database.transact(['leases'], 'readwrite', async ({ store }) => {
      const lease = await store.get(name);
      // The distance, not the sign: a clock that was set back must not make a lease last.
      if (lease && lease.owner !== owner && Math.abs(lease.expires - LEASE_MS - Date.now()) < LEASE_MS) return false;
      await (keep ? store.put({ owner, expires: Date.now() + LEASE_MS }, name) : store.delete(name));
      return true;
    });
  const isOurs = await claim(true).catch((error) => {
    // The lease was free, but there is no room to take it. Removing tables must still be possible.
    if (hasCode(error, 'quota')) return true;
    throw error;
  });
  if (!isOurs) return undefined;
  const stopRenewing = repeat(RENEWAL_MS, () => claim(true));
  return async () => {
    stopRenewing();
    await claim(false).catch(ignore);
  };
}
