import { type Description, TablebaseError } from '../index.js';
import type { Chapter } from './lesson/chapter.js';
import type { Lesson } from './lesson/lesson.js';
import { sharedTablebase } from './shared.js';
import { moveAssumptions } from './solving/assumptions.js';
import { type Range, rangeOf } from './solving/points.js';
import { type SolveRequest, Solver, type SolverHost } from './solving/solver.js';
import { fullAnswer, type Step, squaresOf } from './step.js';
import { type BoardError, boardError, type Wording } from './texts/wording.js';
import { childOf } from './tree.js';
import type { BoardEvents } from './types.js';

export interface GameHost extends SolverHost {
  readonly wording: Wording;
  /** Reads the board's PGN, or gives `undefined` if it has none. */
  loadLesson(): Promise<Lesson | undefined>;
  emit<Name extends keyof BoardEvents>(name: Name, detail: BoardEvents[Name]): void;
}

/** These errors get no "Try again" button, because they would only happen again. */
const PERMANENT_ERRORS = ['invalid-fen', 'illegal-position', 'invalid-pgn', 'too-many-men'];

/** A line of moves from one starting position: what `explore` and `practice` have in common. */
export abstract class BoardGame {
  /** The starting position as the author wrote it. */
  readonly fen: string;
  line: Step[] = [];
  ply = 0;
  error: BoardError | undefined;
  lesson: Lesson | undefined;
  chapter: Chapter | undefined;
  readonly solver: Solver;

  protected readonly host: GameHost;
  /** The positions of the game before the line begins. */
  protected past: Description[] = [];
  #closed = false;
  #job = new AbortController();
  #lessonCheck: AbortController | undefined;
  /** Set once a solve in the background has run out of time, so that a long lesson does not keep the device busy. */
  #isTooHard = false;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(host: GameHost) {
    this.host = host;
    this.fen = host.settings.fen;
    this.solver = new Solver(host);
  }

  get step(): Step | undefined {
    return this.line[this.ply];
  }

  /** Whether the person may move now. */
  abstract get movable(): boolean;
  /** Starts the work for the position shown, such as getting its result or choosing a reply. */
  protected abstract analyse(): void;
  /** The person has made a legal move, which leads to `next`. */
  protected abstract moved(next: Step): Promise<void> | void;
  /** Prepares the game, and gives the line with which it starts. */
  protected abstract openingLine(first: Step): Promise<Step[]>;
  abstract back(): void;

  start(): void {
    const { chapter: number } = this.host.settings;
    void this.enqueue(async () => {
      this.lesson = await this.host.loadLesson();
      const chapter = this.lesson?.chapters[number - 1];
      if (this.lesson && !chapter) {
        const values = { chapter: number, count: this.lesson.chapters.length };
        return this.fail({ code: 'invalid-attribute', message: (wording) => wording.say('noChapter', values) });
      }
      if (chapter?.game.error) throw new TablebaseError('invalid-pgn', chapter.game.error.message);
      this.chapter = chapter;
      const node = this.host.settings.mode === 'practice' ? chapter?.exercise : chapter?.root;
      const fen = node?.fen ?? this.fen;
      if (!fen) return this.fail({ code: 'invalid-fen', message: (wording) => wording.say('noFen') });
      const line = await this.openingLine({
        ...(await this.stepTo(fen, [])),
        node,
        assume: this.host.settings.assume,
      });
      if (this.#closed) return;
      this.line = line;
      this.show(0);
      this.analyse();
    });
  }

  /** Continues after `pause` or after an error. */
  resume(): void {
    this.error = undefined;
    if (this.step) this.analyse();
    else this.start();
    this.host.changed();
  }

  pause(): void {
    this.#job.abort();
    this.#lessonCheck?.abort();
  }

  close(): void {
    this.#closed = true;
    this.pause();
  }

  /** The UCI of a move as it was typed or dragged, if it is legal. */
  async #read(text: string, { position }: Step): Promise<string | undefined> {
    if (position.moves.some(({ uci }) => uci === text)) return text;
    return (await (await sharedTablebase()).parseMove(position.fen, text))?.uci;
  }

  /** The step that a move leads to from the end of `line`, if it is legal. */
  protected async follow(line: Step[], text: string): Promise<Step | undefined> {
    const last = line.at(-1);
    const uci = last && (await this.#read(text, last));
    const move = last?.position.moves.find((legal) => legal.uci === uci);
    if (!last || !move) return undefined;
    const node = childOf(last.node, uci);
    const [from, to] = squaresOf(move.uci);
    const assume = last.assume && moveAssumptions(last.assume, last.position.fen, move.fen, from, to);
    return { ...(await this.stepTo(move.fen, line)), move, node, assume };
  }

  protected async stepTo(fen: string, before: Step[]): Promise<Step> {
    const position = await (await sharedTablebase()).describe(fen);
    const over = position.over === 'fifty-moves' && !this.host.settings.rule50 ? null : position.over;
    const repeats = [...this.past, ...before.map((step) => step.position)].filter(
      ({ key }) => key === position.key,
    ).length;
    return { position, end: over ?? (repeats >= 2 ? 'repetition' : undefined) };
  }

  play(text: string): Promise<boolean> {
    return this.enqueue(async () => {
      const from = this.step;
      const next = this.movable && (await this.follow(this.line.slice(0, this.ply + 1), text));
      if (!next || this.#closed || this.step !== from) return false;
      await this.moved(next);
      return this.step?.move?.uci === next.move?.uci;
    });
  }

  /** Runs jobs one after another, so that each of several `play` calls in a row finds the position that it expects. */
  protected enqueue(job: () => Promise<unknown>): Promise<boolean> {
    const turn = this.#queue.then(async () => {
      try {
        return !this.#closed && (await job()) === true;
      } catch (error) {
        this.failWith(error);
        return false;
      }
    });
    this.#queue = turn;
    return turn;
  }

  /** Cancels the slow job that is running, if there is one, and starts this one. A slow job may wait for tables. */
  protected async replaceJob(job: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.#job.abort();
    if (this.#closed) return;
    this.#job = new AbortController();
    const { signal } = this.#job;
    try {
      await job(signal);
    } catch (error) {
      if (!signal.aborted) this.failWith(error);
    }
  }

  protected extend(next: Step, by: 'player' | 'tablebase'): void {
    const known = this.line[this.ply + 1]?.move?.uci === next.move?.uci;
    if (!known) this.line = [...this.line.slice(0, this.ply + 1), next];
    this.show(this.ply + 1);
    if (next.move) this.emit('endgame-move', { ...next.move, by });
  }

  protected show(ply: number): void {
    this.#job.abort();
    this.ply = ply;
    this.error = undefined;
    this.host.changed();
    if (this.step) this.emit('endgame-position', { fen: this.step.position.fen, ply });
  }

  /** Tells the page what the tables say of a step. */
  protected tellAnswer({ position, answer }: Step, complete: boolean): void {
    this.host.changed();
    if (answer) this.emit('endgame-answer', { fen: position.fen, answer, complete });
  }

  /** What can be found out about any position without asking the visitor. */
  protected async rate(fen: string, signal: AbortSignal): Promise<Range> {
    const solution = await this.solver.glance(fen, undefined, { signal, ...(this.#isTooHard && { seconds: 0 }) });
    this.#isTooHard ||= solution.stopped === 'time';
    return rangeOf(solution);
  }

  /** Solves the position shown, unless the tables have said all. What is found appears in the step as it comes. */
  protected async solve(step: Step, { onBounds, onAnswer, ...request }: SolveRequest): Promise<void> {
    if (step.complete && fullAnswer(step)) return this.#checkLesson();
    await this.solver.solve(step, {
      ...request,
      onAnswer(answer, complete) {
        Object.assign(step, { answer, complete });
        onAnswer?.(answer, complete);
      },
      onBounds: (solution) => {
        if (JSON.stringify(solution) === JSON.stringify(step.solution)) return;
        step.solution = solution;
        this.host.changed();
        if (!fullAnswer(step)) this.emit('endgame-solution', { fen: step.position.fen, solution });
        onBounds?.(solution);
      },
    });
    if (step.solution?.exact) this.#checkLesson();
  }

  /** Checks the author's moves in the background. It waits for the first verdict, so that it does not delay that. */
  #checkLesson(): void {
    const { lesson, chapter } = this;
    if (!lesson || !chapter || this.#closed || this.#lessonCheck?.signal.aborted === false) return;
    this.#lessonCheck = new AbortController();
    const { signal } = this.#lessonCheck;
    const report = ({ code, message }: BoardError) => {
      this.host.changed();
      this.emit('endgame-error', { code, message: message(this.host.wording) });
    };
    // If the check fails, the lesson still works, and whatever caused the failure is shown when a position needs it.
    lesson.check(chapter, (fen) => this.rate(fen, signal), report).catch(() => {});
  }

  protected emit<Name extends keyof BoardEvents>(name: Name, detail: BoardEvents[Name]): void {
    if (!this.#closed) this.host.emit(name, detail);
  }

  protected fail(error: BoardError): void {
    this.error = error;
    this.host.changed();
    this.emit('endgame-error', { code: error.code, message: error.message(this.host.wording) });
  }

  failWith(error: unknown): void {
    const { code, message } = boardError(error);
    this.fail({ code, message, retry: PERMANENT_ERRORS.includes(code) ? undefined : () => this.resume() });
  }
}
