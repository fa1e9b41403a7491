import { type Bytes, MIB, type Part, type Range } from '../parts.js';
import { EMPTY_LEDGER, type Ledger } from './ledger.js';
import type { Capacity, Downloads, Store, Unlock } from './store.js';

class MemoryDownloads implements Downloads {
  private readonly parts = new Map<string, { data: Bytes; written: number }>();

  async get({ hash }: Part): Promise<Bytes | undefined> {
    return this.parts.get(hash)?.data;
  }

  async put(hash: string, data: Bytes): Promise<void> {
    this.parts.set(hash, { data, written: Date.now() });
  }

  async delete(hashes: readonly string[]): Promise<void> {
    for (const hash of hashes) this.parts.delete(hash);
  }

  async expire(time: number): Promise<void> {
    for (const [hash, { written }] of this.parts) if (written < time) this.parts.delete(hash);
  }
}

/** Tables that last as long as the page or the process. */
export class MemoryStore implements Store {
  readonly kind = 'memory';
  readonly notice: string | undefined;
  readonly downloads: Downloads = new MemoryDownloads();
  private ledger = EMPTY_LEDGER;
  private readonly parts = new Map<string, Bytes>();
  private readonly locks = new Set<string>();

  constructor(notice?: string) {
    this.notice = notice;
  }

  async load(): Promise<Ledger> {
    return this.ledger;
  }

  async save(ledger: Ledger): Promise<void> {
    this.ledger = ledger;
  }

  async read(ranges: readonly Range[]): Promise<(Bytes | undefined)[]> {
    return ranges.map(({ hash, offset, length }) => {
      const data = this.parts.get(hash)?.slice(offset, offset + length);
      return data?.length === length ? data : undefined;
    });
  }

  async writeParts(parts: ReadonlyMap<string, Bytes>): Promise<void> {
    for (const [hash, data] of parts) this.parts.set(hash, new Uint8Array(data));
  }

  async keepParts(hashes: ReadonlySet<string>): Promise<void> {
    for (const hash of this.parts.keys()) if (!hashes.has(hash)) this.parts.delete(hash);
  }

  async tryLock(name: string): Promise<Unlock | undefined> {
    if (this.locks.has(name)) return undefined;
    this.locks.add(name);
    return async () => void this.locks.delete(name);
  }

  async capacity(): Promise<Capacity> {
    return { defaultBudget: 512 * MIB, quotaBytes: null, persistent: false };
  }
}
