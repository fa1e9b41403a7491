// One call of `solve` or `heatmap`: what is asked, by when, and what is known so far.
import { TablebaseError } from '../../errors.js';
import type { Metric, Missing } from '../../options.js';
import type { WorkerHandle } from '../../pool/handle.js';
import type { Description, Plan, Stopped } from '../../results.js';
import type { ReadPages } from '../../rpc/protocol.js';
import { manifestOf, unlessSilent } from '../../tables/slow-mirror.js';
import { checkAborted, isAbort, notify, until } from '../../util/async.js';
import { endingOf, type TableId } from '../../util/table-id.js';
import type { Call, Session } from '../session.js';
import type { SourceSettings } from './options.js';

/** The share of the time that a mirror and builds may take. The rest is kept for the proof. */
const SHARE_FOR_TABLES = 0.6;

/** Proved bounds, for a position and its moves or for the squares of a map. */
export interface Known {
  stopped: Stopped | null;
}

/** What a question is about. It knows how to put the question to a source, and not which source to ask. */
export interface Subject<T extends Known> {
  /** Without a way to read tables, only the rules answer. */
  lookUp(metrics: readonly Metric[], read: ReadPages | null): Promise<T>;
  /** Whether every result that was asked for is known. */
  isSettled(known: T): boolean;
  /** Whether the prover could add a distance to mate that is wanted. */
  lacksDistance?(known: T): boolean;
  /** Sets the prover to work on what is open. The function that it gives reads all that is known by then. */
  startProof(worker: WorkerHandle, memoryBytes: number, known: T): Promise<() => Promise<T>>;
  /** Whether the prover can be stopped before it ends by itself. */
  isEnough?(known: T): boolean;
  /** Tells the caller what is known. */
  report(known: T): void;
}

export class Question<T extends Known> {
  /** The first sources set it, before anything reads it. */
  declare known: T;
  /** The table for want of which the last look-up failed. */
  lacking: TableId | undefined;
  /** The distances of the best look-up so far. */
  private metrics: readonly Metric[] | undefined;
  private hasMirrorFailed = false;
  private readonly tablesDue: number;

  constructor(
    readonly session: Session,
    readonly call: Call,
    readonly settings: SourceSettings,
    readonly position: Description,
    readonly subject: Subject<T>,
  ) {
    const { start, seconds, waitForTurn, without } = settings;
    this.tablesDue = waitForTurn
      ? Infinity
      : start + 1000 * seconds * (without.includes('proof') ? 1 : SHARE_FOR_TABLES);
  }

  get missing(): Missing {
    return this.call.options.missing ?? 'auto';
  }

  get isSettled(): boolean {
    return !this.settings.needsProof && this.subject.isSettled(this.known);
  }

  get secondsForTables(): number {
    return (this.tablesDue - Date.now()) / 1000;
  }

  get usesMirror(): boolean {
    return !this.hasMirrorFailed && this.missing !== 'build' && this.missing !== 'fail';
  }

  /** Whether there is a mirror that may be read unasked, and answers. One that is not trusted has to be asked for. */
  async reachesMirror(): Promise<boolean> {
    const { tables } = this.session;
    const { without, metrics } = this.settings;
    const mirror = this.missing === 'pages' ? tables.pageMirror : tables.mirror;
    const isWanted = this.usesMirror && !without.includes('mirror') && this.lacks(metrics);
    if (!mirror || mirror.seemsDown || !isWanted) return false;
    await this.inTime(() => this.ask('pages', true, ({ options }) => manifestOf(mirror, this.lacking ?? '', options)));
    return this.usesMirror;
  }

  /** Whether a look-up with these distances would add anything. */
  lacks(metrics: readonly Metric[]): boolean {
    return !this.settings.needsProof && metrics.length > (this.metrics?.length ?? -1);
  }

  learn(known: T): void {
    this.known = known;
    if (!this.call.options.signal.aborted) this.subject.report(known);
  }

  async lookUp(metrics: readonly Metric[], missing: Missing): Promise<void> {
    const lookUp = (call: Call) => {
      call.expectDtz(this.position.fen);
      return this.subject.lookUp(metrics, call.readPages);
    };
    const known = await this.ask(missing, missing === 'pages', lookUp);
    this.metrics = metrics;
    // What is not settled is told when the proof starts, together with what the prover has kept.
    if (this.subject.isSettled(known)) this.learn(known);
    else this.known = known;
  }

  /** What it takes to get the tables for a look-up, if the caller's policy leaves a way. */
  async plan(metrics: readonly Metric[]): Promise<Plan | undefined> {
    const { session, position, lacking, missing } = this;
    const { fen, uncovered, ending } = position;
    const { hasSyzygy } = session.fullProber;
    // The captures of a position with too many men lead to many endings, of which a proof needs very little.
    if (missing === 'fail' || (missing === 'fetch' && !this.usesMirror) || (uncovered && !hasSyzygy)) return undefined;
    const isGap = hasSyzygy && (!!uncovered || endingOf(lacking ?? '') !== ending);
    const settings = { metrics: [...metrics, 'dtz'], rule50: this.settings.rule50, partial: true } as const;
    const own = isGap ? [] : await session.prober.call('tablesToProbe', fen, settings);
    const isAsked = lacking && (lacking.endsWith('.wdl') || settings.metrics.some((name) => lacking.endsWith(name)));
    const tables = [...own, ...(isAsked ? await session.prober.call('tablesToRead', [lacking]) : [])];
    const policy = missing === 'fetch' ? missing : this.usesMirror ? 'auto' : 'build';
    return this.ask(policy, true, (call) => session.tables.plan(tables, call.options));
  }

  /** Carries out a plan just as it was agreed to, and looks the subject up. */
  async get({ missing }: Plan, metrics: readonly Metric[], isHurried: boolean): Promise<void> {
    const downloads = missing.flatMap(({ action, table }) => (action === 'fetch' ? table : []));
    await this.ask('fetch', isHurried, (call) => call.obtain(downloads));
    await this.lookUp(metrics, downloads.length > 0 && downloads.length === missing.length ? 'fetch' : 'build');
  }

  doWithoutMirror(failure: TablebaseError): void {
    this.hasMirrorFailed = true;
    this.session.warn(failure);
  }

  /** Gives a source the time that is left for tables. If it fails or is late, the next source takes over. */
  async inTime(work: () => Promise<unknown>): Promise<void> {
    if (this.secondsForTables <= 0) return;
    try {
      await work();
    } catch (error) {
      checkAborted(this.call.options.signal);
      if (isAbort(error)) return;
      if (!(error instanceof TablebaseError)) throw error;
      if (error.code === 'network') this.doWithoutMirror(error);
      else if (error.code !== 'missing-table') this.session.warn(error);
    }
  }

  /** Makes a call of its own under another policy. Unless it only reads what is stored, it ends when it is due. */
  private async ask<R>(missing: Missing, isHurried: boolean, work: (call: Call) => Promise<R>): Promise<R> {
    const { session, settings } = this;
    const { options } = this.call;
    const isUntimed = missing === 'fail' || (settings.waitsForTables && !isHurried);
    if (isUntimed) return session.run({ ...options, missing }, work);
    const mirror = isHurried ? session.tables.pageMirror : undefined;
    return until(this.tablesDue, options.signal, (signal) =>
      unlessSilent(mirror, { ...options, missing, signal, waitForNetwork: false }, (given) => session.run(given, work)),
    );
  }
}

/** Calls a listener only with news: values whose key differs from that of the one before. */
export function onNews<T>(listener: ((value: T) => void) | undefined, keyOf: (value: T) => string) {
  let told: string | undefined;
  return (value: T): void => {
    const key = listener && keyOf(value);
    if (key !== told) notify(listener, value);
    told = key;
  };
}
