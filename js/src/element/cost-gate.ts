import { hasCode } from '../errors.js';
import {
  type DistanceMetric,
  type Missing,
  type Plan,
  type Progress,
  type Tablebase,
  TablebaseError,
  type ValueOptions,
} from '../index.js';
import type { Settings } from './settings.js';
import { mayDownload, page, setBoardMirror, sharedTablebase, trustsMirror, USUAL_LIMITS } from './shared.js';
import { unlessMirrorIsSilent } from './silent-mirror.js';

/** How long a build goes on after the visitor has left its position. The next position usually needs the same table. */
const ABANDON_DELAY_MS = 2000;
/** Progress is shown only after this time, so that the bar does not flicker for quick work. */
const PROGRESS_DELAY_MS = 400;

/** Up to this size, tables are downloaded whole. That takes fewer round trips than pages do, and serves every move. */
const SMALL_DOWNLOAD_BYTES = 200_000;

/** The tables that a question reads: those for the moves of `fen`, with these distances. */
export interface Need {
  fen: string;
  metrics: DistanceMetric[];
  /** Distances that will be wanted next. An offer includes them, so that the visitor is asked only once. */
  later?: DistanceMetric[];
  /** Fires when the answer is no longer wanted. */
  signal: AbortSignal;
  /** If the tables are costly, the question fails with `missing-table` and the visitor is not asked. */
  optional?: boolean;
}

export type Question<Result> = (tablebase: Tablebase, options: ValueOptions) => Promise<Result>;

export type Status = { offer: Plan; accept(): void } | { progress: Progress; cancel(): void };

interface Host {
  readonly settings: Settings;
  changed(): void;
  progressed(progress: Progress): void;
}

/** Wakes the boards that wait for a click. They plan again when another board has got tables, which may be theirs. */
const waiting = new Set<() => void>();

export const lacksTables = (error: unknown) => hasCode(error, 'missing-table', 'corrupt-table');

const isFetched = ({ action }: Plan['missing'][number]) => action === 'fetch';
const jobOf = ({ action, table }: Plan['missing'][number]) => `${action} ${table}`;

/** Whether to read only the pages that an answer needs. They would leave out a DTM that the mirror lacks. */
const isByPages = ({ missing, downloadBytes }: Plan) =>
  mayDownload() &&
  downloadBytes > (trustsMirror() ? SMALL_DOWNLOAD_BYTES : 0) &&
  missing.every((planned) => isFetched(planned) || !/dt[mc]$/.test(planned.table));

/** Stands between a board and the tablebase. A mirror's pages and cheap tables are got at once, and the rest after a click. */
export class CostGate {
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

  /** The shared tablebase, set to this board's mirror. */
  async tablebase(): Promise<Tablebase> {
    const tablebase = await sharedTablebase();
    setBoardMirror(tablebase, this.#host.settings.mirror, this);
    return tablebase;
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

  async isCheap(need: Need): Promise<boolean> {
    const planning = unlessMirrorIsSilent(0, {}, (options) => this.#plan(need, 'auto', options));
    const plan = await planning.catch((error: unknown) => {
      if (hasCode(error, 'network')) return this.#plan(need, 'build');
      throw error;
    });
    return isByPages(plan) || this.#isWithinLimits(plan);
  }

  /** The answer if its tables are stored or cheap. Unlike `run`, it is not swayed by `accept-cost`. */
  async ifCheap<Result>(need: Need, question: Question<Result>): Promise<Result | undefined> {
    const known = await this.stored(question);
    need.signal.throwIfAborted();
    if (known !== undefined || !(await this.isCheap(need))) return known;
    return this.run({ ...need, optional: true }, question).catch((error: unknown) => {
      if (lacksTables(error)) return undefined;
      throw error;
    });
  }

  /** The answer, once its tables are there. If they are costly, it waits for the visitor to accept an offer. */
  async run<Result>(need: Need, question: Question<Result>): Promise<Result> {
    const { metrics, later = [], signal } = need;
    let source: Missing = 'auto';
    let downloads: string[] = [];
    let havePagesFailed = false;
    for (;;) {
      const known = await this.stored(question);
      signal.throwIfAborted();
      if (known !== undefined) return known;

      const { acceptCost } = this.#host.settings;
      const plan = await this.#plan(need, source);
      const byPages: boolean = !havePagesFailed && !downloads.length && isByPages(plan);
      if (this.#cancelled || !(byPages || acceptCost || this.#isWithinLimits(plan) || this.#isAccepted(plan))) {
        if (need.optional) throw new TablebaseError('missing-table', 'The tables are too costly to get unasked.');
        const whole = later.length ? await this.#plan({ ...need, metrics: [...metrics, ...later] }, source) : plan;
        await this.#offer(whole, signal);
        // A question reads only some of the tables planned. All are fetched, so that the button's figure is the true
        // one, and the moves that follow need no further download.
        const isToFetch = this.#isAccepted(whole) && trustsMirror();
        downloads = isToFetch ? whole.missing.filter(isFetched).map(({ table }) => table) : [];
        continue;
      }
      // A download that fails must not turn into a long build that nobody agreed to.
      const onlyFetches = plan.downloadBytes > 0 && plan.missing.every(isFetched);
      const missing: Missing = byPages ? 'pages' : onlyFetches ? 'fetch' : source;
      const isFetching = byPages || onlyFetches || downloads.length > 0;
      const otherWaySeconds = isFetching ? await this.#secondsWithoutMirror(need) : Infinity;
      try {
        const tablebase = await this.tablebase();
        const ask = async (options: ValueOptions) => {
          if (downloads.length) await tablebase.ensure(downloads, { ...options, missing: 'fetch' });
          return question(tablebase, { ...options, missing });
        };
        const result = await this.#obtain(signal, (options) => unlessMirrorIsSilent(otherWaySeconds, options, ask));
        signal.throwIfAborted();
        if (result !== undefined) return result;
      } catch (error) {
        if (!isFetching || !hasCode(error, 'network', 'missing-table', 'corrupt-table')) throw error;
        // Pages also fail where the mirror lacks just one table. The others can then still be fetched.
        if (!byPages || onlyFetches) source = 'build';
        havePagesFailed = true;
        downloads = [];
      }
    }
  }

  /** A build may start unasked only if it is cheap. For an optional answer the solver stands in at once. */
  async #secondsWithoutMirror(need: Need): Promise<number> {
    const build = await this.#plan(need, 'build');
    return this.#isWithinLimits(build) ? build.seconds : need.optional ? 0 : Infinity;
  }

  async #plan({ fen, metrics, signal }: Need, missing: Missing, options?: ValueOptions): Promise<Plan> {
    const { rule50 } = this.#host.settings;
    const tablebase = await this.tablebase();
    const planBy = (missing: Missing, given = options) =>
      tablebase.plan(fen, { ...given, metrics, rule50, missing, partial: true });
    // Nothing is built from a mirror that is not trusted, so it either has all that the answer needs or is left out.
    const byPagesOrBuilt = () =>
      unlessMirrorIsSilent(0, {}, (watched) => planBy('pages', watched)).catch(() => planBy('build'));
    const plan = await (missing === 'auto' && !trustsMirror() ? byPagesOrBuilt() : planBy(missing));
    signal.throwIfAborted();
    return plan;
  }

  #isWithinLimits(plan: Plan): boolean {
    const { seconds = USUAL_LIMITS.seconds, bytes = USUAL_LIMITS.bytes } = page.askAbove ?? {};
    return plan.seconds <= seconds && plan.downloadBytes <= bytes;
  }

  #isAccepted(plan: Plan): boolean {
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

  /**
   * Runs a call that gets tables, and shows its progress. It gives `undefined` if the visitor cancels.
   * It also does so as soon as `signal` fires, although the call itself goes on for a short while.
   */
  async #obtain<Result>(signal: AbortSignal, call: (options: ValueOptions) => Promise<Result>) {
    const work = new AbortController();
    let status: Status | undefined;
    let noticeable = false;
    const timer = setTimeout(() => {
      noticeable = true;
      if (status && !signal.aborted) this.#show(status);
    }, PROGRESS_DELAY_MS);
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
        setTimeout(() => work.abort(), ABANDON_DELAY_MS);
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

  /** Lets cheap work start by itself again. An earlier cancel does not apply to a new starting position. */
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
