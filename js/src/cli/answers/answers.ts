// Answers by a deadline, for the server and the engine. It tries the stored tables, a mirror's pages, a quick build
// and `solve` in that order, and leaves the rest to the background.
import { LRUCache } from 'lru-cache';
import { lichessMainline } from '../../api/lichess-moves.js';
import { hasCode, unlessMissing } from '../../errors.js';
import type { Answer, Mainline, Metric, Missing, OpenOptions, Solution, Tablebase } from '../../node.js';
import { openTablebase } from '../../node.js';
import { withSignal } from '../../util/async.js';
import { explain } from '../session.js';
import { Deadline } from './deadline.js';
import { answerFromSolution } from './from-solution.js';
import { Jobs } from './jobs.js';
import { Proofs } from './proofs.js';
import { NotReadyError, Readers } from './readers.js';
import { TableJobs, type TableState } from './table-jobs.js';

const KEPT_ANSWERS = 4000;
/** The share of the time left that a mirror, or a build, may take. `solve` gets the rest. */
const SHARE_FOR_TABLES = 0.6;
const DTZ: readonly Metric[] = ['dtz'];

export interface AnswerSettings extends Pick<OpenOptions, 'dir' | 'threads' | 'mirror'> {
  syzygy?: string[] | undefined;
  missing?: Missing | undefined;
  /** No table is added to a folder of this size. */
  budgetBytes: number;
  /** For `solve`. */
  memoryBytes?: number | undefined;
  /** How many probes run side by side. */
  readers: number;
  /** Hears of failures in the background. */
  note(text: string): void;
}

export interface Question {
  fen: string;
  metrics: readonly Metric[];
  deadline: Deadline;
  /** Whom the background work is counted against. Without a client there is none. */
  client: string | undefined;
  /** Which moves to prove, where tables do not answer: `all` by default. */
  moves?: 'all' | 'best';
}

export interface Known {
  answer: Answer;
  /** The bounds, if `solve` was needed. */
  solution?: Solution | undefined;
}

export const isDecided = ({ category, moves }: Answer): boolean =>
  category !== 'unknown' && moves.every((move) => move.category !== 'unknown');

export class Answers {
  private readonly readers: Readers;
  private readonly jobs: Jobs;
  private readonly tableJobs: TableJobs;
  private readonly proofs: Proofs;
  private readonly kept = new LRUCache<string, Answer>({ max: KEPT_ANSWERS });
  private hasNotedMirror = false;

  private constructor(
    private readonly settings: AnswerSettings,
    /** It builds and solves. It has no budget, since that would make it evict the user's tables. */
    readonly tablebase: Tablebase,
    /** These only read. Their budget limits the pages that they keep from a mirror. */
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
    const { dir, threads, mirror, syzygy, budgetBytes } = settings;
    const openReader = () => open({ dir, mirror, syzygy, budgetBytes });
    const readers = await Promise.all(Array.from({ length: settings.readers }, openReader));
    return new Answers(settings, await open({ dir, threads, mirror }), readers);
  }

  async addSyzygy(path: string): Promise<void> {
    await Promise.all(this.readOnly.map((reader) => reader.addSyzygy([path])));
  }

  /** All that is known of a position by the deadline. */
  async answer(question: Question): Promise<Known> {
    const probed = await this.fromTables(question);
    if (probed && isDecided(probed)) return { answer: probed };
    const position = await this.tablebase.describe(question.fen);
    const solution = await this.proofs.now(position.fen, question.moves ?? 'all', question.deadline);
    return { answer: await answerFromSolution(this.tablebase, position, solution, probed), solution };
  }

  /** Has a position's tables made, or else goes on with its proof. It gives `false` if there are too many jobs. */
  async queue(fen: string, client: string): Promise<boolean> {
    const position = await this.tablebase.describe(fen);
    const state = await this.tableJobs.get({ subject: fen, metrics: DTZ, client, deadline: new Deadline(0) });
    if (position.ending && state !== 'refused') return state !== 'full';
    if (this.proofs.isFinished(position.fen)) return true;
    return this.jobs.start(position.fen, client, () => this.proofs.later(position.fen)) !== undefined;
  }

  /** The answer of the tables that can be had in time, which may lack some distances or some moves. */
  fromTables(question: Question): Promise<Answer | undefined> {
    return this.despiteDamage(() => this.probeOrGet(question));
  }

  private async probeOrGet({ fen, metrics, deadline, client }: Question): Promise<Answer | undefined> {
    const key = `${metrics} ${fen}`;
    const stored = (wanted: readonly Metric[]) => this.probeStored(fen, wanted, deadline);
    const paged = (reader: Tablebase, missing: Missing, signal: AbortSignal) =>
      reader.probe(fen, { metrics, partial: true, missing, signal });

    const kept = this.kept.get(key);
    if (kept) return kept;
    const whole = await stored(metrics);
    if (whole) this.kept.set(key, whole);
    const answer = whole ?? (await this.fromPages(deadline, paged));
    if (answer) return answer;

    // The results and DTZ are enough to play by, so they are got first.
    const [stages, tablesDue] = [metrics.includes('dtm') ? [DTZ, metrics] : [metrics], deadline.part(SHARE_FOR_TABLES)];
    const lesser = stages.length > 1 ? await stored(DTZ) : undefined;
    let ready: readonly Metric[] | undefined;
    for (const stage of client === undefined ? [] : stages.slice(lesser ? 1 : 0)) {
      const state = await this.tableJobs.get({
        subject: fen,
        metrics: stage,
        client: client ?? '',
        deadline: tablesDue,
      });
      if (state !== 'stored') break;
      ready = stage;
    }
    return (ready && (await stored(ready))) ?? lesser;
  }

  /** The answer of what is on this machine. It starts no work, and leaves the kept answers as they are. */
  async fromStore(fen: string, metrics: readonly Metric[], deadline: Deadline): Promise<Answer | undefined> {
    const stored = (wanted: readonly Metric[]) => this.despiteDamage(() => this.probeStored(fen, wanted, deadline));
    return (await stored(metrics)) ?? (metrics.length > 1 ? stored(DTZ) : undefined);
  }

  /** The line by DTZ, if its tables are on this machine. */
  mainlineFromStore(fen: string, deadline: Deadline): Promise<Mainline> {
    const line = (reader: Tablebase) => lichessMainline(reader, fen, { missing: 'fail' });
    return this.despiteDamage(() => this.readers.ask(deadline, line));
  }

  /** The line by DTZ. Only tables give one. */
  async mainline(fen: string, deadline: Deadline, client: string): Promise<Mainline> {
    const line = (reader: Tablebase, missing: Missing, signal?: AbortSignal) =>
      lichessMainline(reader, fen, { missing, signal });
    for (const tried = new Set<string>(); ; ) {
      try {
        return await this.mainlineFromStore(fen, deadline);
      } catch (error) {
        if (!hasCode(error, 'missing-table') || !error.table || tried.has(error.table)) throw error;
        const paged = tried.size === 0 && (await this.fromPages(deadline, line));
        if (paged) return paged;
        tried.add(error.table);
        const state: TableState = await this.tableJobs.get({ subject: error.table, metrics: [], client, deadline });
        if (state === 'refused' && !(this.usesPages && deadline.secondsLeft > 0)) throw error;
        if (state !== 'stored') throw new NotReadyError(`The table ${error.table} is not here yet.`);
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.tablebase, ...this.readOnly].map((tablebase) => tablebase.close()));
  }

  private probeStored(fen: string, metrics: readonly Metric[], deadline: Deadline): Promise<Answer | undefined> {
    const options = { metrics, partial: true, missing: 'fail' } as const;
    return this.readers.ask(deadline, (reader) => reader.probe(fen, options)).catch(unlessMissing);
  }

  /** A table that proves damaged has been dropped, so `work` starts again and finds it only missing. */
  private async despiteDamage<T>(work: () => Promise<T>): Promise<T> {
    for (const dropped = new Set<string>(); ; ) {
      try {
        return await work();
      } catch (error) {
        if (!hasCode(error, 'corrupt-table') || !error.table || dropped.has(error.table)) throw error;
        dropped.add(error.table);
        this.settings.note(error.message);
      }
    }
  }

  private get usesPages(): boolean {
    const { mirror, missing = 'auto' } = this.settings;
    return mirror !== undefined && (missing === 'auto' || missing === 'pages');
  }

  /** It waits for the network and not for a core, so it takes no turn among the readers. */
  private async fromPages<T>(
    deadline: Deadline,
    ask: (reader: Tablebase, missing: Missing, signal: AbortSignal) => Promise<T>,
  ): Promise<T | undefined> {
    const [reader] = this.readOnly;
    if (!reader || !this.usesPages) return undefined;
    const due = deadline.part(SHARE_FOR_TABLES);
    return withSignal([], (signal) => due.wait(ask(reader, 'pages', signal))).catch((error) => {
      if (!hasCode(error, 'network') || this.hasNotedMirror) return undefined;
      this.hasNotedMirror = true;
      this.settings.note(error.message);
      return undefined;
    });
  }
}
