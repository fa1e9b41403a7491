import { hasCode } from '../../errors.js';
import { isQuick, type Plan, type Progress, type SolveOptions, type Tablebase } from '../../index.js';
import { isAbort, whenAborted } from '../../util/async.js';
import type { Settings } from '../settings.js';
import { mayDownload, mayProve, page, setBoardMirror, sharedTablebase } from '../shared.js';

/** How long a build goes on after the visitor has left its position. The next position usually needs the same table. */
const ABANDON_DELAY_MS = 2000;
/** Progress is shown only after this time, so that the bar does not flicker for quick work. */
const PROGRESS_DELAY_MS = 400;

export type CostStatus = { offer: Plan; accept(): void } | { progress: Progress; cancel(): void };

export interface CostHost {
  readonly settings: Settings;
  changed(): void;
  progressed(progress: Progress): void;
  /** Asks about the position shown again, or else shows this failure. */
  resume(failure?: unknown): void;
}

/** The boards that show an offer. They ask again when another board has got tables, which may be theirs. */
const offering = new Set<CostHost>();

const jobOf = ({ action, table }: Plan['missing'][number]) => `${action} ${table}`;
const tablesOf = ({ missing }: Plan, action?: string) =>
  missing.flatMap((planned) => ((action ?? planned.action) === planned.action ? planned.table : []));

/** The visitor's consent. `solve` may get what is quick, and costlier tables are got here, after a click. */
export class CostGate {
  readonly #host: CostHost;
  /** Work that the visitor has agreed to, so that the next move does not ask again. */
  readonly #accepted = new Set<string>();
  /** Work that is done. If it is needed again, the store cannot hold it all, so it does not start by itself. */
  readonly #done = new Set<string>();
  #offer: CostStatus | undefined;
  #progress: CostStatus | undefined;
  /** The tables that are being got after a click, and the signal of the position that wants them. */
  #getting: { work: AbortController; wanted: AbortSignal } | undefined;
  /** After a cancel, nothing starts by itself, however quick. */
  #isCancelled = false;
  #hasDownloadFailed = false;

  constructor(host: CostHost) {
    this.#host = host;
  }

  /** The offer or the progress to show. */
  get status(): CostStatus | undefined {
    return this.#progress ?? this.#offer;
  }

  /** The shared tablebase, set to this board's mirror. */
  async tablebase(): Promise<Tablebase> {
    const tablebase = await sharedTablebase();
    setBoardMirror(tablebase, this.#host.settings.mirror, this);
    return tablebase;
  }

  /** The options under which `solve` starts nothing that needs a click. `onCostly` hears of what would. */
  limits(onCostly?: (plan: Plan, isComplete: boolean) => void): SolveOptions {
    const isAllowed = { proof: mayProve(), mirror: mayDownload() && !this.#isCancelled };
    return {
      // A mirror that is not trusted is read only under this policy.
      missing: page.options?.trustMirror === false ? 'pages' : 'auto',
      without: (['proof', 'mirror'] as const).filter((source) => !isAllowed[source]),
      mayGet: (plan, isComplete) => {
        if (!this.#isCancelled && isQuick(plan, page.askAbove)) return true;
        onCostly?.(plan, isComplete);
        return false;
      },
    };
  }

  isAccepted(plan: Plan): boolean {
    return !this.#isCancelled && plan.missing.every((planned) => this.#accepted.has(jobOf(planned)));
  }

  /** Offers these tables until `wanted` fires, or gets them if that is agreed. */
  async offer(given: Plan, wanted: AbortSignal): Promise<void> {
    const toBuild = async () => (await this.tablebase()).plan(tablesOf(given), { metrics: [], missing: 'build' });
    const plan = this.#hasDownloadFailed ? await toBuild().catch(() => given) : given;
    if (wanted.aborted) return;
    const agree = () => {
      this.#isCancelled = false;
      for (const planned of plan.missing) this.#accepted.add(jobOf(planned));
    };
    const isFree = this.#host.settings.acceptCost || isQuick(plan, page.askAbove);
    if (isFree && !this.#isCancelled && !plan.missing.map(jobOf).every((job) => this.#done.has(job))) agree();
    if (this.isAccepted(plan)) return this.#get(plan, wanted);
    const accept = () => {
      agree();
      this.#host.resume();
    };
    this.#offer = { offer: plan, accept };
    offering.add(this.#host);
    whenAborted(wanted, () => this.withdraw());
    this.#host.changed();
  }

  withdraw(): void {
    this.#offer = undefined;
    offering.delete(this.#host);
    this.#host.changed();
  }

  /** Runs a call that may get tables, and shows how far they have come until `wanted` fires. */
  async watching<Result>(wanted: AbortSignal, call: (onProgress: (progress: Progress) => void) => Promise<Result>) {
    const start = performance.now();
    let shown: CostStatus | undefined;
    const show = (status?: CostStatus) => {
      if (!status && (!shown || this.#progress !== shown)) return;
      this.#progress = shown = status;
      this.#host.changed();
    };
    const stopListening = whenAborted(wanted, show);
    return call((progress) => {
      if (!progress.table || wanted.aborted) return show();
      this.#host.progressed(progress);
      const isNoticeable = progress.secondsLeft >= 1 || performance.now() - start > PROGRESS_DELAY_MS;
      if (isNoticeable) show({ progress, cancel: () => this.#cancel() });
    }).finally(() => {
      stopListening();
      show();
    });
  }

  /** Lets quick work start by itself again. An earlier cancel or failure does not apply to a new start or mirror. */
  reset(): void {
    this.#isCancelled = this.#hasDownloadFailed = false;
  }

  #cancel(): void {
    this.#isCancelled = true;
    this.#getting?.work.abort();
    this.#host.resume();
  }

  async #get(plan: Plan, wanted: AbortSignal): Promise<void> {
    if (this.#getting?.wanted === wanted) return;
    const [earlier, work] = [this.#getting?.work, new AbortController()];
    this.#getting = { work, wanted };
    whenAborted(work.signal, () => earlier?.abort());
    whenAborted(wanted, () => setTimeout(() => work.abort(), ABANDON_DELAY_MS));
    try {
      const tablebase = await this.tablebase();
      await this.watching(wanted, async (onProgress) => {
        // A download that fails must not turn into a long build that nobody agreed to.
        for (const missing of ['fetch', 'build'] as const) {
          await tablebase.ensure(tablesOf(plan, missing), { metrics: [], missing, signal: work.signal, onProgress });
        }
      });
      for (const job of plan.missing.map(jobOf)) if (this.#accepted.delete(job)) this.#done.add(job);
      for (const host of new Set([...offering, ...(wanted.aborted ? [] : [this.#host])])) host.resume();
    } catch (error) {
      if (wanted.aborted) return;
      const isMirrorsFault = plan.downloadBytes > 0 && hasCode(error, 'network', 'missing-table', 'corrupt-table');
      this.#hasDownloadFailed ||= isMirrorsFault;
      if (isAbort(error)) this.#cancel();
      else this.#host.resume(isMirrorsFault ? undefined : error);
    }
  }
}
