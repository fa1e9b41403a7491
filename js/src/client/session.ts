import { TablebaseError } from '../errors.js';
import type { Library } from '../library/library.js';
import { whenAborted } from '../library/waiting.js';
import type { RequestOptions } from '../options.js';
import { Call } from './call.js';
import * as check from './check.js';
import type { Desk } from './desk.js';
import type { Platform } from './platform.js';
import type { Workshops } from './workshops.js';

/** The parts of one open tablebase, and the calls that are under way in it. */
export class Session {
  private readonly calls = new Set<Call>();
  private closing: Promise<void> | undefined;

  constructor(
    readonly platform: Platform,
    private readonly plainDesk: Desk,
    /** The desk with the full module, which starts when it is first asked. */
    readonly analyst: Desk,
    readonly workshops: Workshops,
    readonly library: Library,
  ) {}

  get desk(): Desk {
    return this.analyst.hasSyzygy ? this.analyst : this.plainDesk;
  }

  private get desks(): Desk[] {
    return [this.plainDesk, this.analyst];
  }

  /** Whoever begins a call must end it. */
  begin(options: RequestOptions): Call {
    if (this.closing) throw new TablebaseError('unsupported', 'This tablebase has been closed.');
    const call = new Call(this.library, options, (tables) => {
      for (const desk of this.desks) desk.refresh(tables);
    });
    this.calls.add(call);
    whenAborted(call.signal, () => this.calls.delete(call));
    return call;
  }

  /** The frame of every method. Whatever goes wrong in it rejects, and nothing throws. */
  async run<Options extends object, T>(
    given: Options | undefined,
    work: (call: Call, options: Partial<Options>) => Promise<T>,
  ): Promise<T> {
    const options = check.options(given);
    const call = this.begin(options);
    try {
      return await call.run(() => work(call, options));
    } finally {
      call.end();
    }
  }

  close(): Promise<void> {
    this.closing ??= this.shutDown();
    return this.closing;
  }

  private async shutDown(): Promise<void> {
    for (const call of this.calls) call.end();
    this.workshops.close();
    await this.library.close().finally(() => {
      for (const desk of this.desks) desk.close();
    });
  }
}
