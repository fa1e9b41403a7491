// This thread's instance of a module, and the host that it calls.
import * as full from '../../wasm/full/tablebase.js';
import * as plain from '../../wasm/plain/tablebase.js';
import * as threaded from '../../wasm/threaded/tablebase.js';
import { outOfMemory } from '../errors.js';
import { type Failure, isFailure, toFailure } from '../rpc/failure.js';
import type { Setup, WorkerEvents } from '../rpc/protocol.js';
import { MIB, WASM_PAGE_BYTES } from '../util/bytes.js';
import { watchForStop } from './stop.js';

const MILLISECONDS_BETWEEN_REPORTS = 50;
/** Rust cannot allocate 2 GiB at once. */
const LARGEST_STEP_BYTES = 1024 * MIB;
/** The allocator takes a little more than it is asked for, so it cannot aim at the very end of a memory. */
const MARGIN_BYTES = 4 * WASM_PAGE_BYTES;

/** The plain module is asked only for what it has. */
const BINDINGS = { plain: plain as typeof full, full, threaded };

export let wasm: typeof full | typeof threaded;
export let memory: WebAssembly.Memory;
let panic: string | undefined;
let isStopped: () => boolean;

export interface Host {
  progress: WorkerEvents['progress'];
  /** Only under Node. In a browser the module reads a `File` itself. */
  readPath: ((path: string, start: number, end: number) => Uint8Array) | undefined;
}

export function watch(sign: Setup['stop']): void {
  isStopped = watchForStop(sign);
}

export function instantiate(setup: Setup, host: Host): void {
  watch(setup.stop);
  let lastReport = -Infinity;
  const tablebaseHost = {
    readPath: host.readPath,
    isStopped: () => isStopped(),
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
  // The other way in looks at the global `Request`, which Node takes 20 ms to load.
  const source = { module: setup.module, memory: setup.memory };
  ({ memory } = wasm.initSync(source));
}

/** Gives the allocator all of a memory whose maximum is `bytes`. After that the memory cannot grow. */
export function growToMaximum(bytes: number): void {
  const steps = Math.ceil(bytes / LARGEST_STEP_BYTES);
  for (let step = 1; step <= steps; step++) wasm.reserve(((bytes - MARGIN_BYTES) * step) / steps);
  const rest = bytes - memory.buffer.byteLength;
  if (rest > MARGIN_BYTES) throw new RangeError('The device refused the memory.');
  memory.grow(rest / WASM_PAGE_BYTES);
}

/** A panic and a failed allocation both end in a trap. JavaScript throws a `RangeError` when it cannot allocate. */
export function explain(thrown: unknown): Failure {
  if (isFailure(thrown)) return toFailure(thrown);
  if (panic !== undefined) return toFailure(panic);
  const isTrap = thrown instanceof WebAssembly.RuntimeError;
  return toFailure(thrown instanceof RangeError || (isTrap && wasm.isOutOfMemory()) ? outOfMemory() : thrown);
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
