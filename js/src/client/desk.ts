import { moved } from '../channel/peer.js';
import type { DeskClient, SyzygyFile, Variant } from '../channel/protocol.js';
import { TablebaseError } from '../errors.js';
import type { Library } from '../library/library.js';
import type { Catalogue, TableId } from '../library/types.js';
import { abortError, ignore } from '../library/waiting.js';
import type { WorkerMethods } from '../worker/serve.js';
import type { Call } from './call.js';
import { Crew, type Worker } from './crew.js';
import type { Platform } from './platform.js';

type Name = keyof WorkerMethods;
type Result<N extends Name> = Promise<Awaited<ReturnType<WorkerMethods[N]>>>;
type AfterCall<N extends Name> = Parameters<WorkerMethods[N]> extends [number, ...infer Rest] ? Rest : never;

/** Unwinds the worker's side of a call. Its caller has had the real reason. */
const callEnded = (): TablebaseError => new TablebaseError('missing-table', 'The call has ended.');

/** The small worker that answers questions about positions. After a crash, the next question starts another. */
export class Desk {
  private readonly platform: Platform;
  private readonly variant: Variant;
  private readonly calls = new Map<number, Call>();
  private readonly syzygy = new Map<string, SyzygyFile>();
  private library: Library | undefined;
  private shift: { crew: Crew; worker: Promise<Worker> } | undefined;
  private callsMade = 0;
  private isClosed = false;

  readonly catalogue: Catalogue = {
    describe: (tables) => this.look('facts', tables),
    canonical: (ending) => this.look('canonical', ending),
    endings: (men) => this.look('endings', men),
    check: (file) => this.look('check', file),
  };

  private readonly client: DeskClient = {
    pages: async (id, wants) => {
      const pages = await this.working(id).pages(wants);
      if (!pages) throw callEnded();
      return moved(pages, pages);
    },
    advance: (id, fraction) => this.working(id).analysed(fraction),
    used: (tables) => this.library?.noteUse(tables),
  };

  constructor(platform: Platform, variant: Variant) {
    this.variant = variant;
    this.platform = platform;
  }

  get hasSyzygy(): boolean {
    return this.syzygy.size > 0;
  }

  readFrom(library: Library): void {
    this.library = library;
    library.onChange((tables) => this.refresh(tables));
  }

  /** Drops what the worker holds of these tables. */
  refresh(tables: readonly TableId[]): void {
    const notes = tables.map((table) => ({ table, isStored: this.library?.has(table) ?? false }));
    this.shift?.worker.then((worker) => worker.tell('noteTables', notes)).catch(ignore);
  }

  async start(): Promise<void> {
    await this.currentShift().worker;
  }

  /** A question that needs no table. */
  async look<N extends Name>(name: N, ...args: Parameters<WorkerMethods[N]>): Result<N> {
    const { crew, worker } = this.currentShift();
    return await crew.watch((await worker).call(name, ...args));
  }

  /** A question whose pages `call` supplies. */
  async ask<N extends Name>(call: Call, name: N, ...args: AfterCall<N>): Result<N> {
    const id = this.callsMade++;
    this.calls.set(id, call);
    try {
      return await this.look(name, ...([id, ...args] as unknown as Parameters<WorkerMethods[N]>));
    } finally {
      this.calls.delete(id);
    }
  }

  /** Adds every sound file before it reports a damaged one. */
  async addSyzygy(files: readonly SyzygyFile[]): Promise<string[]> {
    await this.start();
    this.refresh(await this.storedTables());
    const outcomes = await Promise.allSettled(
      files.map(async (file) => {
        if (!(await this.look('addSyzygy', file))) return [];
        this.syzygy.set(file.name, file);
        return [file.name];
      }),
    );
    return outcomes.flatMap((outcome) => {
      if (outcome.status === 'rejected') throw outcome.reason;
      return outcome.value;
    });
  }

  close(): void {
    this.isClosed = true;
    this.shift?.crew.end(abortError());
  }

  private working(id: number): Call {
    const call = this.calls.get(id);
    if (!call || call.signal.aborted) throw callEnded();
    return call;
  }

  private async storedTables(): Promise<TableId[]> {
    return (await this.library?.list())?.map(({ table }) => table) ?? [];
  }

  private currentShift(): { crew: Crew; worker: Promise<Worker> } {
    if (this.isClosed) throw abortError();
    if (!this.shift || this.shift.crew.hasEnded) {
      const crew = new Crew(this.platform, this.client);
      const worker = this.open(crew);
      worker.catch((error) => crew.end(error));
      this.shift = { crew, worker };
    }
    return this.shift;
  }

  private async open(crew: Crew): Promise<Worker> {
    const [module, worker] = await Promise.all([this.platform.compile(this.variant), crew.hire()]);
    await worker.call('instantiate', { variant: this.variant, module });
    await worker.call('openDesk');
    if (this.hasSyzygy) {
      const notes = (await this.storedTables()).map((table) => ({ table, isStored: true }));
      worker.tell('noteTables', notes);
      for (const file of this.syzygy.values()) worker.tell('addSyzygy', file);
    }
    return worker;
  }
}
