import type { StartEngine } from '../engine/client.js';
import type { HintOptions, SyzygyFiles } from '../options.js';
import type { Port } from '../rpc/peer.js';
import type { SyzygyFile, Variant } from '../rpc/protocol.js';
import type { Bytes } from '../util/bytes.js';

/** A worker whose script has loaded. */
export interface Thread extends Port {
  /** Hears of an uncaught error, or of any other end. */
  onDeath(listener: (cause: unknown) => void): void;
  terminate(): void;
}

/** All that differs between a browser and Node, apart from the store. */
export interface Platform {
  readonly cores: number;
  readonly sharesMemory: boolean;
  /** Rejects with a `TablebaseError`, as does `spawn`. */
  compile(variant: Variant): Promise<WebAssembly.Module>;
  spawn(): Promise<Thread>;
  /** Gathers a file that may be too large for memory. */
  blobOf(pieces: AsyncIterable<Bytes>): Promise<Blob>;
  syzygyFiles(files: SyzygyFiles): Promise<SyzygyFile[]>;
  /** Checks the option, and starts nothing yet. */
  engine(given: HintOptions['engine']): Promise<StartEngine>;
}

/** Compiles each module once, and again only after that has failed. */
export function compileOnce(compile: Platform['compile']): Platform['compile'] {
  const modules = new Map<Variant, Promise<WebAssembly.Module>>();
  return (variant) => {
    const module = modules.get(variant) ?? compile(variant);
    modules.set(variant, module);
    module.catch(() => modules.delete(variant));
    return module;
  };
}
