import { isCrash, messageOf, outOfMemory, toError, toFailure } from '../channel/failure.js';
import { Peer } from '../channel/peer.js';
import type { WorkerMethods } from '../worker/serve.js';
import type { Platform } from './platform.js';

export type Worker = Peer<WorkerMethods>;

/** Workers that live and die together. Once it has ended, every call to one of them rejects with the reason. */
export class Crew {
  /** How long after its end the workers are terminated. */
  graceMilliseconds = 0;
  private readonly platform: Platform;
  private readonly client: object;
  private readonly endings: ((reason: unknown) => void)[] = [];
  private ending: { reason: unknown } | undefined;

  /** `client` has the methods that the workers may call. */
  constructor(platform: Platform, client: object) {
    this.platform = platform;
    this.client = client;
  }

  get hasEnded(): boolean {
    return this.ending !== undefined;
  }

  async hire(): Promise<Worker> {
    const thread = await this.platform.spawn();
    const worker: Worker = new Peer(thread, this.client);
    thread.onDeath((cause) => this.end(/memory/i.test(messageOf(cause)) ? outOfMemory() : toError(toFailure(cause))));
    this.onEnd((reason) => {
      worker.end(reason);
      if (this.graceMilliseconds > 0) setTimeout(thread.terminate, this.graceMilliseconds);
      else thread.terminate();
    });
    return worker;
  }

  /** Passes on a result, and ends the crew if it is a crash. */
  watch<T>(work: Promise<T>): Promise<T> {
    return work.catch((error) => {
      if (isCrash(error)) this.end(error);
      throw error;
    });
  }

  onEnd(listener: (reason: unknown) => void): void {
    if (this.ending) listener(this.ending.reason);
    else this.endings.push(listener);
  }

  end(reason: unknown): void {
    this.ending ??= { reason };
    for (const listener of this.endings.splice(0)) listener(reason);
  }
}
