import type { Answer, Category, DistanceMetric, LegalMove, Side } from '../index.js';
import { Game, type Step } from './game.js';
import { lacksTables, type Need } from './supply.js';
import type { TextName } from './texts.js';
import type { EndReason, Goal } from './types.js';

/** Long enough to see one's own move land before the reply. */
const REPLY_PACE_MS = 350;
const REFUTATION_PLIES = 5;

const POINTS = { win: 2, draw: 1, loss: 0 };

/** What an outcome is worth over the board, where a cursed win is a draw. */
function points(outcome: Category): number {
  if (outcome === 'win' || outcome === 'syzygy-win') return POINTS.win;
  return outcome === 'loss' || outcome === 'syzygy-loss' ? POINTS.loss : POINTS.draw;
}

export interface Mistake {
  move: LegalMove;
  outcome: Category;
  refutation: { uci: string; san: string }[];
}

/** The pupil plays the side to move against the tablebase. */
export class Practice extends Game {
  goal: Goal | undefined;
  /** The move just played, if it gave the goal away. Play stops until it is taken back or accepted. */
  mistake: Mistake | undefined;
  /** The first step gives the piece, the second the move. */
  hinted: { uci: string; san: string; step: 1 | 2 } | undefined;
  result: { success: boolean; reason: EndReason } | undefined;
  readonly score = { mistakes: 0, hints: 0 };

  readonly #seed = this.host.settings.seed ?? Math.floor(Math.random() * 1e9);
  /** Events wait here for a mistake's refutation, so that a host hears them in order. */
  #reports: Promise<void> = Promise.resolve();

  get pupil(): Side {
    return this.line[0]?.position.turn ?? 'white';
  }

  get pupilToMove(): boolean {
    return this.ply % 2 === 0;
  }

  get movable(): boolean {
    return !!this.goal && this.pupilToMove && !!this.step?.answer && !this.result;
  }

  protected look(): void {
    const { step } = this;
    if (!step || this.mistake || this.result) return;
    if (step.end && this.goal) this.#finish(step.end);
    else void this.instead((signal) => (this.pupilToMove ? this.#rate(step, signal) : this.#reply(step, signal)));
  }

  #probe(need: Need): Promise<Answer> {
    const { fen, metrics } = need;
    return this.host.supply.ask(need, (tablebase, options) => tablebase.probe(fen, { ...options, metrics }));
  }

  /** Every move is rated before the pupil picks one, so a mistake is known the moment it is made. */
  async #rate(step: Step, signal: AbortSignal): Promise<void> {
    if (step.end) return this.#refuse('finishedPosition');
    const answer = step.answer ?? (await this.#probe({ fen: step.position.fen, metrics: [], signal }));
    if (!this.goal) {
      const worth = points(answer.category);
      const asked = this.host.settings.goal;
      if (asked === 'win' && worth < POINTS.win) return this.#refuse('impossibleWin');
      if (worth < POINTS.draw) return this.#refuse(asked ? 'impossibleDraw' : 'lostPosition');
      this.goal = asked ?? (worth === POINTS.win ? 'win' : 'draw');
    }
    this.learn(step, answer, false);
  }

  #refuse(text: TextName): void {
    this.fail({ code: 'impossible-goal', message: (wording) => wording.about(this.pupil, text) });
  }

  async #reply({ position: { fen } }: Step, signal: AbortSignal): Promise<void> {
    const pause = new Promise((resolve) => setTimeout(resolve, REPLY_PACE_MS));
    const history = this.line.slice(0, -1).map(({ position }) => position.fen);
    const move = await this.host.supply.ask({ fen, metrics: ['dtz'], signal }, (tablebase, options) =>
      tablebase.bestMove(fen, { ...options, metrics: ['dtz'], style: 'testing', history, seed: this.#seed }),
    );
    const next = move && (await this.follow(this.line, move.uci));
    await pause;
    signal.throwIfAborted();
    if (!next) return;
    this.extend(next, 'tablebase');
    this.look();
  }

  protected async moved(next: Step): Promise<void> {
    const { step, goal } = this;
    const { move, end } = next;
    const rated = step?.answer?.moves.find(({ uci }) => uci === move?.uci);
    if (!move || !step?.answer || !rated || !goal) return;
    // After an accepted mistake, the most that can be asked is to keep what is left.
    const owed = Math.min(POINTS[goal], points(step.answer.category));
    // The tables know nothing of repetition, neither by this move nor by the reply to it.
    const repeating = owed === POINTS.win ? await this.#repeatingReply(next) : undefined;
    if (this.step !== step) return;
    const outcome = repeating || end === 'repetition' ? 'draw' : rated.outcome;

    this.hinted = undefined;
    this.extend(next, 'player');
    if (points(outcome) < owed) {
      this.mistake = { move, outcome, refutation: repeating ? [repeating] : [] };
      this.score.mistakes += 1;
      const better = step.answer.moves.filter((other) => other !== rated && points(other.outcome) >= owed);
      this.#report(this.mistake, better, !end && !repeating);
    }
    if (end) this.#finish(end);
    else this.look();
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

  #report(mistake: Mistake, better: { san: string }[], refutable: boolean): void {
    const sans = (moves: { san: string }[]) => moves.map(({ san }) => san);
    this.#reports = this.#reports.then(async () => {
      // The mistake stands even if its refutation cannot be had.
      if (refutable) await this.#refute(mistake).catch(() => {});
      const { move, outcome, refutation } = mistake;
      this.emit('endgame-mistake', { ...move, outcome, refutation: sans(refutation), better: sans(better) });
    });
  }

  /** Against a loss, the winning line. Against a draw only the reply, since no later move is forced. */
  async #refute(mistake: Mistake): Promise<void> {
    const { signal } = new AbortController();
    const plies = points(mistake.outcome) === POINTS.loss ? REFUTATION_PLIES : 1;
    let { fen } = mistake.move;
    while (mistake.refutation.length < plies) {
      const [best] = (await this.#bestKnown(fen, signal)).moves;
      if (!best) return;
      mistake.refutation.push(best);
      this.host.changed();
      fen = best.fen;
    }
  }

  /** With the board's metric if that is cheap to get; else with the most that is. */
  async #bestKnown(fen: string, signal: AbortSignal, last: DistanceMetric[] = []): Promise<Answer> {
    for (const metrics of [
      [...new Set<DistanceMetric>(['dtz', this.host.settings.metric])],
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

  #finish(reason: EndReason): void {
    const { goal } = this;
    if (!goal) return;
    const mated = this.pupilToMove ? POINTS.loss : POINTS.win;
    const success = (reason === 'checkmate' ? mated : POINTS.draw) >= POINTS[goal];
    this.result = { success, reason };
    this.host.changed();
    const detail = { success, reason, goal, moves: Math.ceil(this.ply / 2), ...this.score };
    this.#reports = this.#reports.then(() => this.emit('endgame-end', detail));
  }

  hint(): void {
    const { step, hinted } = this;
    if (!step || !this.movable || hinted?.step === 2) return;
    if (hinted) {
      this.#give({ ...hinted, step: 2 });
      return;
    }
    void this.instead(async (signal) => {
      const { moves } = await this.#bestKnown(step.position.fen, signal, ['dtz']);
      const [best] = moves;
      if (best) this.#give({ uci: best.uci, san: best.san, step: 1 });
    });
  }

  #give(hint: Practice['hinted']): void {
    this.hinted = hint;
    this.score.hints += 1;
    this.host.changed();
  }

  /** Goes on from a mistake, to see it punished. */
  playOn(): void {
    this.mistake = undefined;
    this.look();
    this.host.changed();
  }

  back(): void {
    if (!this.ply) return;
    const ply = this.ply - (this.pupilToMove ? 2 : 1);
    this.line = this.line.slice(0, ply + 1);
    this.mistake = this.hinted = this.result = undefined;
    this.show(ply);
    this.look();
  }
}
