import type { StartEngine } from '../engine/client.js';
import type { TablebaseError } from '../errors.js';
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
  syzygyFiles(files: SyzygyFiles, warn: (warning: TablebaseError) => void): Promise<SyzygyFile[]>;
  /** Checks the option, and starts nothing yet. Without the option it gives the usual engine, if there is one. */
  engine(given: HintOptions['engine']): Promise<StartEngine | undefined>;
  /** How to get an engine. */
  readonly engineAdvice: string;
}

/**
 * Compiles the module at each path or URL once, and again only after that has failed. The engine optimises a module
 * while it runs, so a tablebase that shares an earlier one's starts at full speed.
 */
export function compileOnce(compile: (place: string) => Promise<WebAssembly.Module>): typeof compile {
  const modules = new Map<string, Promise<WebAssembly.Module>>();
  return (place) => {
    const module = modules.get(place) ?? compile(place);
    modules.set(place, module);
    module.catch(() => modules.delete(place));
    return module;
  };
}
