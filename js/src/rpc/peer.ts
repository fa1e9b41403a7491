// Typed calls between two threads. Unlike Comlink's, they all reject when the other side dies, and so never hang.
import { hasCode } from '../errors.js';
import { ignore, whenAborted } from '../util/async.js';
import type { Bytes } from '../util/bytes.js';
import { type Failure, toError } from './failure.js';

export interface Port {
  post(message: unknown, transfer: ArrayBuffer[]): void;
  listen(listener: (message: unknown) => void): void;
  /** Says whether a call is waiting, so that an idle Node process can exit. */
  setBusy?(isBusy: boolean): void;
}

type Methods<T> = Record<keyof T, (...args: never[]) => unknown>;

/** A method by its name, or a callback by the number of its call and its place among that call's arguments. */
type Target = string | [call: number, argument: number];
type Request = { id: number | undefined; target: Target; args: unknown[]; callbacks: number[] };
type Reply = { id: number; value?: unknown; failure?: Failure };
type Pending = { args: unknown[]; resolve(value: unknown): void; reject(error: unknown): void };

/** Unwinds the other side of a call whose caller has already been given the real reason. */
const CALL_ENDED: Failure = { code: 'missing-table', message: 'The call has ended.' };

const transfers = new WeakMap<object, ArrayBuffer[]>();

/** Marks an argument or a result whose buffers change hands, and are not copied. */
export function moved<T extends object>(value: T, bytes: readonly Bytes[]): T {
  transfers.set(
    value,
    bytes.map(({ buffer }) => buffer),
  );
  return value;
}

/**
 * One end of a connection. An argument that is a function can be called back by the other side until the call
 * ends. If such a callback throws, the call rejects with that very error.
 */
export class Peer<Remote extends Methods<Remote>> {
  private readonly pending = new Map<number, Pending>();
  private calls = 0;

  constructor(
    private readonly port: Port,
    /** The methods that the other side may call. */
    private readonly local: object,
    /** Aborting it rejects every call with the reason. A crash on the other side aborts it. */
    private readonly life: AbortController,
    private readonly explain: (thrown: unknown) => Failure = () => CALL_ENDED,
  ) {
    port.listen((data) => {
      const message = data as Request | Reply;
      if (!life.signal.aborted) void ('target' in message ? this.serve(message) : this.settle(message));
    });
    port.setBusy?.(false);
    whenAborted(life.signal, () => {
      for (const id of this.pending.keys()) this.take(id)?.reject(life.signal.reason);
    });
  }

  call<Name extends keyof Remote & string>(method: Name, ...args: Parameters<Remote[Name]>) {
    return this.request(method, args) as Promise<Awaited<ReturnType<Remote[Name]>>>;
  }

  /** A call with no reply. */
  tell<Name extends keyof Remote & string>(method: Name, ...args: Parameters<Remote[Name]>): void {
    this.post({ id: undefined, target: method, args, callbacks: [] }, args);
  }

  private request(target: Target, args: unknown[]): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.life.signal.aborted) throw this.life.signal.reason;
      const id = this.calls++;
      const callbacks = args.flatMap((arg, index) => (typeof arg === 'function' ? [index] : []));
      this.post({ id, target, args: args.map((arg) => (typeof arg === 'function' ? null : arg)), callbacks }, args);
      this.pending.set(id, { args, resolve, reject });
      this.port.setBusy?.(true);
    });
  }

  private async serve({ id, target, args, callbacks }: Request): Promise<void> {
    for (const index of callbacks) args[index] = (...values: unknown[]) => this.request([id ?? -1, index], values);
    const isMethod = typeof target === 'string';
    try {
      const callee = isMethod ? Reflect.get(this.local, target) : this.pending.get(target[0])?.args[target[1]];
      const value: unknown = await Reflect.apply(callee, undefined, args);
      if (id !== undefined) this.post({ id, value }, [value]);
    } catch (thrown) {
      if (!isMethod) this.take(target[0])?.reject(thrown);
      if (id !== undefined) this.post({ id, failure: this.explain(thrown) }, []);
    }
  }

  private settle({ id, value, failure }: Reply): void {
    const { resolve = ignore, reject = ignore } = this.take(id) ?? {};
    const error = failure && toError(failure);
    // After a panic or a failed allocation, the other side's memory cannot be trusted.
    if (hasCode(error, 'internal', 'out-of-memory')) this.life.abort(error);
    if (error) reject(error);
    else resolve(value);
  }

  private take(id: number): Pending | undefined {
    const pending = this.pending.get(id);
    this.pending.delete(id);
    this.port.setBusy?.(this.pending.size > 0);
    return pending;
  }

  private post(message: Request | Reply, values: unknown[]): void {
    const transfer = values.flatMap((value) => transfers.get(value as object) ?? []);
    if (!this.life.signal.aborted) this.port.post(message, transfer);
  }
}
