import { type Bytes, MIB } from '../util/bytes.js';
import type { Backend, Capacity, SideFiles, Unlock } from './backend.js';
import type { Range } from './parts.js';
import { droppedParts, EMPTY_INDEX, type StoreIndex } from './store-index.js';

export function sideFilesInMemory(): SideFiles {
  const kept = new Map<string, Bytes>();
  return {
    names: async () => [...kept.keys()],
    get: async (name) => kept.get(name)?.slice(),
    put: async (files) => void [...files].map(([name, data]) => kept.set(name, data)),
    delete: async (names) => void names.map((name) => kept.delete(name)),
  };
}

/** Tables that last as long as the page or the process. */
export class MemoryBackend implements Backend {
  readonly kind = 'memory';
  readonly downloads = sideFilesInMemory();
  readonly ranges = sideFilesInMemory();
  private index = EMPTY_INDEX;
  private readonly parts = new Map<string, Bytes>();
  private readonly locks = new Set<string>();

  constructor(private readonly reason?: string) {}

  async load(): Promise<StoreIndex> {
    return this.index;
  }

  async save(after: StoreIndex, before: StoreIndex): Promise<void> {
    this.index = after;
    for (const hash of droppedParts(before, after)) this.parts.delete(hash);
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

  async tryLock(name: string): Promise<Unlock | undefined> {
    if (this.locks.has(name)) return undefined;
    this.locks.add(name);
    return async () => void this.locks.delete(name);
  }

  async capacity(): Promise<Capacity> {
    return { defaultBudget: 512 * MIB, quotaBytes: null, persistent: false };
  }

  async notice(): Promise<string | undefined> {
    return this.reason;
  }
}
