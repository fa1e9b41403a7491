// Calls between two threads. Unlike Comlink's, they all reject when the other side dies, and so never hang.
import { type Failure, toError, toFailure } from './failure.js';

export interface Port {
  post(message: unknown, transfer: ArrayBuffer[]): void;
  listen(listener: (message: unknown) => void): void;
  /** Says whether a call is waiting, so that an idle Node process can exit. */
  setBusy?(isBusy: boolean): void;
}

export type Methods<T> = Record<keyof T, (...args: never[]) => unknown>;

type Message =
  { id?: number; method: string; args: unknown[] } | { id: number; value: unknown } | { id: number; failure: Failure };

const moving = new WeakMap<object, ArrayBuffer[]>();

/** Marks an argument or a result whose buffers change hands, and are not copied. */
export function moved<T extends object>(value: T, bytes: readonly Uint8Array<ArrayBuffer>[]): T {
  const buffers = bytes.map(({ buffer }) => buffer);
  moving.set(value, buffers);
  return value;
}

export class Peer<Remote extends Methods<Remote>> {
  private readonly port: Port;
  private readonly local: object;
  private readonly explain: (thrown: unknown) => Failure;
  private readonly waiting = new Map<number, { resolve(value: unknown): void; reject(error: unknown): void }>();
  private calls = 0;
  private ending: { reason: unknown } | undefined;

  /** `local` has the methods that the other side may call. */
  constructor(port: Port, local: object, explain = toFailure) {
    this.port = port;
    this.local = local;
    this.explain = explain;
    port.listen((message) => void this.receive(message as Message));
    port.setBusy?.(false);
  }

  call<Name extends keyof Remote & string>(
    method: Name,
    ...args: Parameters<Remote[Name]>
  ): Promise<Awaited<ReturnType<Remote[Name]>>> {
    if (this.ending) return Promise.reject(this.ending.reason);
    const id = this.calls++;
    return new Promise((resolve, reject) => {
      this.post({ id, method, args }, args);
      this.waiting.set(id, { resolve, reject });
      this.port.setBusy?.(true);
    });
  }

  /** A call with no reply. */
  tell<Name extends keyof Remote & string>(method: Name, ...args: Parameters<Remote[Name]>): void {
    this.post({ method, args }, args);
  }

  /** Rejects every call, now and from now on. */
  end(reason: unknown): void {
    this.ending ??= { reason };
    for (const { reject } of this.waiting.values()) reject(reason);
    this.waiting.clear();
  }

  private post(message: Message, values: unknown[]): void {
    const transfer = values.flatMap((value) => moving.get(value as object) ?? []);
    if (!this.ending) this.port.post(message, transfer);
  }

  private async receive(message: Message): Promise<void> {
    if (this.ending) return;
    if ('method' in message) {
      const { id, method, args } = message;
      try {
        const value: unknown = await Reflect.apply(Reflect.get(this.local, method), this.local, args);
        if (id !== undefined) this.post({ id, value }, [value]);
      } catch (thrown) {
        if (id !== undefined) this.post({ id, failure: this.explain(thrown) }, []);
      }
      return;
    }
    const caller = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    this.port.setBusy?.(this.waiting.size > 0);
    if ('failure' in message) caller?.reject(toError(message.failure));
    else caller?.resolve(message.value);
  }
}
