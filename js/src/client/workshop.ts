import { outOfMemory, toError } from '../channel/failure.js';
import { moved } from '../channel/peer.js';
import type { Bytes, Setup, Variant, WorkshopClient } from '../channel/protocol.js';
import type { TableId } from '../library/types.js';
import { Crew, type Worker } from './crew.js';
import { type Platform, stopSwitch } from './platform.js';

const PAGE_BYTES = 64 * 1024;
/** The module's static data and first stack. */
const FIRST_PAGES = 64;
/** Each thread of the pool has a stack of this size. */
const STACK_BYTES = 2 * 1024 * 1024;
/** In pages, from 4 GiB down. A shared memory takes its whole range of addresses at once, and phones refuse much. */
const LIMITS = [65536, 32768, 16384, 12288, 8192, 6144, 4096, 2048];
/** Enough to keep the store busy, without holding many files twice. */
const LOADS_AT_ONCE = 4;
/** A terminated worker can read no URL at all, so it could not tell a revoked one from a policy against them. */
const MILLISECONDS_TO_SEE_A_URL = 500;

function sharedMemory(bytes: number): WebAssembly.Memory {
  for (const maximum of LIMITS.filter((pages) => pages * PAGE_BYTES >= bytes)) {
    try {
      return new WebAssembly.Memory({ initial: FIRST_PAGES, maximum, shared: true });
    } catch {
      // The next limit is smaller.
    }
  }
  throw outOfMemory();
}

/** A worker that holds whole tables, with its pool of threads if it has one. */
export class Workshop {
  readonly crew: Crew;
  readonly variant: Variant;
  onProgress: WorkshopClient['progress'] | undefined;
  private readonly platform: Platform;
  private readonly shelved = new Set<TableId>();
  private threads = 0;
  private foreman: Worker | undefined;

  constructor(platform: Platform, variant: Variant) {
    const client: WorkshopClient = {
      progress: (isCompressing, fraction) => this.onProgress?.(isCompressing, fraction),
      crashed: (failure) => this.crew.end(toError(failure)),
    };
    this.platform = platform;
    this.variant = variant;
    this.crew = new Crew(platform, client);
  }

  /** The worker that takes the orders, once `open` has resolved. */
  get worker(): Worker {
    return this.foreman as Worker;
  }

  async open(threads: number, bytes: number): Promise<void> {
    const { crew, platform, variant } = this;
    const stop = stopSwitch(platform);
    crew.onEnd(stop.raise);
    if (typeof stop.sign === 'string') crew.graceMilliseconds = MILLISECONDS_TO_SEE_A_URL;
    const memory = variant === 'threaded' ? sharedMemory(bytes) : undefined;
    const [module, foreman, ...pool] = await Promise.all([
      platform.compile(variant),
      crew.hire(),
      ...Array.from({ length: memory ? threads : 0 }, () => crew.hire()),
    ]);
    const setup: Setup = { variant, module, memory, stop: stop.sign };
    this.foreman = foreman;
    this.threads = pool.length;
    await foreman.call('instantiate', setup);
    await foreman.call('openWorkshop');
    await this.reserve(bytes);
    if (!memory) return;
    const receiver = await foreman.call('preparePool', threads);
    await Promise.all(pool.map((thread) => thread.call('instantiate', setup)));
    for (const thread of pool) thread.tell('joinPool', receiver);
    await foreman.call('startPool');
  }

  /** Leaves exactly these tables on the shelf, and room for a job that takes `bytes` with them. */
  async stock(tables: readonly TableId[], bytes: number, load: (table: TableId) => Promise<Bytes>): Promise<void> {
    const wanted = new Set(tables);
    const spare = [...this.shelved].filter((table) => !wanted.has(table));
    for (const table of spare) this.shelved.delete(table);
    this.worker.tell('unshelve', spare);
    const lacking = [...wanted].filter((table) => !this.shelved.has(table));
    const loadInTurn = async (): Promise<void> => {
      for (let table = lacking.pop(); table !== undefined; table = lacking.pop()) {
        const file = await load(table);
        await this.worker.call('shelve', table, moved(file, [file]));
        this.shelved.add(table);
      }
    };
    await Promise.all([this.reserve(bytes), ...Array.from({ length: LOADS_AT_ONCE }, loadInTurn)]);
  }

  private reserve(bytes: number): Promise<void> {
    return this.worker.call('reserve', bytes + this.threads * STACK_BYTES);
  }
}
