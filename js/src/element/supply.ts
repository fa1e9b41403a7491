import {
  type DistanceMetric,
  type ErrorCode,
  type Missing,
  type Plan,
  type Progress,
  type Tablebase,
  TablebaseError,
  type ValueOptions,
} from '../index.js';
import type { Settings } from './settings.js';
import { lendMirror, page, sharedTablebase } from './shared.js';

/** A visitor who moves on during a build usually needs the same table again, so it is not dropped at once. */
const LINGER_MS = 2000;
/** A progress bar that is gone this soon would only flicker. */
const UNNOTICED_MS = 400;

/** The tables that a question reads: those for the moves of `fen`, with these distances. */
export interface Need {
  fen: string;
  metrics: DistanceMetric[];
  /** Fires when the answer is no longer wanted. */
  signal: AbortSignal;
  /** Never put before the visitor: if it is costly, it fails with `missing-table`. */
  optional?: boolean;
}

export type Question<Result> = (tablebase: Tablebase, options: ValueOptions) => Promise<Result>;

export type Status = { offer: Plan; accept(): void } | { progress: Progress; cancel(): void };

interface Host {
  readonly settings: Settings;
  changed(): void;
  progressed(progress: Progress): void;
}

/** Boards that wait for a click look again when another has got tables: they may be the same ones. */
const waiting = new Set<() => void>();

const hasCode = (error: unknown, ...codes: ErrorCode[]) =>
  error instanceof TablebaseError && codes.includes(error.code);
export const lacksTables = (error: unknown) => hasCode(error, 'missing-table', 'corrupt-table');

const isFetched = ({ action }: Plan['missing'][number]) => action === 'fetch';
const jobOf = ({ action, table }: Plan['missing'][number]) => `${action} ${table}`;

/** Gets a board its tables: silently if they are cheap, after a click if not. */
export class Supply {
  /** The offer or the progress to show. */
  status: Status | undefined;

  readonly #host: Host;
  /** Work that the visitor has agreed to, so that the next move does not ask again. */
  readonly #accepted = new Set<string>();
  readonly #running = new Set<AbortController>();
  /** After a cancel, nothing starts by itself, however cheap. */
  #cancelled = false;

  constructor(host: Host) {
    this.#host = host;
  }

  /** The answer if the stored tables are enough for it. */
  async stored<Result>(question: Question<Result>): Promise<Result | undefined> {
    try {
      return await question(await sharedTablebase(), { rule50: this.#host.settings.rule50, missing: 'fail' });
    } catch (error) {
      if (lacksTables(error)) return undefined;
      throw error;
    }
  }

  async ask<Result>(need: Need, question: Question<Result>): Promise<Result> {
    const { fen, metrics, signal } = need;
    let source: Missing = 'auto';
    for (;;) {
      const known = await this.stored(question);
      signal.throwIfAborted();
      if (known !== undefined) return known;

      const tablebase = await sharedTablebase();
      const { rule50, mirror } = this.#host.settings;
      lendMirror(tablebase, mirror, this);
      const plan = await tablebase.plan(fen, { metrics, rule50, missing: source, partial: true });
      signal.throwIfAborted();
      if (!this.#affordable(plan)) {
        if (need.optional) throw new TablebaseError('missing-table', 'The tables are too costly to get unasked.');
        await this.#offer(plan, signal);
        continue;
      }
      // A download that fails must not turn into a long build that nobody agreed to.
      const missing: Missing = plan.downloadBytes && plan.missing.every(isFetched) ? 'fetch' : source;
      try {
        lendMirror(tablebase, mirror, this);
        const result = await this.#obtain(signal, (options) => question(tablebase, { ...options, missing }));
        signal.throwIfAborted();
        if (result !== undefined) return result;
      } catch (error) {
        if (missing !== 'fetch' || !hasCode(error, 'network', 'missing-table', 'corrupt-table')) throw error;
        source = 'build';
      }
    }
  }

  #affordable(plan: Plan): boolean {
    if (this.#cancelled) return false;
    if (this.#host.settings.acceptCost) return true;
    const { seconds = 4, bytes = 4e6 } = page.askAbove ?? {};
    if (plan.seconds <= seconds && plan.downloadBytes <= bytes) return true;
    return plan.missing.every((planned) => this.#accepted.has(jobOf(planned)));
  }

  async #offer(offer: Plan, signal: AbortSignal): Promise<void> {
    let wake = () => {};
    const woken = new Promise<void>((resolve) => {
      wake = resolve;
    });
    const accept = () => {
      this.#cancelled = false;
      for (const planned of offer.missing) this.#accepted.add(jobOf(planned));
      wake();
    };
    const status = { offer, accept };
    waiting.add(wake);
    signal.addEventListener('abort', wake);
    this.#show(status);
    await woken;
    waiting.delete(wake);
    signal.removeEventListener('abort', wake);
    this.#withdraw(status);
  }

  /** `undefined` if it was cancelled. Once `signal` fires the caller is released, while the work lingers. */
  async #obtain<Result>(signal: AbortSignal, call: (options: ValueOptions) => Promise<Result>) {
    const work = new AbortController();
    let status: Status | undefined;
    let noticeable = false;
    const timer = setTimeout(() => {
      noticeable = true;
      if (status && !signal.aborted) this.#show(status);
    }, UNNOTICED_MS);
    const cancel = () => {
      this.#cancelled = true;
      for (const running of this.#running) running.abort();
    };
    const onProgress = (progress: Progress) => {
      if (signal.aborted || work.signal.aborted) return;
      this.#host.progressed(progress);
      status = { progress, cancel };
      noticeable ||= progress.secondsLeft >= 1;
      if (noticeable) this.#show(status);
    };
    this.#running.add(work);
    const result = call({ rule50: this.#host.settings.rule50, signal: work.signal, onProgress });
    const done = () => this.#running.delete(work);
    result.then(done, done);
    const abandoned = new Promise<undefined>((resolve) => {
      signal.addEventListener('abort', () => {
        setTimeout(() => work.abort(), LINGER_MS);
        resolve(undefined);
      });
    });
    try {
      const answer = await Promise.race([result, abandoned]);
      for (const wake of answer === undefined ? [] : waiting) wake();
      return answer;
    } catch (error) {
      if (!work.signal.aborted && (error as Error).name !== 'AbortError') throw error;
      this.#cancelled = true;
      return undefined;
    } finally {
      clearTimeout(timer);
      this.#withdraw(status);
    }
  }

  /** A new starting position is a new request, which an earlier cancel says nothing about. */
  forgetCancel(): void {
    this.#cancelled = false;
  }

  #show(status: Status | undefined): void {
    this.status = status;
    this.#host.changed();
  }

  #withdraw(status: Status | undefined): void {
    if (this.status === status) this.#show(undefined);
  }
}
