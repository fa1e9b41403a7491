import { hasBestMove } from '../../api/solve/bounds.js';
import { type Category, type LegalMove, type Side, type Solution, TablebaseError } from '../../index.js';
import { BoardGame } from '../game.js';
import { attributes, fensIn } from '../settings.js';
import { mayProve, sharedTablebase } from '../shared.js';
import { POINTS, points, type Range, rangeOf, reversed } from '../solving/points.js';
import { fullAnswer, type Step } from '../step.js';
import type { EndReason, Goal } from '../types.js';
import type { Drawing } from '../why/drawing.js';
import { goalFor } from './goal.js';
import { goodMoves, hasMove, judge, requiredAt, worthOf } from './judgement.js';
import type { Task } from './tasks.js';

/** Long enough to see one's own move land before the reply. */
const REPLY_PACE_MS = 350;
const REFUTATION_PLIES = 5;

/** A pupil's move that gives the goal away. */
export interface Slip {
  move: LegalMove;
  /** What the move leaves the pupil with. It is `win` if the move is only too slow for a mate in so many moves. */
  outcome: Category;
  refutation: { uci: string; san: string }[];
  /** The reason, and the zone that the king has left, once they are proved. */
  why?: Drawing | undefined;
}

/** The `practice` mode: the pupil plays the side to move, against the lesson's moves and then against the tablebase. */
export class Practice extends BoardGame {
  /** It is set once the goal is proved to be possible. */
  goal: Goal | undefined;
  task: Task | undefined;
  /** The move just played, if it gave the goal away. Play stops until it is taken back or accepted. */
  mistake: Slip | undefined;
  /** Set while the pupil's last move is proved neither to keep the goal nor to give it away. */
  undecided = false;
  /** The first step gives the piece, the second the move. */
  hinted: { uci: string; san: string; step: 1 | 2 } | undefined;
  result: { success: boolean; reason: EndReason | 'task' } | undefined;
  readonly score = { mistakes: 0, hints: 0 };

  readonly #seed = this.host.settings.seed ?? Math.floor(Math.random() * 1e9);
  /** The steps that are known well enough for the pupil's move to be judged. */
  readonly #rated = new WeakSet<Step>();
  /** A line that `setLine` was given before the goal was settled. */
  #resumed: Step[] | undefined;
  /** Events wait here for a mistake's refutation, so that a host hears them in order. */
  #reports: Promise<void> = Promise.resolve();
  /** The signal of the search for a hint. Asking again meanwhile does not start it over. */
  #hintSearch: AbortSignal | undefined;

  get pupil(): Side {
    return this.line[0]?.position.turn ?? 'white';
  }

  get pupilToMove(): boolean {
    return this.ply % 2 === 0;
  }

  get movable(): boolean {
    return this.pupilToMove && !!this.step && !this.step.end && !this.result && !this.error && !this.#resumed;
  }

  /** The step from which the pupil is to move, or has just moved. */
  get #pupilsStep(): Step | undefined {
    return this.line[this.ply - Number(!this.pupilToMove)];
  }

  /** Whether the pupil has moved, or may move, before the solver knows enough to judge him. */
  get isAheadOfProof(): boolean {
    return !!this.#pupilsStep && !this.#rated.has(this.#pupilsStep);
  }

  get canHint(): boolean {
    return this.movable && !this.isAheadOfProof && this.hinted?.step !== 2;
  }

  /** Whether any judgement so far rests on the author's assumptions. */
  get isAssumed(): boolean {
    return this.line.some(({ solution }) => solution?.assumed);
  }

  /** The task as the author wrote it. An attribute goes ahead of the PGN. */
  get #taskText(): string | undefined {
    return this.host.settings.task ?? this.chapter?.task;
  }

  protected async openingLine(first: Step): Promise<Step[]> {
    const text = this.#taskText;
    if (text && attributes.task.read(text))
      this.task = await (await import('./tasks.js')).taskFor(text, first.position);
    const tablebase = await sharedTablebase();
    const history = fensIn(this.host.settings.history || (this.chapter?.history ?? ''));
    this.past = await Promise.all(history.map((fen) => tablebase.describe(fen)));
    return [first];
  }

  #historyOf(line: Step[]): string[] {
    return [...this.past, ...line.slice(0, -1).map(({ position }) => position)].map(({ fen }) => fen);
  }

  protected analyse(): void {
    const { step, line, task } = this;
    if (!step || this.mistake || this.result) return;
    const early = !this.pupilToMove && this.isAheadOfProof && this.#pupilsStep;
    if (early) {
      void this.replaceJob((signal) => this.#rate(early, signal));
      return;
    }
    const isKept = line[this.ply - Number(this.pupilToMove)]?.kept;
    if (this.undecided) void this.replaceJob((signal) => this.#decide(step, signal));
    else if (isKept && task?.isMet(line) && !step.end) this.#finish('task', true);
    else if (step.end && this.goal) this.#endGame(step.end);
    else if (task?.isFailed?.(line)) this.#finish('task', false);
    else void this.replaceJob((signal) => (this.pupilToMove ? this.#rate(step, signal) : this.#reply(step, signal)));
  }

  /** Finds out what the step shown is worth. Against a mate in so many moves the opponent delays the mate. */
  #study(step: Step, signal: AbortSignal, isEnough?: (worth: Range) => boolean): Promise<void> {
    const [metrics, ply] = [this.task?.metrics, this.line.indexOf(step)];
    return this.solve(step, {
      moves: 'best',
      metrics: metrics ?? ['dtz'],
      wantsDistances: !!metrics,
      history: this.#historyOf(this.line.slice(0, ply + 1)),
      style: metrics || ply % 2 === 0 ? 'perfect' : 'testing',
      seed: this.#seed,
      finish: 'bound',
      signal,
      isEnough: isEnough && ((solution) => hasMove(solution) && isEnough(rangeOf(solution))),
    });
  }

  /** A task that counts moves cannot be judged without its distances, which only tables give. */
  #lacksDistances(step: Step): boolean {
    return !!this.task?.metrics && !(step.complete && fullAnswer(step));
  }

  /** Finds out what a position of the pupil's is worth, so that his move can be judged. At the start, that also settles the goal. */
  async #rate(step: Step, signal: AbortSignal): Promise<void> {
    const wanted = POINTS[this.goal ?? this.#askedGoal ?? 'win'];
    const isEnough = ({ least, most }: Range) =>
      least >= wanted || least === most || (!!this.#askedGoal && !this.goal && most < wanted);
    if (!step.end) await this.#study(step, signal, isEnough);
    // Once the exercise is under way, it goes on with whatever the solver has proved.
    if (!step.end && (this.#lacksDistances(step) || !(isEnough(worthOf(step)) || (this.goal && mayProve())))) {
      const { uncovered } = step.position;
      const isHopeless = this.task?.metrics || step.solution?.stopped === 'too-complex';
      if (uncovered && isHopeless) throw new TablebaseError('too-many-men', uncovered);
      return;
    }
    const assignment = { goal: this.#askedGoal, taskText: this.#taskText, task: this.task };
    const goal = this.goal ?? (await goalFor(assignment, { step, rate: (fen) => this.rate(fen, signal) }));
    if (typeof goal !== 'string') return this.fail(goal);
    this.goal = goal;
    if (this.#resumed) return this.#takeUp(this.#resumed);
    signal.throwIfAborted();
    this.#rated.add(step);
    this.tellAnswer(step, false);
    if (!this.pupilToMove && !signal.aborted) this.#goOn();
  }

  get #askedGoal(): Goal | undefined {
    return this.task?.goal ?? this.host.settings.goal ?? this.chapter?.goal;
  }

  async #reply(step: Step, signal: AbortSignal): Promise<void> {
    const pause = new Promise((resolve) => setTimeout(resolve, REPLY_PACE_MS));
    const uci = step.node?.children[0]?.move?.uci ?? (await this.#defence(step, signal));
    const next = uci && (await this.follow(this.line, uci));
    await pause;
    signal.throwIfAborted();
    if (!next) return;
    this.extend(next, 'tablebase');
    this.analyse();
  }

  /** There is none while the board waits for tables, or if the visitor has stopped a proof before it began. */
  async #defence(step: Step, signal: AbortSignal): Promise<string | undefined> {
    await this.#study(step, signal);
    const { solution } = step;
    const isReady = solution && (hasBestMove(solution) || mayProve()) && !this.#lacksDistances(step);
    return isReady ? solution.moves[0]?.uci : undefined;
  }

  protected moved(next: Step): void {
    this.hinted = undefined;
    this.extend(next, 'player');
    if (this.isAheadOfProof) this.analyse();
    else this.#goOn();
  }

  /** Judges the move that the pupil has just made, and has it answered. */
  #goOn(): void {
    this.#judge();
    if (this.step?.end) this.#endGame(this.step.end);
    else this.analyse();
  }

  /** Judges the pupil's last move. */
  #judge(): void {
    const { step, goal } = this;
    if (!step?.move || !goal) return;
    const { keepsGoal, isUndecided, mistake } = judge(this.line, goal, this.task);
    step.kept = keepsGoal;
    this.undecided = isUndecided;
    this.host.changed();
    if (!mistake) return;
    this.mistake = { move: step.move, outcome: mistake.outcome, refutation: [] };
    this.#count('mistakes');
    this.#report(this.mistake, mistake.better, !step.end);
  }

  /** Studies the position after an undecided move. If that is not enough, the pupil may wait, take back or play on. */
  async #decide(step: Step, signal: AbortSignal): Promise<void> {
    const required = requiredAt(this.line.at(-2) as Step, this.goal ?? 'win');
    const isDecided = (worth: Range) => reversed(worth).least >= required || reversed(worth).most < required;
    await this.#study(step, signal, isDecided);
    if (!isDecided(worthOf(step))) return;
    this.#judge();
    this.analyse();
  }

  #report(mistake: Slip, better: LegalMove[], refutable: boolean): void {
    const sans = (moves: { san: string }[]) => moves.map(({ san }) => san);
    const { line } = this;
    this.#reports = this.#reports.then(async () => {
      // The mistake stands even if its refutation cannot be had.
      if (refutable) await this.#refute(mistake, line).catch(() => {});
      const { move, outcome, refutation } = mistake;
      this.emit('endgame-mistake', { ...move, outcome, refutation: sans(refutation), better: sans(better) });
      this.#explain(mistake, line);
    });
  }

  /** `explain` knows neither assumptions nor tasks. If it fails, the mistake stands without a reason. */
  #explain(mistake: Slip, line: Step[]): void {
    if (this.mistake !== mistake || mistake.outcome === 'win' || this.isAssumed || !mayProve()) return;
    void this.replaceJob(async (signal) => {
      const explained = import('../why/explaining.js').then(({ explainMistake }) =>
        explainMistake(this.host, line, this.goal ?? 'win', signal),
      );
      mistake.why = await explained.catch(() => undefined);
      this.host.changed();
    });
  }

  /** Finds the winning line after a move that loses. After one that draws it finds one reply, as no more is forced. */
  async #refute(mistake: Slip, played: Step[]): Promise<void> {
    const plies = points(mistake.outcome) === POINTS.loss ? REFUTATION_PLIES : 1;
    for (const line = [...played]; mistake.refutation.length < plies; ) {
      const solution = await this.#glance(line);
      // A move that is not proved to save at least the draw refutes nothing.
      if (!solution.exact && solution.least === 'loss') return;
      const next = solution.moves[0] && (await this.follow(line, solution.moves[0].uci));
      if (!next?.move) return;
      mistake.refutation.push(next.move);
      this.host.changed();
      line.push(next);
    }
  }

  /** The best moves at the end of a line, by the board's own metric if that is to be had. */
  #glance(line: Step[], signal?: AbortSignal): Promise<Solution> {
    const [{ position, assume }, { metric }] = [line.at(-1) as Step, this.host.settings];
    return this.solver.glance(position.fen, assume, {
      metrics: ['dtz', metric],
      finish: 'bound',
      history: this.#historyOf(line),
      signal,
    });
  }

  #endGame(reason: EndReason): void {
    const mated = this.pupilToMove ? POINTS.loss : POINTS.win;
    this.#finish(reason, (reason === 'checkmate' ? mated : POINTS.draw) >= POINTS[this.goal ?? 'win']);
  }

  #finish(reason: EndReason | 'task', success: boolean): void {
    const { goal } = this;
    if (!goal) return;
    this.result = { success, reason };
    this.host.changed();
    const detail = { success, goal, moves: Math.ceil(this.ply / 2), ...this.score };
    const [task, chapter] = [this.#taskText ?? null, this.chapter ? this.host.settings.chapter : null];
    const assumed = this.isAssumed;
    this.#reports = this.#reports.then(() => {
      if (reason !== 'task') this.emit('endgame-end', { ...detail, reason });
      this.emit('endgame-done', { ...detail, reason, task, chapter, assumed });
    });
  }

  hint(): void {
    const { step, hinted } = this;
    if (!step || !this.canHint || this.#hintSearch?.aborted === false) return;
    if (hinted) {
      this.#give({ ...hinted, step: 2 });
      return;
    }
    void this.replaceJob(async (signal) => {
      this.#hintSearch = signal;
      await this.#findHint(step, signal).finally(() => {
        if (this.#hintSearch === signal) this.#hintSearch = undefined;
      });
    });
  }

  async #findHint(step: Step, signal: AbortSignal): Promise<void> {
    const { line } = this;
    const good = goodMoves(line, this.goal ?? 'win', this.task);
    const authors = step.node?.children[0]?.move;
    const [best] = this.task?.metrics ? [] : (await this.#glance(line, signal)).moves;
    const isSound = best && rangeOf(best).least >= requiredAt(step, this.goal ?? 'win');
    const move = good.find(({ uci }) => uci === authors?.uci) ?? (isSound ? best : good[0]);
    signal.throwIfAborted();
    if (move) this.#give({ uci: move.uci, san: move.san, step: 1 });
  }

  #give(hint: Practice['hinted']): void {
    this.hinted = hint;
    this.#count('hints');
    this.host.changed();
  }

  #count(kind: keyof Practice['score']): void {
    this.score[kind] += 1;
    this.emit('endgame-score', { ...this.score });
  }

  /** Goes on from a mistake, to see it punished, or from a move that could not be judged. */
  playOn(): void {
    this.undecided = false;
    this.mistake = undefined;
    this.analyse();
    this.host.changed();
  }

  /** Takes up an exercise after these moves of both sides, which are not judged. The pupil must be to move. */
  setLine(moves: readonly string[]): Promise<boolean> {
    return this.enqueue(async () => {
      const line = this.line.slice(0, 1);
      for (const move of moves) {
        const next = !line.at(-1)?.end && (await this.follow(line, move));
        if (!next) return false;
        line.push(next);
      }
      if (line.length % 2 === 0) return false;
      if (this.goal) this.#takeUp(line);
      else this.#resumed = line;
      return true;
    });
  }

  back(): void {
    if (!this.ply) return;
    const ply = this.ply - (this.pupilToMove ? 2 : 1);
    this.#takeUp(this.line.slice(0, ply + 1));
  }

  #takeUp(line: Step[]): void {
    this.line = line;
    this.mistake = this.hinted = this.result = this.#resumed = undefined;
    this.undecided = false;
    this.show(line.length - 1);
    this.analyse();
  }
}
