import type { Port } from '../channel/peer.js';
import type { StopSign, SyzygyFile, Variant } from '../channel/protocol.js';
import type { Store } from '../library/stores/store.js';
import type { SyzygyFiles } from '../options.js';

/** A worker whose script has loaded. */
export interface Thread extends Port {
  /** Hears of an uncaught error, or of any other end. */
  onDeath(listener: (cause: unknown) => void): void;
  terminate(): void;
}

/** All that differs between a browser and Node. */
export interface Platform {
  readonly cores: number;
  readonly sharesMemory: boolean;
  openStore(): Promise<Store>;
  /** Rejects with a `TablebaseError`, as does `spawn`. */
  compile(variant: Variant): Promise<WebAssembly.Module>;
  spawn(): Promise<Thread>;
  syzygyFiles(files: SyzygyFiles): Promise<SyzygyFile[]>;
}

export function stopSwitch({ sharesMemory }: Platform): { sign: StopSign; raise(): void } {
  if (sharesMemory) {
    const sign = new Int32Array(new SharedArrayBuffer(4));
    return { sign, raise: () => Atomics.store(sign, 0, 1) };
  }
  const sign = URL.createObjectURL(new Blob());
  return { sign, raise: () => URL.revokeObjectURL(sign) };
}

/** Runs `make` once, and again only after it has failed. */
export function once<T>(make: () => Promise<T>): () => Promise<T> {
  let made: Promise<T> | undefined;
  return () => {
    made ??= make().catch((error) => {
      made = undefined;
      throw error;
    });
    return made;
  };
}
