// Proves the result of one position. This file is loaded when `solve` is first called.
import { hasCode } from '../errors.js';
import type { SolveOptions } from '../options.js';
import type { Solution } from '../results.js';
import type { SolveSettings } from '../rpc/protocol.js';
import { progressOf } from '../tables/progress.js';
import {
  abortable,
  checkAborted,
  ignore,
  isAbort,
  notify,
  startTimer,
  type Timer,
  unref,
  whenAborted,
} from '../util/async.js';
import { MIB } from '../util/bytes.js';
import type { WorkerHandle } from '../workers/handle.js';
import { doubt } from './bounds.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';
import { solveSeconds, solveSettings } from './solve-options.js';
import { SolveTables } from './solve-tables.js';

/** A worker that has not stopped this long after its call was cancelled is ended, and its slices are lost. */
const MILLISECONDS_TO_STOP = 3000;
/** Memory that the prover does not count: the module's own data, and its stacks. */
const LEAST_WORKER_BYTES = 16 * MIB;
/** Nor does it count the gaps between its blocks, which get this share on top. */
const SHARE_FOR_GAPS = 1 / 16;

/** One call of `solve`. Its times are values of `Date.now()`. */
interface Question {
  fen: string;
  settings: SolveSettings;
  deadline: number;
  options: Call['options'];
  /** Fires at the deadline, and when the call is cancelled. */
  waiting: AbortSignal;
  report(solution: Solution): void;
  onWork: SolveOptions['onWork'];
  /** The latest state. It outlasts a worker that runs out of memory. */
  known?: Solution;
}

/** Answers the calls of one tablebase one at a time, since each takes every thread and much memory. */
export class Solver {
  private readonly tables: SolveTables;
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(private readonly session: Session) {
    this.tables = new SolveTables(session.tables);
  }

  async solve(call: Call, text: string, options: SolveOptions, start: number): Promise<Solution> {
    const [settings, deadline] = [solveSettings(options), start + 1000 * solveSeconds(options)];
    const report = reporter(call, check.callback('onBounds', options.onBounds), start, deadline);
    const onWork = check.callback('onWork', options.onWork);
    const { fen } = await this.session.prober.call('describe', check.fen(text));
    const waiting = new AbortController();
    const timer = startTimer(deadline - Date.now(), () => waiting.abort());
    whenAborted(call.options.signal, () => {
      clearTimeout(timer);
      waiting.abort();
    });
    const question = { fen, settings, deadline, options: call.options, waiting: waiting.signal, report, onWork };

    const earlier = this.lastTurn;
    const answer = abortable(earlier, question.waiting).then(
      () => this.solveInPool(question),
      () => this.giveUp(question),
    );
    this.lastTurn = Promise.allSettled([earlier, answer]).then(ignore);
    return answer;
  }

  /** The answer of a call whose time ran out while it waited for its turn. */
  private async giveUp({ fen, settings, options, report }: Question): Promise<Solution> {
    checkAborted(options.signal);
    const solution = await this.session.fullProber.call('solveInNoTime', fen, settings);
    report(solution);
    return solution;
  }

  /** The pool ends a worker whose job fails or is cancelled. So the job hides from it whatever leaves the worker sound. */
  private async solveInPool(question: Question): Promise<Solution> {
    const ending = new AbortController();
    let timer: Timer | undefined;
    const stopListening = whenAborted(question.options.signal, () => {
      timer = unref(startTimer(MILLISECONDS_TO_STOP, () => ending.abort()));
    });
    const bytes = question.settings.memoryBytes * (1 + SHARE_FOR_GAPS) + LEAST_WORKER_BYTES;
    const load = (table: string) => this.session.tables.readFile(table);
    const job = { kind: 'solve', isBuild: false, tables: [], load, bytes, onProgress: ignore } as const;
    const keepingWorker = (error: unknown) => {
      const isSound = isAbort(error) || (hasCode(error, 'unsupported', 'quota') && error.table === undefined);
      if (!isSound) throw error;
      return { error };
    };
    try {
      const result = await this.session.pool.run({ ...job, signal: ending.signal }, (worker) =>
        this.work(worker, question).catch(keepingWorker),
      );
      if ('error' in result) throw result.error;
      return result;
    } finally {
      stopListening();
      clearTimeout(timer);
    }
  }

  private async work(worker: WorkerHandle, question: Question): Promise<Solution> {
    const { fen, deadline, options, waiting, report, onWork } = question;
    const memoryBytes = await memoryFor(worker, question.settings.memoryBytes);
    await this.tables.obtain(worker, fen, { ...options, signal: waiting }).catch((error) => {
      if (!(isAbort(error) && waiting.aborted)) throw error;
    });
    await this.tables.load(worker, fen, memoryBytes, waiting);
    checkAborted(options.signal);
    const earlier = question.known;
    const note = (solution: Solution): Solution => {
      // After a new start, the bounds from before it stand until the proof has caught up with them.
      const isBehind = earlier && doubt(solution) > doubt(earlier);
      question.known = isBehind ? { ...earlier, stopped: earlier.exact ? null : solution.stopped } : solution;
      report(question.known);
      return question.known;
    };
    note(await worker.call('startSolving', fen, { ...question.settings, memoryBytes }));
    for (;;) {
      checkAborted(options.signal);
      const { hasMore, solution } = await worker.interruptible(worker.call('goOnSolving', deadline), options.signal);
      const known = note(solution);
      if (hasMore) continue;
      if (onWork) notify(onWork, await worker.call('workDone'));
      return known;
    }
  }
}

/** How much of the wanted memory the device grants. The pool has asked for all of it, and this tries for a part. */
async function memoryFor(worker: WorkerHandle, wanted: number): Promise<number> {
  const granted = async (): Promise<number> => (await worker.call('memoryBytes')) - LEAST_WORKER_BYTES;
  if ((await granted()) >= wanted) return wanted;
  for (const share of [8, 4, 2, 1]) await worker.call('reserve', wanted / share + LEAST_WORKER_BYTES);
  return Math.max(0, Math.min(wanted, await granted()));
}

/** Tells the caller of the first state, of each one in which a bound has moved, and of the time that has passed. */
function reporter(call: Call, onBounds: SolveOptions['onBounds'], start: number, deadline: number): Question['report'] {
  const { onProgress, signal } = call.options;
  let told: string | undefined;
  return (solution) => {
    const moves = solution.moves.map(({ uci, least, most }) => `${uci} ${least} ${most}`).sort();
    const bounds = [solution.least, solution.most, solution.assumed, ...moves].join();
    if (bounds !== told && !signal.aborted) notify(onBounds, solution);
    told = bounds;
    const now = Date.now();
    const fraction = now < deadline ? Math.max(0, now - start) / (deadline - start) : 1;
    const secondsLeft = Number.isFinite(deadline) ? Math.max(0, deadline - now) / 1000 : 0;
    if (!signal.aborted) notify(onProgress, { ...progressOf('', 'analysing'), fraction, secondsLeft });
  };
}
