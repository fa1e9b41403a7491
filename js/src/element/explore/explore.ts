import { hasBestMove } from '../../api/solve/bounds.js';
import type { Assumptions, DistanceMetric, Solution, SolveOptions } from '../../index.js';
import { mayProve } from '../shared.js';
import { isAssuming, moveAssumptions } from '../solving/assumptions.js';
import { POINTS, rangeOf, reversed } from '../solving/points.js';
import { fullAnswer, type Step, squaresOf } from '../step.js';
import { opposite } from '../texts/wording.js';
import { TreeGame } from './tree-game.js';

const LINE_PACE_MS = 800;
const NOTHING_KNOWN = { answer: undefined, solution: undefined, complete: false, isZugzwang: false };

/** Whether a solution has the exact result of every move. */
const isComplete = ({ exact, moves }: Solution): boolean =>
  exact && moves.every(({ outcome }) => outcome !== 'unknown');

/** The first move, if it is known that there is no better one. */
export const bestMoveOf = (step: Step): string | undefined =>
  (step.solution && hasBestMove(step.solution) ? step.solution : fullAnswer(step))?.moves[0]?.uci;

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

  /** Calls `ready` once a proof has found the best move. It then goes on to the other moves. */
  async #analyse(step: Step, signal: AbortSignal, ready: () => void): Promise<void> {
    const metrics = this.#distances;
    const wantsMate = metrics.includes('dtm') && mayProve();
    if (step.complete && fullAnswer(step)) this.tellAnswer(step, true);
    let looking: Promise<void> | undefined;
    // If it fails, the board only goes without the remark.
    const lookOnce = () => (looking ??= this.#lookForZugzwang(step, signal).catch(() => {}));
    await this.solve(step, {
      moves: 'all',
      metrics,
      finish: 'quick',
      wantsMate,
      wantsDistances: metrics.length > 0 && !wantsMate,
      signal,
      isEnough: isComplete,
      onAnswer: (_answer, complete) => this.tellAnswer(step, complete),
      onBounds: ({ exact }) => {
        if (!fullAnswer(step) && bestMoveOf(step)) ready();
        if (exact) lookOnce();
      },
    });
    lookOnce();
  }

  /** Zugzwang is common enough to look for only in pawn endings and with few men. */
  async #lookForZugzwang(step: Step, signal: AbortSignal): Promise<void> {
    const { fen, turn, check, men } = step.position;
    const { most } = rangeOf(step.solution);
    const isLikely = men <= 4 || !/^\S*[qrbn]/i.test(fen);
    if (!isLikely || check || step.end || !step.solution?.exact || step.solution.assumed || most === POINTS.win) return;
    const passed = fen.replace(/ [wb] (\S+) \S+/, ` ${opposite(turn)[0]} $1 -`);
    const options: SolveOptions = { signal, finish: 'verdict', without: mayProve() ? ['mirror'] : ['mirror', 'proof'] };
    step.isZugzwang = reversed(rangeOf(await this.solver.glance(passed, undefined, options))).least > most;
    this.host.changed();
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
        Object.assign(current, { assume }, NOTHING_KNOWN);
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
    for (const step of this.line) Object.assign(step, NOTHING_KNOWN);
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
      await this.#analysed;
      const best = step && bestMoveOf(step);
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

  playLine(on: boolean): void {
    if (on === this.playing) return;
    this.playing = on;
    clearTimeout(this.#timer);
    if (on) void this.#playNext();
    this.host.changed();
  }

  async #playNext(): Promise<void> {
    const drawn = this.step?.solution?.category === 'draw';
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
