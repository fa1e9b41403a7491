import type { Answer, DistanceMetric, ProbeOptions, Verdict } from '../index.js';
import { Game, type Step } from './game.js';
import type { Question } from './supply.js';

const LINE_PACE_MS = 800;

/** Any move may be tried, and every one is rated. */
export class Explore extends Game {
  /** Whether the best line is being played. */
  playing = false;

  #looked: Promise<void> = Promise.resolve();
  #bests: Promise<unknown> = Promise.resolve();
  #timer: ReturnType<typeof setTimeout> | undefined;

  get movable(): boolean {
    return !!this.step;
  }

  protected look(): void {
    const { step } = this;
    if (!step) return;
    const { fen } = step.position;
    const { supply, settings } = this.host;
    // Under the 50-move rule the quickest mate may be too slow, and then DTZ has to lead.
    const distances: DistanceMetric[] =
      settings.metric !== 'dtz' && settings.rule50 ? ['dtz', settings.metric] : [settings.metric];
    const probe =
      (metrics: DistanceMetric[], more: ProbeOptions = {}): Question<Answer> =>
      (tablebase, options) =>
        tablebase.probe(fen, { ...options, ...more, metrics, partial: true });

    this.#looked = this.instead(async (signal) => {
      const stored = step.complete ? step.answer : await supply.stored(probe(distances));
      signal.throwIfAborted();
      if (stored) return this.learn(step, stored, true);
      const onVerdict = (verdict: Verdict) => {
        if (!signal.aborted) step.verdict = verdict;
        this.host.changed();
      };
      this.learn(step, await supply.ask({ fen, metrics: [], signal }, probe([], { onVerdict })), false);
      this.learn(step, await supply.ask({ fen, metrics: distances, signal }, probe(distances)), true);
    });
  }

  /** The metric or the rule has changed: the line stays, the answers go. */
  reconsider(): void {
    for (const step of this.line) Object.assign(step, { verdict: undefined, answer: undefined, complete: false });
    this.fault = undefined;
    this.look();
  }

  protected moved(next: Step): void {
    this.extend(next, 'player');
    this.look();
  }

  override play(text: string): Promise<boolean> {
    this.playLine(false);
    return super.play(text);
  }

  goTo(ply: number): void {
    this.playLine(false);
    const nearest = Math.max(0, Math.min(Math.trunc(ply) || 0, this.line.length - 1));
    if (nearest === this.ply) return;
    this.show(nearest);
    this.look();
  }

  back(): void {
    this.goTo(this.ply - 1);
  }

  /** Steps to `fen` if the line holds it; to the nearest, if it does so twice. */
  find(fen: string): boolean {
    const plies = this.line.flatMap(({ position }, ply) => (position.fen === fen ? [ply] : []));
    const [ply] = plies.sort((a, b) => Math.abs(a - this.ply) - Math.abs(b - this.ply));
    if (ply !== undefined && ply !== this.ply) this.goTo(ply);
    return ply !== undefined;
  }

  setLine(moves: readonly string[], ply = moves.length): Promise<boolean> {
    return this.inTurn(async () => {
      const line = this.line.slice(0, 1);
      for (const move of moves) {
        const next = await this.follow(line, move);
        if (!next) return false;
        line.push(next);
      }
      if (!line.length) return false;
      this.line = line;
      this.ply = -1;
      this.goTo(ply);
      return true;
    });
  }

  /** Waits for the distances: without them, moves that keep a win may never reach it. */
  playBest(): Promise<boolean> {
    const played = this.#bests.then(async () => {
      await this.inTurn(async () => {});
      const { step } = this;
      await this.#looked;
      return this.inTurn(async () => {
        const best = step?.complete ? step.answer?.moves[0] : undefined;
        if (!best || best.outcome === 'unknown') return false;
        const next = await this.follow(this.line.slice(0, this.ply + 1), best.uci);
        if (!next || this.step !== step) return false;
        this.extend(next, 'tablebase');
        this.look();
        return true;
      });
    });
    this.#bests = played;
    return played;
  }

  playLine(on: boolean): void {
    if (on === this.playing) return;
    this.playing = on;
    clearTimeout(this.#timer);
    if (on) void this.#advance();
    this.host.changed();
  }

  async #advance(): Promise<void> {
    const drawn = this.step?.answer?.category === 'draw';
    const played = await this.playBest();
    const { step } = this;
    // A win is played out to mate whatever the clock says, but a draw has only the rules to end it.
    if (!played || !step?.position.moves.length || (drawn && step.end)) this.playLine(false);
    clearTimeout(this.#timer);
    if (this.playing) this.#timer = setTimeout(() => this.#advance(), LINE_PACE_MS);
  }

  override close(): void {
    this.playLine(false);
    super.close();
  }
}
