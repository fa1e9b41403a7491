import { outOfMemory } from '../errors.js';
import type { Platform } from '../platform/platform.js';
import { toError, toFailure } from '../rpc/failure.js';
import { moved, Peer } from '../rpc/peer.js';
import type { Setup, StopSign, Variant, WorkerEvents } from '../rpc/protocol.js';
import { abortError, ignore, limiter, whenAborted } from '../util/async.js';
import { type Bytes, MIB, WASM_PAGE_BYTES } from '../util/bytes.js';
import type { TableId } from '../util/table-id.js';
import type { WorkerMethods } from '../worker/serve.js';

/** The module's static data and first stack. */
const FIRST_PAGES = 64;
/** Each helper thread has a stack of this size. */
const STACK_BYTES = 2 * MIB;
const MOST_PAGES = 65_536;
/** A terminated worker can read no URL at all, so it is given this long to see that its stop sign was revoked. */
const MILLISECONDS_TO_SEE_A_URL = 500;
/** Enough to keep the store busy, without holding many files twice. */
const LOADS_AT_ONCE = 4;

/** A memory that can never be larger than `bytes`. That also suits phones, which refuse a large range of addresses. */
function sharedMemory(bytes: number): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: FIRST_PAGES, maximum: bytes / WASM_PAGE_BYTES, shared: true });
  } catch {
    throw outOfMemory();
  }
}

/** Calls a method of a worker. */
export type CallWorker = <Name extends keyof WorkerMethods>(
  name: Name,
  ...args: Parameters<WorkerMethods[Name]>
) => Promise<Awaited<ReturnType<WorkerMethods[Name]>>>;

/**
 * A worker with its module, and with its helper threads if it has any. They live and die together. Once it has
 * ended, by a crash or by `end`, every call rejects with the reason.
 */
export class WorkerHandle {
  readonly ready: Promise<Peer<WorkerMethods>>;
  readonly events: WorkerEvents = {
    progress: ignore,
    used: ignore,
    skipped: ignore,
    crashed: (failure) => this.end(toError(failure)),
  };
  private readonly life = new AbortController();
  /** What `worker/stop.ts` watches. */
  private stopSign: StopSign | undefined;

  /** A worker that is to do long jobs gives `work`: how many helper threads it has, and the memory it expects. */
  constructor(
    private readonly platform: Platform,
    readonly variant: Variant,
    private readonly work?: { helpers: number; bytes: number },
  ) {
    this.ready = this.start();
    this.ready.catch((error) => this.end(error));
  }

  get hasEnded(): boolean {
    return this.life.signal.aborted;
  }

  readonly call: CallWorker = (name, ...args) => this.ready.then((peer) => peer.call(name, ...args));

  /** The most memory that a job can have. It is `Infinity` where a new worker could not offer more. */
  get roomBytes(): number {
    const isLimited = this.work && this.variant === 'threaded' && this.sharedPages < MOST_PAGES;
    return isLimited ? this.work.bytes : Infinity;
  }

  /** Reads whole tables and moves them into the worker, until `signal` fires. `onLoaded` hears of each that got there. */
  async load(
    tables: TableId[],
    read: (table: TableId) => Promise<Bytes>,
    onLoaded: (table: TableId) => unknown,
    signal?: AbortSignal,
  ): Promise<void> {
    const limited = limiter(LOADS_AT_ONCE);
    const loadOne = async (table: TableId): Promise<void> => {
      this.life.signal.throwIfAborted();
      if (signal?.aborted) return;
      const file = await read(table);
      await this.call('load', table, moved(file, [file]));
      onLoaded(table);
    };
    await Promise.all(tables.map((table) => limited(() => loadOne(table))));
  }

  /** Waits for a call that returns early when it sees the stop sign. `signal` raises that sign, and the worker lives on. */
  async interruptible<T>(call: Promise<T>, signal: AbortSignal): Promise<T> {
    const result = await call.finally(whenAborted(signal, this.raiseStopSign));
    if (signal.aborted && !this.hasEnded) await this.call('watch', this.lowerStopSign());
    return result;
  }

  end(reason: unknown = abortError()): void {
    this.life.abort(reason);
  }

  private get sharedPages(): number {
    const { helpers = 0, bytes = 0 } = this.work ?? {};
    return Math.min(Math.ceil((bytes + helpers * STACK_BYTES) / WASM_PAGE_BYTES), MOST_PAGES);
  }

  private async start(): Promise<Peer<WorkerMethods>> {
    const { platform, variant } = this;
    const [helpers, sharedBytes] = [this.work?.helpers ?? 0, this.sharedPages * WASM_PAGE_BYTES];
    const memory = variant === 'threaded' ? sharedMemory(sharedBytes) : undefined;
    const stop = this.work && this.lowerStopSign();
    whenAborted(this.life.signal, this.raiseStopSign);
    const spawn = () => this.spawn(typeof stop === 'string' ? MILLISECONDS_TO_SEE_A_URL : 0);
    const threads = Array.from({ length: helpers }, spawn);
    const [module, main, ...others] = await Promise.all([platform.compile(variant), spawn(), ...threads]);
    const setup: Setup = { variant, module, memory, stop };
    await main.call('instantiate', setup);
    main.tell('reportPanics');
    if (!memory) return main;
    // Safari traps if a memory grows while other threads run, so it reaches its maximum before they start.
    await main.call('growToMaximum', sharedBytes);
    await Promise.all(others.map((thread) => thread.call('instantiate', setup)));
    for (const thread of others) thread.tell('help');
    await main.call('startThreads', helpers);
    return main;
  }

  private async spawn(graceMs: number): Promise<Peer<WorkerMethods>> {
    const thread = await this.platform.spawn();
    thread.onDeath((cause) => this.end(toError(toFailure(cause))));
    whenAborted(this.life.signal, () => (graceMs > 0 ? setTimeout(thread.terminate, graceMs) : thread.terminate()));
    return new Peer(thread, this.events, this.life);
  }

  /** All threads watch one flag, so it is used again. A URL cannot be, but then there is only one thread to tell. */
  private lowerStopSign(): StopSign {
    if (!this.platform.sharesMemory) this.stopSign = URL.createObjectURL(new Blob());
    else if (typeof this.stopSign === 'object') Atomics.store(this.stopSign, 0, 0);
    else this.stopSign = new Int32Array(new SharedArrayBuffer(4));
    return this.stopSign;
  }

  private readonly raiseStopSign = (): void => {
    if (typeof this.stopSign === 'string') URL.revokeObjectURL(this.stopSign);
    else if (this.stopSign) Atomics.store(this.stopSign, 0, 1);
  };
}
