import type { Answer, Assumptions, DistanceMetric, ProbeOptions, Solution, Verdict } from '../index.js';
import { isAssuming, moveAssumptions } from './assumptions.js';
import type { Question } from './cost-gate.js';
import { fullAnswer, type Step, squaresOf } from './step.js';
import { TreeGame } from './tree-game.js';

const LINE_PACE_MS = 800;

const probe =
  (fen: string, metrics: DistanceMetric[], more: ProbeOptions = {}): Question<Answer> =>
  (tablebase, options) =>
    tablebase.probe(fen, { ...options, ...more, metrics, partial: true });

/** Whether a solution has the exact result of every move. */
const isComplete = (solution: Solution | undefined): boolean =>
  !!solution?.exact && solution.moves.every(({ outcome }) => outcome !== 'unknown');

/** The first move of a solution, if it is proved that there is no better one. */
export function provedBest({ solution }: Step): string | undefined {
  const best = solution?.moves[0];
  return solution?.exact && best?.least === solution.least ? best.uci : undefined;
}

/** The `explore` mode: the visitor moves for both sides, and sees the result of every legal move. */
export class Explore extends TreeGame {
  /** Whether the best line is being played. */
  playing = false;

  /** Resolves when the best move of the position shown is known, or it is clear that it will not be for now. */
  #analysed: Promise<void> = Promise.resolve();
  #bestMoves: Promise<unknown> = Promise.resolve();
  #timer: ReturnType<typeof setTimeout> | undefined;

  get movable(): boolean {
    return !!this.step;
  }

  /** The distances to show. Under the 50-move rule the quickest mate may be too slow, and then DTZ has to lead. */
  get #distances(): DistanceMetric[] {
    const { metric, rule50, showDtz } = this.host.settings;
    if (metric === 'wdl') return [];
    return metric !== 'dtz' && (rule50 || (showDtz && metric === 'dtm')) ? ['dtz', metric] : [metric];
  }

  protected analyse(): void {
    const { step } = this;
    if (!step) return;
    this.#analysed = new Promise((ready) => {
      void this.replaceJob((signal) => this.#analyse(step, signal, ready)).then(ready);
    });
  }

  /** Asks the stored tables, then cheap ones, then the solver. Costly tables come last, and wait for a click. */
  async #analyse(step: Step, signal: AbortSignal, ready: () => void): Promise<void> {
    const { fen, uncovered } = step.position;
    const { gate, settings } = this.host;
    const distances = this.#distances;
    const onVerdict = (verdict: Verdict) => {
      if (!signal.aborted) step.verdict = verdict;
      this.host.changed();
    };
    const need = { fen, metrics: [], later: distances, signal };
    const askResults = probe(fen, [], { onVerdict });

    const stored = step.complete ? step.answer : await gate.stored(probe(fen, distances));
    signal.throwIfAborted();
    const results = stored ?? (uncovered ? undefined : await gate.ifCheap(need, askResults));
    if (results && (stored || !step.hasDtz)) this.setAnswer(step, results, !!stored || !distances.length);

    const solverJob = new AbortController();
    signal.addEventListener('abort', () => solverJob.abort());
    const solving = fullAnswer(step) ? undefined : this.#solve(step, solverJob.signal, ready);
    // If tables can add distances, their offer stands beside the solver's work. Otherwise the solver goes first.
    if (step.complete || uncovered || !distances.length || settings.acceptCost) {
      await solving;
      signal.throwIfAborted();
      if (step.complete || (isComplete(step.solution) && !settings.acceptCost)) return;
    }
    if (!results) this.setAnswer(step, await gate.run(need, askResults), !distances.length);
    if (fullAnswer(step)) solverJob.abort();
    if (step.complete) return;

    const needForAll = { fen, metrics: distances, signal };
    // DTZ comes with the results, and many mirrors have no DTM. So it is shown without waiting for a costly distance.
    if (distances.length > 1 && !step.hasDtz && !(await gate.isCheap(needForAll))) {
      const withDtz = await gate.ifCheap({ fen, metrics: ['dtz'], signal }, probe(fen, ['dtz']));
      step.hasDtz = !!withDtz;
      if (withDtz) this.setAnswer(step, withDtz, false);
    }
    if (step.hasDtz) ready();
    this.setAnswer(step, await gate.run(needForAll, probe(fen, distances)), true);
  }

  /** Calls `ready` once the best move is proved. The solver then goes on to the other moves. */
  async #solve(step: Step, signal: AbortSignal, ready: () => void): Promise<void> {
    const isEnough = (solution: Solution) => {
      if (provedBest(step)) ready();
      return isComplete(solution);
    };
    try {
      await this.solve(step, { moves: 'all', signal, isEnough });
    } catch (error) {
      if (!signal.aborted) this.failWith(error);
    }
  }

  /** Sets the assumptions for `fen`, or for the start if the line does not hold it, and carries them along the line. */
  assume(assumptions: Assumptions | undefined, fen: string): void {
    const { line, step } = this;
    const anchor =
      step?.position.fen === fen
        ? this.ply
        : Math.max(
            0,
            line.findIndex(({ position }) => position.fen === fen),
          );
    const text = (given: Assumptions | undefined) => isAssuming(given) && JSON.stringify(given);
    if (!step || text(line[anchor]?.assume) === text(assumptions)) return;
    for (const direction of [1, -1]) {
      let assume = assumptions;
      for (let ply = anchor; line[ply]; ply += direction) {
        const [current, next] = [line[ply] as Step, line[ply + direction]];
        Object.assign(current, { assume, solution: undefined });
        const move = direction > 0 ? next?.move : current.move;
        if (!assume || !next || !move) continue;
        const [from, to] = squaresOf(move.uci);
        const squares = direction > 0 ? ([from, to] as const) : ([to, from] as const);
        assume = moveAssumptions(assume, current.position.fen, next.position.fen, ...squares);
      }
    }
    this.resume();
  }

  /** Forgets every answer and keeps the moves. It is called when the metric or the 50-move rule changes. */
  clearAnswers(): void {
    for (const step of this.line)
      Object.assign(step, {
        verdict: undefined,
        answer: undefined,
        solution: undefined,
        complete: false,
        hasDtz: false,
      });
    this.error = undefined;
    this.analyse();
  }

  override play(text: string): Promise<boolean> {
    this.playLine(false);
    return super.play(text);
  }

  override goTo(ply: number): void {
    this.playLine(false);
    super.goTo(ply);
  }

  /** Plays the best move. It waits for distances or a proof, as moves that merely keep a win can go round in circles. */
  playBest(): Promise<boolean> {
    const played = this.#bestMoves.then(async () => {
      await this.enqueue(async () => {});
      const { step } = this;
      const best = step && (await this.#bestMove(step));
      return this.enqueue(async () => {
        const next = best && (await this.follow(this.line.slice(0, this.ply + 1), best));
        if (!next || this.step !== step) return false;
        await this.advanceTo(next, 'tablebase');
        return true;
      });
    });
    this.#bestMoves = played;
    return played;
  }

  async #bestMove(step: Step): Promise<string | undefined> {
    await this.#analysed;
    const proved = provedBest(step);
    if (proved && !((step.complete || step.hasDtz) && fullAnswer(step))) return proved;
    let answer = step.complete || step.hasDtz ? step.answer : undefined;
    if (answer && !this.#distances.length && this.step === step) {
      // The board shows no distances, but the move still has to make progress.
      const { fen } = step.position;
      answer = undefined;
      await this.replaceJob(async (signal) => {
        answer = await this.host.gate.run({ fen, metrics: ['dtz'], signal }, probe(fen, ['dtz']));
      });
    }
    const best = answer?.moves[0];
    return best?.outcome === 'unknown' ? undefined : best?.uci;
  }

  playLine(on: boolean): void {
    if (on === this.playing) return;
    this.playing = on;
    clearTimeout(this.#timer);
    if (on) void this.#playNext();
    this.host.changed();
  }

  async #playNext(): Promise<void> {
    const drawn = (this.step?.answer ?? this.step?.solution)?.category === 'draw';
    const played = await this.playBest();
    const { step } = this;
    // A win is played out to mate whatever the clock says, but a draw has only the rules to end it.
    if (!played || !step?.position.moves.length || (drawn && step.end)) this.playLine(false);
    clearTimeout(this.#timer);
    if (this.playing) this.#timer = setTimeout(() => this.#playNext(), LINE_PACE_MS);
  }

  override close(): void {
    this.playLine(false);
    super.close();
  }
}
