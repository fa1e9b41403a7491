// This thread's instance of a module, and the host that it calls.
import * as full from '../../wasm/full/tablebase.js';
import * as plain from '../../wasm/plain/tablebase.js';
import * as threaded from '../../wasm/threaded/tablebase.js';
import { type Failure, isFailure, outOfMemory, toFailure } from '../channel/failure.js';
import type { Setup, WorkshopClient } from '../channel/protocol.js';
import { watchForStop } from './stop.js';

const MILLISECONDS_BETWEEN_REPORTS = 50;

/** The client asks the plain module only for what it has. */
const BINDINGS = { plain: plain as typeof full, full, threaded };

export let wasm: typeof full | typeof threaded;
export let memory: WebAssembly.Memory;
let panic: string | undefined;

export interface Host {
  progress: WorkshopClient['progress'];
  read(file: number, offset: number, buffer: Uint8Array): number;
}

export async function instantiate(setup: Setup, host: Host): Promise<void> {
  const isStopped = watchForStop(setup.stop);
  let lastReport = -Infinity;
  const tablebaseHost = {
    read: host.read,
    panicked(message: string): void {
      panic ??= message;
    },
    progress(isCompressing: boolean, fraction: number): void {
      if (isStopped()) throw new Error('The work was cancelled.');
      const now = performance.now();
      if (now - lastReport < MILLISECONDS_BETWEEN_REPORTS) return;
      lastReport = now;
      host.progress(isCompressing, fraction);
    },
  };
  Object.assign(globalThis, { tablebaseHost });
  wasm = BINDINGS[setup.variant];
  const source = { module_or_path: setup.module, memory: setup.memory };
  ({ memory } = await wasm.default(source));
}

/** Rust aborts without a panic only when an allocation fails. */
export function explain(thrown: unknown): Failure {
  if (isFailure(thrown)) return toFailure(thrown);
  if (panic !== undefined) return toFailure(panic);
  const isAbort = thrown instanceof WebAssembly.RuntimeError && /unreachable/i.test(thrown.message);
  const isRefusal = thrown instanceof Error && /allocat|out of memory/i.test(thrown.message);
  return toFailure(isAbort || isRefusal ? outOfMemory() : thrown);
}

/** Frees an object of the module after its use, unless the module has crashed and could only crash again. */
export async function using<T extends { free(): void }, R>(object: T, use: (object: T) => R): Promise<Awaited<R>> {
  let result: Awaited<R>;
  try {
    result = await use(object);
  } catch (thrown) {
    if (isFailure(thrown)) object.free();
    throw thrown;
  }
  object.free();
  return result;
}
