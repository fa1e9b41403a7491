import { type DBSchema, type IDBPDatabase, type IDBPTransaction, openDB, type StoreNames } from 'idb';
import { TablebaseError } from '../errors.js';
import { ignore, Listeners } from '../util/async.js';
import { RETRY_AT_ONCE, RetryableError, retry } from '../util/retry.js';
import { newerVersion } from './manifest.js';
import type { PinRequest, TableRecord } from './store-index.js';

export const DATABASE_NAME = 'endgame-tablebase';
const SCHEMA_VERSION = 1;

/** Some browsers neither open a database nor refuse to. */
const OPEN_TIMEOUT_MS = 15_000;

interface Schema extends DBSchema {
  /** `revision` changes with every save; the others are as in `StoreIndex`. */
  meta: {
    key: 'revision' | 'pins' | 'pinRequests' | 'rejected';
    value: string | string[] | readonly PinRequest[] | readonly TableRecord[];
  };
  tables: { key: string; value: TableRecord };
  /** The size of each part whose chunks are stored, by hash. */
  parts: { key: string; value: number };
  /** By the part's hash and the offset in it. ArrayBuffers, since Blobs fail in Safari's private windows. */
  chunks: { key: [string, number]; value: ArrayBuffer };
  /** Ranges are here too. They have no `written`, so they are not in the index by which downloads expire. */
  downloads: { key: string; value: { data: ArrayBuffer; written?: number }; indexes: { written: number } };
  leases: { key: string; value: { owner: string; expires: number } };
}

type Names = StoreNames<Schema>[];
type Transaction<N extends Names, Mode extends IDBTransactionMode> = IDBPTransaction<Schema, N, Mode>;

function createStores(database: IDBPDatabase<Schema>): void {
  for (const name of ['meta', 'tables', 'parts', 'chunks', 'leases'] as const) database.createObjectStore(name);
  database.createObjectStore('downloads').createIndex('written', 'written');
}

const nameOf = (error: unknown): string => (error instanceof Error ? error.name : '');

function explain(cause: unknown): TablebaseError {
  if (cause instanceof TablebaseError) return cause;
  if (nameOf(cause) === 'VersionError') return newerVersion("This site's table storage");
  if (nameOf(cause) === 'QuotaExceededError') {
    return new TablebaseError('quota', "The browser's storage is full. Remove some tables or free disk space.", {
      cause,
    });
  }
  return new TablebaseError('unsupported', `The browser's storage failed (${String(cause)}).`, { cause });
}

/** A connection that reopens itself: browsers close it when the site's data is cleared. */
export class Database {
  readonly lost = new Listeners();
  private connection: Promise<IDBPDatabase<Schema>> | undefined;
  private closed = false;

  /** Clearing the site's data aborts a transaction, and may abort the reopening after it too, so `work` may run again. */
  transact<const N extends Names, Mode extends 'readonly' | 'readwrite', T>(
    names: N,
    mode: Mode,
    work: (transaction: Transaction<N, Mode>) => Promise<T>,
  ): Promise<T> {
    return retry(RETRY_AT_ONCE, async () => {
      const connection = this.connect();
      let transaction: Transaction<N, Mode> | undefined;
      try {
        transaction = (await connection).transaction(names, mode, { durability: 'relaxed' });
        transaction.done.catch(ignore);
        const result = await work(transaction);
        if (mode === 'readwrite') await transaction.done;
        return result;
      } catch (thrown) {
        // A full disk arrives as an aborted transaction, and only the transaction knows why.
        const error = explain(transaction?.error ?? thrown);
        abandon(transaction);
        const mayPass = nameOf(thrown) === 'AbortError' || (await connection.catch(ignore)) !== undefined;
        if (error.code === 'quota' || !mayPass) throw error;
        this.disconnect(connection);
        throw new RetryableError(error);
      }
    });
  }

  close(): void {
    this.closed = true;
    this.disconnect(this.connection);
  }

  private connect(): Promise<IDBPDatabase<Schema>> {
    if (this.connection) return this.connection;
    const onLost = (): void => {
      this.disconnect(connection);
      this.lost.emit();
    };
    const connection = new Promise<IDBPDatabase<Schema>>((resolve, reject) => {
      if (this.closed) throw new Error('it was closed');
      const opening = openDB<Schema>(DATABASE_NAME, SCHEMA_VERSION, {
        upgrade: createStores,
        blocking: onLost,
        terminated: onLost,
      });
      const timer = setTimeout(() => {
        reject(new Error('it did not open'));
        opening.then((late) => late.close(), ignore);
      }, OPEN_TIMEOUT_MS);
      opening.then(resolve, reject).finally(() => clearTimeout(timer));
    });
    connection.catch(() => this.disconnect(connection));
    this.connection = connection;
    return connection;
  }

  private disconnect(connection: Promise<IDBPDatabase<Schema>> | undefined): void {
    if (this.connection === connection) this.connection = undefined;
    connection?.then((database) => database.close(), ignore);
  }
}

function abandon(transaction: { abort(): void } | undefined): void {
  try {
    transaction?.abort();
  } catch {
    // It has already ended.
  }
}
