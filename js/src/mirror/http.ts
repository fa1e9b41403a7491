import { type ErrorCode, hasCode, TablebaseError } from '../errors.js';
import { checkAborted, ignore, limiter, sleep, whenAborted } from '../util/async.js';
import { type Bytes, concat, formatBytes } from '../util/bytes.js';
import { RetryableError, type RetryPolicy, retry } from '../util/retry.js';

export interface HttpPolicy extends RetryPolicy {
  /** A response that sends nothing for this long has stalled. */
  stallMs: number;
}

export const HTTP_POLICY: HttpPolicy = { attempts: 4, backoffMs: 250, stallMs: 10_000 };

/** Enough for one round of a probe. Node would otherwise open a socket for each request of a thousand probes. */
const REQUESTS_AT_ONCE = 64;

/** A host that asks for a longer wait is left alone until then, and requests fail at once. */
const MAX_RETRY_AFTER_MS = 60_000;

/** The host answered, but not with the file that was asked for. A mirror that was rebuilt answers so. */
export class WrongFileError extends TablebaseError {}

/** No answer came, or it broke off. That is also how a browser reports a range that it could not decompress. */
export class ConnectionError extends TablebaseError {}

/** The host answered with status 500. That may be the fault of the one file, or of the whole host. */
export class ServerError extends TablebaseError {}

/** Whether waiting may help: the network or the host is down, rather than a file being wrong. */
export const isOutage = (error: unknown): boolean => hasCode(error, 'network') && !(error instanceof WrongFileError);

/** A wrong file is asked for twice, in case a cache on the way had a bad copy. */
export const wrongFile = (label: string, fault: string, code: ErrorCode = 'network', cost = 2): RetryableError =>
  new RetryableError(new WrongFileError(code, `Could not fetch ${label}: ${fault}.`), cost);

const unavailable = (label: string, fault: string, cost = 1): RetryableError =>
  new RetryableError(new TablebaseError('network', `Could not fetch ${label}: ${fault}.`), cost);

const broken = (label: string, fault: string, cost: number): RetryableError =>
  new RetryableError(new ConnectionError('network', `Could not fetch ${label}: ${fault}.`), cost);

export interface Transfer<T> {
  url: URL;
  /** Names the file in errors. */
  label: string;
  maxBytes: number;
  /** The first and the last byte, to ask for only those. */
  range?: [number, number];
  cache: RequestCache;
  signal: AbortSignal;
  onBytes?: (bytes: number) => void;
  /** Turns the body into the result, or throws `wrongFile()`. */
  accept(body: Bytes, response: Response): T | Promise<T>;
}

/** `Retry-After` gives either seconds or a date. */
function retryAfterMs(headers: Headers): number {
  const value = headers.get('Retry-After')?.trim() ?? '';
  const now = Date.parse(headers.get('Date') ?? '') || Date.now();
  return (/^\d+(\.\d+)?$/.test(value) ? 1000 * Number(value) : Date.parse(value) - now) || 0;
}

/** Requests to one host, with retries. */
export class HttpClient {
  /** When the host last answered that it was busy or broken, and until when it asked to be left alone. */
  lastRefusal = 0;
  notBefore = 0;
  private readonly limited = limiter(REQUESTS_AT_ONCE);

  constructor(private readonly policy: HttpPolicy) {}

  get<T>(transfer: Transfer<T>): Promise<T> {
    const { label, signal } = transfer;
    const attempt = async (isRetry: boolean): Promise<T> => {
      while (Date.now() < this.notBefore) {
        const wait = this.notBefore - Date.now();
        const fault = `it is busy for another ${Math.ceil(wait / 1000)} seconds`;
        if (wait > MAX_RETRY_AFTER_MS) throw unavailable(label, fault, Infinity);
        await sleep(wait, signal);
      }
      // A bad copy in the browser's cache would spoil every retry.
      const cache = isRetry && !transfer.range ? 'reload' : transfer.cache;
      return transfer.accept(...(await this.limited(() => this.receive(transfer, cache))));
    };
    return retry(this.policy, attempt, signal);
  }

  private async receive({ url, label, maxBytes, range, signal, onBytes }: Transfer<unknown>, cache: RequestCache) {
    const controller = new AbortController();
    const stopListening = whenAborted(signal, () => controller.abort());
    let stallTimer: ReturnType<typeof setTimeout> | undefined;
    const restartTimer = (): void => {
      clearTimeout(stallTimer);
      stallTimer = setTimeout(() => controller.abort(), this.policy.stallMs);
    };
    const pieces: Bytes[] = [];
    let response: Response | undefined;
    try {
      restartTimer();
      response = await fetch(url, {
        cache,
        signal: controller.signal,
        headers: range ? { Range: `bytes=${range.join('-')}` } : {},
      });
      this.checkStatus(response, label);
      const reader = response.body?.getReader();
      for (let bytes = 0; reader; ) {
        restartTimer();
        const { done, value } = await reader.read();
        if (done) break;
        bytes += value.length;
        if (bytes > maxBytes) {
          reader.cancel().catch(ignore);
          throw wrongFile(label, `it sent more than ${formatBytes(maxBytes)}`);
        }
        pieces.push(value);
        onBytes?.(bytes);
      }
      return [concat(pieces), response] as const;
    } catch (error) {
      checkAborted(signal);
      if (error instanceof RetryableError) throw error;
      if (controller.signal.aborted) throw unavailable(label, 'it stalled', 2);
      const cost = globalThis.navigator?.onLine === false ? Infinity : range ? 2 : 1;
      if (response) throw broken(label, 'the connection broke off', cost);
      throw broken(label, 'it cannot be reached, or it does not allow this site to read it (CORS)', cost);
    } finally {
      clearTimeout(stallTimer);
      stopListening();
    }
  }

  private checkStatus({ ok, status, headers, body }: Response, label: string): void {
    if (ok) return;
    body?.cancel().catch(ignore);
    const fault = `it answered with status ${status}`;
    if (status !== 408 && status !== 429 && status < 500) throw wrongFile(label, fault, 'network', Infinity);
    this.lastRefusal = Date.now();
    // The wait is capped, so that one wild value does not shut a long-lived page out for good.
    this.notBefore = Math.max(this.notBefore, Date.now() + Math.min(retryAfterMs(headers), 60 * 60_000));
    if (status !== 500) throw unavailable(label, fault);
    throw new RetryableError(new ServerError('network', `Could not fetch ${label}: ${fault}.`), 1);
  }
}
