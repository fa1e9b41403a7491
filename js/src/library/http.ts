import { TablebaseError } from '../errors.js';
import { type Bytes, formatBytes, join } from './parts.js';
import { checkAborted, ignore, sleep, whenAborted } from './waiting.js';

/** How long a mirror is given. */
export interface Patience {
  /** A response that sends nothing for this long has stalled. */
  stallMs: number;
  /** The pause before the first retry. Each later one is twice as long. */
  backoffMs: number;
}

export const PATIENCE: Patience = { stallMs: 10_000, backoffMs: 250 };

const ATTEMPTS = 4;

/** A mirror that asks for a longer wait is left alone until then, and requests fail at once. */
const MAX_RETRY_AFTER_MS = 60_000;

/** A failed attempt, which uses up `attempts` of those allowed. */
export class Setback extends Error {
  readonly attempts: number;
  readonly code: 'network' | 'corrupt-table';
  /** Whether a mirror that was rebuilt since its manifest was read would answer so. */
  readonly suggestsRebuild: boolean;

  constructor(message: string, traits: Partial<Pick<Setback, 'attempts' | 'code' | 'suggestsRebuild'>> = {}) {
    super(message);
    this.attempts = traits.attempts ?? 1;
    this.code = traits.code ?? 'network';
    this.suggestsRebuild = traits.suggestsRebuild ?? false;
  }
}

export interface Transfer<T> {
  url: URL;
  /** Names the file in errors. */
  label: string;
  maxBytes: number;
  cache: RequestCache;
  signal: AbortSignal;
  onBytes?: (bytes: number) => void;
  /** Turns the body into the result, or throws a `Setback`. */
  accept(body: Bytes): T | Promise<T>;
}

/** `Retry-After` gives either seconds or a date. */
function retryAfterMs(headers: Headers): number {
  const value = headers.get('Retry-After')?.trim() ?? '';
  const now = Date.parse(headers.get('Date') ?? '') || Date.now();
  return (/^\d+(\.\d+)?$/.test(value) ? 1000 * Number(value) : Date.parse(value) - now) || 0;
}

/** Whole-file requests to one host, with retries. */
export class Host {
  private readonly patience: Patience;
  private notBefore = 0;

  constructor(patience: Patience) {
    this.patience = patience;
  }

  async get<T>(transfer: Transfer<T>): Promise<T> {
    const { label, signal } = transfer;
    for (let used = 0; ; ) {
      const wait = this.notBefore - Date.now();
      if (wait > MAX_RETRY_AFTER_MS) {
        const seconds = Math.ceil(wait / 1000);
        throw new TablebaseError('network', `Could not fetch ${label}: it is busy for another ${seconds} seconds.`);
      }
      if (wait > 0) {
        await sleep(wait, signal);
        continue;
      }
      try {
        // A bad copy in the browser's cache would spoil every retry.
        return await transfer.accept(await this.attempt(transfer, used > 0 ? 'reload' : transfer.cache));
      } catch (cause) {
        if (!(cause instanceof Setback)) throw cause;
        used += cause.attempts;
        if (used >= ATTEMPTS) {
          throw new TablebaseError(cause.code, `Could not fetch ${label}: ${cause.message}.`, { cause });
        }
        await sleep(this.patience.backoffMs * 2 ** (used - 1) * (1 + Math.random() / 4), signal);
      }
    }
  }

  private async attempt({ url, maxBytes, signal, onBytes }: Transfer<unknown>, cache: RequestCache): Promise<Bytes> {
    const controller = new AbortController();
    const stopListening = whenAborted(signal, () => controller.abort());
    let watchdog: ReturnType<typeof setTimeout> | undefined;
    const feedWatchdog = (): void => {
      clearTimeout(watchdog);
      watchdog = setTimeout(() => controller.abort(), this.patience.stallMs);
    };
    const pieces: Bytes[] = [];
    let response: Response | undefined;
    try {
      feedWatchdog();
      response = await fetch(url, { cache, signal: controller.signal });
      this.checkStatus(response);
      const reader = response.body?.getReader();
      for (let bytes = 0; reader; ) {
        feedWatchdog();
        const { done, value } = await reader.read();
        if (done) break;
        bytes += value.length;
        if (bytes > maxBytes) {
          reader.cancel().catch(ignore);
          throw new Setback(`it sent more than ${formatBytes(maxBytes)}`, { attempts: 2, suggestsRebuild: true });
        }
        pieces.push(value);
        onBytes?.(bytes);
      }
      return join(pieces);
    } catch (error) {
      checkAborted(signal);
      if (error instanceof Setback) throw error;
      if (controller.signal.aborted) throw new Setback('it stalled', { attempts: 2 });
      if (response) throw new Setback('the connection broke off');
      const attempts = globalThis.navigator?.onLine === false ? ATTEMPTS : 1;
      throw new Setback('it cannot be reached, or it does not allow this site to read it (CORS)', { attempts });
    } finally {
      clearTimeout(watchdog);
      stopListening();
    }
  }

  private checkStatus(response: Response): void {
    const { ok, status, headers } = response;
    if (ok) return;
    response.body?.cancel().catch(ignore);
    const message = `it answered with status ${status}`;
    if (status !== 408 && status !== 429 && status < 500) {
      throw new Setback(message, { attempts: ATTEMPTS, suggestsRebuild: true });
    }
    // Capped, so that one wild value does not shut a long-lived page out for good.
    this.notBefore = Math.max(this.notBefore, Date.now() + Math.min(retryAfterMs(headers), 60 * 60_000));
    throw new Setback(message);
  }
}
