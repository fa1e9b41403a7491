// The last source: a proof, in a worker that keeps its slices. This file is loaded when a proof is first needed.
import { hasCode, TablebaseError } from '../../errors.js';
import type { WorkerHandle } from '../../pool/handle.js';
import { progressOf } from '../../tables/progress.js';
import { abortable, checkAborted, ignore, isAbort, notify, until, whenAborted } from '../../util/async.js';
import { MIB } from '../../util/bytes.js';
import type { Session } from '../session.js';
import { ProofTables } from './proof-tables.js';
import type { Known, Question } from './question.js';

/** A worker that has not stopped this long after its call was cancelled is ended, and its slices are lost. */
const MILLISECONDS_TO_STOP = 3000;
/** Memory that the prover does not count: the module's own data, and its stacks. */
const LEAST_WORKER_BYTES = 16 * MIB;
/** Nor does it count the gaps between its blocks, which get this share on top. */
const SHARE_FOR_GAPS = 1 / 16;

const provers = new WeakMap<Session, Prover>();

export function proverOf(session: Session): Prover {
  const prover = provers.get(session) ?? new Prover(session);
  provers.set(session, prover);
  return prover;
}

/** Proves the questions of one tablebase one at a time, since each takes every thread and much memory. */
class Prover {
  private readonly tables: ProofTables;
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(private readonly session: Session) {
    this.tables = new ProofTables(session.tables);
  }

  async prove(question: Question<Known>): Promise<void> {
    const { start, seconds, waitForTurn } = question.settings;
    const { signal } = question.call.options;
    const earlier = this.lastTurn;
    const turn = until(waitForTurn ? Infinity : start + 1000 * seconds, signal, (due) => abortable(earlier, due));
    // A damaged table is dropped, whatever the policy, since the prover can do without it.
    const repair = { signal, onDamaged: (table: string) => this.session.warn(damaged(table)) };
    const proving = turn.then(
      () => this.session.tables.withRepair(repair, () => this.proveInPool(question, waitForTurn ? Date.now() : start)),
      () => question.learn({ ...question.known, stopped: 'time' }),
    );
    this.lastTurn = Promise.allSettled([earlier, proving]).then(ignore);
    await proving;
  }

  /** The pool ends a worker whose job fails or is cancelled. So the job hides from it whatever leaves the worker sound. */
  private async proveInPool(question: Question<Known>, start: number): Promise<void> {
    const ending = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const stopListening = whenAborted(question.call.options.signal, () => {
      timer = setTimeout(() => ending.abort(), MILLISECONDS_TO_STOP);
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
      const failure = await this.session.pool.run({ ...job, signal: ending.signal }, (worker) =>
        this.work(worker, question, start).then(ignore, keepingWorker),
      );
      if (failure) throw failure.error;
    } finally {
      stopListening();
      clearTimeout(timer);
    }
  }

  private async work(worker: WorkerHandle, question: Question<Known>, start: number): Promise<void> {
    const { settings, subject, position, missing } = question;
    const { options } = question.call;
    const { signal, onProgress } = options;
    const deadline = start + 1000 * settings.seconds;
    const memoryBytes = await memoryFor(worker, settings.memoryBytes);
    await until(deadline, signal, async (due) => {
      const mayFetch = missing !== 'fail' && !settings.without.includes('mirror');
      await this.tables.obtain(worker, position.fen, { ...options, signal: due }, mayFetch).catch((error) => {
        if (!(isAbort(error) && due.aborted)) throw error;
      });
      await this.tables.load(worker, position.fen, memoryBytes, due);
    });
    checkAborted(signal);
    const read = await subject.startProof(worker, memoryBytes, question.known);
    let finishBy: number | undefined;
    for (let [hasMore, hasNews] = [true, true]; ; ) {
      if (hasNews) question.learn(await read());
      checkAborted(signal);
      const secondsLeft = Math.max(0, deadline - Date.now()) / 1000;
      const isEndless = secondsLeft === Infinity;
      const fraction = isEndless ? 0 : 1 - (secondsLeft / settings.seconds || 0);
      notify(onProgress, { ...progressOf('', 'analysing'), fraction, secondsLeft: isEndless ? 0 : secondsLeft });
      if (!hasMore || subject.isEnough?.(question.known)) break;
      if (question.isSettled) finishBy ??= Date.now() + 1000 * secondsLeft * settings.finishingShare;
      const going = worker.call('goOnSolving', finishBy ?? deadline, settings.isWatched);
      [hasMore, hasNews] = await worker.interruptible(going, signal);
    }
    if (settings.onWork) notify(settings.onWork, await worker.call('workDone'));
  }
}

const damaged = (table: string): TablebaseError =>
  new TablebaseError('corrupt-table', `The table ${table} was damaged, and has been removed.`, { table });

/** How much of the wanted memory the device grants. The pool has asked for all of it, and this tries for a part. */
async function memoryFor(worker: WorkerHandle, wanted: number): Promise<number> {
  const granted = async (): Promise<number> => (await worker.call('memoryBytes')) - LEAST_WORKER_BYTES;
  if ((await granted()) >= wanted) return wanted;
  for (const share of [8, 4, 2, 1]) await worker.call('reserve', wanted / share + LEAST_WORKER_BYTES);
  return Math.max(0, Math.min(wanted, await granted()));
}
