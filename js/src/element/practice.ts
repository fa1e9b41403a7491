import type { Answer, Category, DistanceMetric, LegalMove, MoveAnswer, Side } from '../index.js';
import { isAssuming } from './assumptions.js';
import { lacksTables, type Need, type Question } from './cost-gate.js';
import { Game } from './game.js';
import { goodMoves, hasMove, judge, requiredAt, worthOf } from './judgement.js';
import { POINTS, points, type Range, rangeOf, reversed } from './results.js';
import { attributes } from './settings.js';
import { fullAnswer, type Step } from './step.js';
import type { Task } from './tasks.js';
import type { TextName } from './texts/english.js';
import type { EndReason, Goal } from './types.js';
import type { Wording } from './wording.js';

/** Long enough to see one's own move land before the reply. */
const REPLY_PACE_MS = 350;
const REFUTATION_PLIES = 5;

export interface Mistake {
  move: LegalMove;
  /** What the move leaves the pupil with. It is `win` if the move is only too slow for a mate in so many moves. */
  outcome: Category;
  refutation: { uci: string; san: string }[];
}

/** The `practice` mode: the pupil plays the side to move, against the lesson's moves and then against the tablebase. */
export class Practice extends Game {
  /** It is set once the goal is proved to be possible. */
  goal: Goal | undefined;
  task: Task | undefined;
  /** The move just played, if it gave the goal away. Play stops until it is taken back or accepted. */
  mistake: Mistake | undefined;
  /** Set while the pupil's last move is proved neither to keep the goal nor to give it away. */
  undecided = false;
  /** The first step gives the piece, the second the move. */
  hinted: { uci: string; san: string; step: 1 | 2 } | undefined;
  /** The step at which a hint was asked for, if every move that wins there allows a repetition. */
  unhintable: Step | undefined;
  result: { success: boolean; reason: EndReason | 'task' } | undefined;
  readonly score = { mistakes: 0, hints: 0 };

  readonly #seed = this.host.settings.seed ?? Math.floor(Math.random() * 1e9);
  /** The steps that are known well enough for the pupil to move. */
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
    return !!this.goal && this.pupilToMove && !!this.step && this.#rated.has(this.step) && !this.result;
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
    return [first];
  }

  protected analyse(): void {
    const { step, line, task } = this;
    if (!step || this.mistake || this.result) return;
    const isKept = line[this.ply - Number(this.pupilToMove)]?.kept;
    if (this.undecided) void this.replaceJob((signal) => this.#decide(step, signal));
    else if (isKept && task?.isMet(line) && !step.end) this.#finish('task', true);
    else if (step.end && this.goal) this.#endGame(step.end);
    else if (task?.isFailed?.(line)) this.#finish('task', false);
    else void this.replaceJob((signal) => (this.pupilToMove ? this.#rate(step, signal) : this.#reply(step, signal)));
  }

  #probe(need: Need): Promise<Answer> {
    const { fen, metrics } = need;
    return this.host.gate.run(need, (tablebase, options) => tablebase.probe(fen, { ...options, metrics }));
  }

  /** Finds out what a step is worth, from tables if they are stored or cheap, and otherwise from the solver. */
  async #study(step: Step, signal: AbortSignal, isEnough: (worth: Range) => boolean): Promise<void> {
    const { fen, uncovered } = step.position;
    if (!uncovered && !isAssuming(step.assume)) {
      step.answer ??= await this.host.gate.ifCheap({ fen, metrics: [], signal }, (tablebase, options) =>
        tablebase.probe(fen, { ...options, metrics: [] }),
      );
    }
    if (fullAnswer(step)) return;
    await this.solve(step, {
      moves: 'best',
      signal,
      isEnough: (solution) => hasMove(solution) && isEnough(rangeOf(solution)),
    });
  }

  /** Gets the tables of a step, after a click if they are costly. It is the way on where the solver is not enough. */
  async #getTables(step: Step, signal: AbortSignal): Promise<void> {
    const { fen } = step.position;
    step.answer ??= await this.#probe({ fen, metrics: this.task?.metrics ?? [], later: ['dtz'], signal });
    // The tables assume nothing, and their answer stands from here on.
    step.assume = undefined;
  }

  /** Whether tables may be asked for. With too many men that fails, which is right only if solving is hopeless. */
  #mayGetTables({ position, solution }: Step): boolean {
    return !position.uncovered || !this.solver || solution?.stopped === 'too-complex';
  }

  /** Finds out what the position is worth before the pupil moves. At the start, that also settles the goal. */
  async #rate(step: Step, signal: AbortSignal): Promise<void> {
    if (step.end) return this.#refuse('finishedPosition');
    const wanted = POINTS[this.goal ?? this.#askedGoal ?? 'win'];
    const isEnough = ({ least, most }: Range) =>
      least >= wanted || least === most || (!!this.#askedGoal && !this.goal && most < wanted);
    if (!this.task?.metrics) await this.#study(step, signal, isEnough);
    // Once the exercise is under way, it goes on with whatever the solver has proved.
    if (!isEnough(worthOf(step)) && !(this.goal && step.solution)) {
      if (!this.#mayGetTables(step) && !this.task?.metrics) return;
      await this.#getTables(step, signal);
    }
    if (!this.goal && !(await this.#setGoal(step, worthOf(step).least, signal))) return;
    if (this.#resumed) return this.#takeUp(this.#resumed);
    this.#rated.add(step);
    this.host.changed();
    if (this.host.settings.acceptCost && !step.position.uncovered && !isAssuming(step.assume))
      await this.#getTables(step, signal);
    if (step.answer) this.setAnswer(step, step.answer, false);
  }

  get #askedGoal(): Goal | undefined {
    return this.task?.goal ?? this.host.settings.goal ?? this.chapter?.goal;
  }

  /** Takes the goal from the author or from the position. If it cannot be met, it tells the author and gives `false`. */
  async #setGoal(step: Step, worth: number, signal: AbortSignal): Promise<boolean> {
    const { task, pupil } = this;
    const text = this.#taskText;
    const asked = this.#askedGoal;
    const goal = asked ?? (worth === POINTS.win ? 'win' : 'draw');
    if (text && !task) {
      const values = { name: 'task', value: text, expected: attributes.task.expected };
      this.fail({ code: 'invalid-attribute', message: (wording) => wording.say('invalidAttribute', values) });
    } else if (worth < POINTS[goal]) {
      this.#refuse(goal === 'win' ? 'impossibleWin' : asked ? 'impossibleDraw' : 'lostPosition');
    } else {
      const obstacle = await task?.obstacle?.({ step, goal, rate: (fen) => this.rate(fen, signal) });
      if (!obstacle) this.goal = goal;
      else {
        const message = (wording: Wording) =>
          wording.say('impossibleTask', { task: text ?? '', reason: wording.about(pupil, ...obstacle) });
        this.fail({ code: 'impossible-goal', message });
      }
    }
    return !!this.goal;
  }

  #refuse(text: TextName): void {
    this.fail({
      code: 'impossible-goal',
      message: (wording) => wording.assuming(this.isAssumed, wording.about(this.pupil, text)),
    });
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

  /** Against a mate in so many moves the opponent delays the mate. Otherwise it sets the pupil the hardest problems. */
  async #defence(step: Step, signal: AbortSignal): Promise<string | undefined> {
    const { fen, uncovered } = step.position;
    const { gate } = this.host;
    const history = this.line.slice(0, -1).map(({ position }) => position.fen);
    const metrics = this.task?.metrics ?? ['dtz'];
    const style = this.task?.metrics ? 'perfect' : 'testing';
    const need = { fen, metrics, signal };
    const bestMove: Question<MoveAnswer | null> = (tablebase, options) =>
      tablebase.bestMove(fen, { ...options, metrics, style, history, seed: this.#seed });

    if (!this.task?.metrics) {
      const cheap = uncovered || isAssuming(step.assume) ? undefined : await gate.ifCheap(need, bestMove);
      if (cheap) return cheap.uci;
      await this.solve(step, { moves: 'best', signal, isEnough: (solution) => solution.exact && hasMove(solution) });
      if (step.solution) return this.solver?.chooseDefence(step.solution, this.line, this.#seed);
      // The visitor has stopped the solver before it knew anything, and may let it go on.
      if (!this.#mayGetTables(step)) return undefined;
    }
    return (await gate.run(need, bestMove))?.uci;
  }

  protected async moved(next: Step): Promise<void> {
    const { step, goal } = this;
    if (!step || !goal) return;
    // Neither the tables nor the solver know of repetition, whether by this move or by the reply to it.
    const repeating = requiredAt(step, goal) === POINTS.win ? await this.#repeatingReply(next) : undefined;
    if (this.step !== step) return;
    this.hinted = undefined;
    this.extend(next, 'player');
    this.#judge(repeating);
    if (next.end) this.#endGame(next.end);
    else this.analyse();
  }

  /** Judges the pupil's last move. `repeating` is the reply that draws by repetition, if there is one. */
  #judge(repeating?: LegalMove): void {
    const { step, goal } = this;
    if (!step?.move || !goal) return;
    const { keepsGoal, isUndecided, mistake } = judge(
      this.line,
      goal,
      this.task,
      !!repeating || step.end === 'repetition',
    );
    step.kept = keepsGoal;
    this.undecided = isUndecided;
    this.host.changed();
    if (!mistake) return;
    this.mistake = { move: step.move, outcome: mistake.outcome, refutation: repeating ? [repeating] : [] };
    this.#count('mistakes');
    this.#report(this.mistake, mistake.better, !step.end && !repeating);
  }

  /** Studies the position after an undecided move. If that is not enough, the pupil may wait, take back or play on. */
  async #decide(step: Step, signal: AbortSignal): Promise<void> {
    const required = requiredAt(this.line.at(-2) as Step, this.goal ?? 'win');
    const isDecided = (worth: Range) => reversed(worth).least >= required || reversed(worth).most < required;
    await this.#study(step, signal, isDecided);
    if (!isDecided(worthOf(step))) {
      if (step.position.uncovered) return;
      await this.#getTables(step, signal);
    }
    signal.throwIfAborted();
    this.#judge();
    this.analyse();
  }

  /** The reply to `next` that draws by repetition, if there is one. */
  async #repeatingReply(next: Step): Promise<LegalMove | undefined> {
    const menOf = ({ fen }: { fen: string }) => fen.split(' ')[0];
    const seen = new Set(this.line.map(({ position }) => menOf(position)));
    for (const { uci } of next.position.moves.filter((reply) => seen.has(menOf(reply)))) {
      const after = await this.follow([...this.line, next], uci);
      if (after?.end === 'repetition') return after.move;
    }
    return undefined;
  }

  #report(mistake: Mistake, better: LegalMove[], refutable: boolean): void {
    const sans = (moves: { san: string }[]) => moves.map(({ san }) => san);
    const { line } = this;
    this.#reports = this.#reports.then(async () => {
      // The mistake stands even if its refutation cannot be had.
      if (refutable) await this.#refute(mistake, line).catch(() => {});
      const safe = await this.#withoutRepetition(better, line.slice(0, -1)).catch(() => []);
      const { move, outcome, refutation } = mistake;
      this.emit('endgame-mistake', { ...move, outcome, refutation: sans(refutation), better: sans(safe) });
    });
  }

  /** Finds the winning line after a move that loses. After one that draws it finds one reply, as no more is forced. */
  async #refute(mistake: Mistake, played: Step[]): Promise<void> {
    const { signal } = new AbortController();
    const plies = points(mistake.outcome) === POINTS.loss ? REFUTATION_PLIES : 1;
    const hasTables = !!fullAnswer(played.at(-2) as Step);
    for (const line = [...played]; mistake.refutation.length < plies; ) {
      const step = line.at(-1) as Step;
      const known = hasTables
        ? await this.#bestKnown(step.position.fen, signal)
        : await this.solver?.glance(step, signal);
      // A move that the solver has not proved to save at least the draw refutes nothing.
      if (!known || ('exact' in known && !known.exact && rangeOf(known).least === POINTS.loss)) return;
      const next = known.moves[0] && (await this.follow(line, known.moves[0].uci));
      if (!next?.move) return;
      mistake.refutation.push(next.move);
      this.host.changed();
      line.push(next);
    }
  }

  /** Probes with the board's metric if that is cheap, or else with DTZ if that is, or else with the metrics of `last`. */
  async #bestKnown(fen: string, signal: AbortSignal, last: DistanceMetric[] = []): Promise<Answer> {
    const { metric } = this.host.settings;
    for (const metrics of [
      metric === 'wdl' || metric === 'dtz' ? ['dtz'] : ['dtz', metric],
      ['dtz'],
    ] as DistanceMetric[][]) {
      try {
        return await this.#probe({ fen, metrics, signal, optional: true });
      } catch (error) {
        if (!lacksTables(error)) throw error;
      }
    }
    return this.#probe({ fen, metrics: last, signal, optional: !last.length });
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
    if (!step || !this.movable || hinted?.step === 2 || this.#hintSearch?.aborted === false) return;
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
    const authors = good.filter(({ uci }) => uci === step.node?.children[0]?.move?.uci);
    let [move] = await this.#withoutRepetition(authors, line);
    if (!move) {
      // Only results are known from the tables so far, and a hint needs distances to make progress.
      const needsDistances = !this.task?.metrics && fullAnswer(step);
      const ordered = needsDistances ? (await this.#bestKnown(step.position.fen, signal, ['dtz'])).moves : good;
      const isGood = ({ uci }: LegalMove) => good.some((other) => other.uci === uci);
      [move] = await this.#withoutRepetition(ordered.filter(isGood), line);
    }
    signal.throwIfAborted();
    if (move) this.#give({ uci: move.uci, san: move.san, step: 1 });
    else if (good.length) this.unhintable = step;
    this.host.changed();
  }

  /** Leaves out those moves at the end of the line that would let a won game be drawn by repetition. */
  async #withoutRepetition(moves: LegalMove[], line: Step[]): Promise<LegalMove[]> {
    const step = line.at(-1) as Step;
    const recent = line.slice(-1 - step.position.halfmoves).map(({ position }) => position);
    const repeated = recent.filter(({ key }, ply) => recent.findIndex((other) => other.key === key) < ply);
    if (!repeated.length || !moves.length || requiredAt(step, this.goal ?? 'win') < POINTS.win) return moves;

    const { signal } = new AbortController();
    const { withoutRepetition, ratedByTables, ratedBySolver } = await import('./repetition.js');
    const rate = async (fen: string) => {
      const metrics: DistanceMetric[] = ['dtz'];
      const question: Question<Answer> = (tablebase, options) => tablebase.probe(fen, { ...options, metrics });
      const answer = fullAnswer(step) && (await this.host.gate.ifCheap({ fen, metrics, signal }, question));
      if (answer) return ratedByTables(answer);
      return ratedBySolver(await (await this.loadSolver())?.glance({ position: { fen } }, signal), fen);
    };
    const fens = repeated.map(({ fen }) => fen);
    return withoutRepetition(moves, fens, rate);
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
