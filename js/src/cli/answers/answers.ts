// `solve` for the server and the engine: within their quotas, and with what it cannot do in time left to the background.
import { LRUCache } from 'lru-cache';
import { asAnswer, isDecided, type Solved } from '../../api/solve/as-answer.js';
import { hasCode } from '../../errors.js';
import type { Answer, Metric, Missing, OpenOptions, SolveOptions, Tablebase } from '../../node.js';
import { openTablebase } from '../../node.js';
import { withSignal } from '../../util/async.js';
import { explain } from '../session.js';
import type { Deadline } from './deadline.js';
import { Jobs } from './jobs.js';
import { Proofs } from './proofs.js';
import { Readers } from './readers.js';
import { TableJobs } from './table-jobs.js';

const KEPT_ANSWERS = 4000;
/** With these options `solve` starts no work. */
export const ONLY_STORED = { missing: 'fail', without: ['proof'] } as const;

export interface AnswerSettings extends Pick<OpenOptions, 'dir' | 'threads' | 'mirror'> {
  syzygy?: string[] | undefined;
  missing?: Missing | undefined;
  /** No table is added to a folder of this size. */
  budgetBytes: number;
  /** For `solve`. */
  memoryBytes?: number | undefined;
  /** How many further probe workers there are, for questions that stored tables answer. */
  readers: number;
  /** Hears of failures that were got round, or that happened in the background. */
  note(text: string): void;
}

export class Answers {
  private readonly readers: Readers;
  private readonly jobs: Jobs;
  private readonly tableJobs: TableJobs;
  private readonly proofs: Proofs;
  private readonly kept = new LRUCache<string, Answer>({ max: KEPT_ANSWERS });

  private constructor(
    private readonly settings: AnswerSettings,
    readonly tablebase: Tablebase,
    private readonly readOnly: Tablebase[],
  ) {
    this.readers = new Readers(readOnly);
    this.jobs = new Jobs((error) => settings.note(explain(error).message));
    this.tableJobs = new TableJobs(tablebase, this.jobs, settings);
    this.proofs = new Proofs(tablebase, settings.memoryBytes);
  }

  static async open(
    settings: AnswerSettings,
    open: (options: OpenOptions) => Promise<Tablebase> = openTablebase,
  ): Promise<Answers> {
    const { dir, threads, mirror, syzygy, budgetBytes, note } = settings;
    const options = { dir, threads, syzygy, budgetBytes, evict: false };
    const tablebase = await open({ ...options, mirror, onWarning: ({ message }) => note(message) });
    // Whatever a reader fails at is asked of the first tablebase, which tells of it.
    const readers = Array.from({ length: settings.readers }, () => open({ ...options, onWarning: () => {} }));
    return new Answers(settings, tablebase, await Promise.all(readers));
  }

  /** All that is known by the deadline. Tables are got at the expense of `client`, and without one there are none. */
  async solve(fen: string, deadline: Deadline, client: string | undefined, given: SolveOptions): Promise<Solved> {
    const { missing, memoryBytes } = this.settings;
    const known: Partial<Solved> = {};
    const options: SolveOptions = {
      missing,
      memoryBytes,
      finish: 'quick',
      mayGet: async (plan) => client !== undefined && (await this.tableJobs.start(plan, client)) === 'coming',
      onAnswer: (answer) => Object.assign(known, { answer }),
      onBounds: (solution) => Object.assign(known, { solution }),
      ...given,
    };
    const solve = (signal?: AbortSignal) =>
      this.tablebase.solve(fen, { ...options, seconds: deadline.secondsLeft, signal });
    // Even with no time at all there is what the rules and the stored tables say.
    const solution =
      (await withSignal([], (signal) => deadline.wait(solve(signal)))) ?? known.solution ?? (await solve());
    return { ...known, solution };
  }

  /** The same in the shape of a probe, together with what was proved for earlier questions. */
  async answer(fen: string, metrics: readonly Metric[], deadline: Deadline, client: string | undefined) {
    const stored = await this.fromReaders(fen, metrics, deadline);
    if (stored) return stored;
    const position = await this.tablebase.describe(fen);
    const solved = await this.proofs.now(position.fen, deadline, (without) =>
      this.solve(position.fen, deadline, client, { metrics, without }),
    );
    return asAnswer(this.tablebase, solved);
  }

  /** The answer of what is on this machine. It starts no work. */
  async fromStore(fen: string, metrics: readonly Metric[], deadline: Deadline): Promise<Answer | undefined> {
    const stored = await this.fromReaders(fen, metrics, deadline);
    return stored ?? (await this.solve(fen, deadline, undefined, { metrics, ...ONLY_STORED })).answer;
  }

  /** Has a position's tables made, or else goes on with its proof. It gives `false` if there are too many jobs. */
  async queue(text: string, client: string): Promise<boolean> {
    const { fen, uncovered } = await this.tablebase.describe(text);
    const state = uncovered ? 'refused' : await this.tableJobs.startFor(fen, client);
    if (state !== 'refused') return state !== 'full';
    return this.proofs.isFinished(fen) || this.jobs.start(fen, client, () => this.proofs.later(fen)) !== undefined;
  }

  async close(): Promise<void> {
    await Promise.all([this.tablebase, ...this.readOnly].map((tablebase) => tablebase.close()));
  }

  /** Most questions find their whole answer stored. Those are spread over the cores, and their answers are kept. */
  private async fromReaders(fen: string, metrics: readonly Metric[], deadline: Deadline): Promise<Answer | undefined> {
    const key = `${metrics} ${fen}`;
    const probe = (reader: Tablebase) => reader.probe(fen, { metrics, partial: true, missing: 'fail' });
    const answer =
      this.kept.get(key) ??
      (await this.readers.ask(deadline, probe).catch((error) => {
        if (hasCode(error, 'corrupt-table') && error.table) this.settings.note(error.message);
        else if (!hasCode(error, 'missing-table')) throw error;
      }));
    if (!answer || !isDecided(answer)) return undefined;
    this.kept.set(key, answer);
    return answer;
  }
}
