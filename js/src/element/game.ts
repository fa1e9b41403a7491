import { type Answer, type Description, type LegalMove, TablebaseError, type Verdict } from '../index.js';
import type { Settings } from './settings.js';
import { sharedTablebase } from './shared.js';
import type { Supply } from './supply.js';
import type { BoardEvents, EndReason } from './types.js';
import type { Wording } from './wording.js';

/** One position of the line, with what is known of it so far. */
export interface Step {
  position: Description;
  /** Why a game would end here, given the steps before. */
  end: EndReason | undefined;
  /** The move that led here. */
  move?: LegalMove;
  /** The result alone, which may be known before the moves are. */
  verdict?: Verdict | undefined;
  answer?: Answer | undefined;
  /** Whether `answer` has its distances. */
  complete?: boolean;
}

/** Why the board cannot go on. It is put into words late, since the texts can change. */
export interface Fault {
  code: string;
  message(wording: Wording): string;
  retry?: (() => void) | undefined;
}

export interface GameHost {
  readonly settings: Settings;
  readonly wording: Wording;
  readonly supply: Supply;
  changed(): void;
  emit<Name extends keyof BoardEvents>(name: Name, detail: BoardEvents[Name]): void;
}

/** Errors that trying again cannot mend. */
const LASTING = ['invalid-fen', 'illegal-position', 'too-many-men'];

/** A line of moves from one starting position: what `explore` and `practice` have in common. */
export abstract class Game {
  /** The starting position as the author wrote it. */
  readonly fen: string;
  line: Step[] = [];
  ply = 0;
  fault: Fault | undefined;

  protected readonly host: GameHost;
  #closed = false;
  #task = new AbortController();
  #turns: Promise<unknown> = Promise.resolve();

  constructor(host: GameHost) {
    this.host = host;
    this.fen = host.settings.fen;
  }

  get step(): Step | undefined {
    return this.line[this.ply];
  }

  /** Whether the person may move now. */
  abstract get movable(): boolean;
  /** Finds out what the position shown calls for. */
  protected abstract look(): void;
  /** The person has made a legal move, which leads to `next`. */
  protected abstract moved(next: Step): Promise<void> | void;
  abstract back(): void;

  start(): void {
    const { fen } = this;
    void this.inTurn(async () => {
      if (!fen) return this.fail({ code: 'invalid-fen', message: (wording) => wording.say('noFen') });
      const first = await this.#stepTo(fen, []);
      if (this.#closed) return;
      this.line = [first];
      this.show(0);
      this.look();
    });
  }

  /** Picks up again after `pause` or a fault. */
  resume(): void {
    this.fault = undefined;
    if (this.step) this.look();
    else this.start();
    this.host.changed();
  }

  pause(): void {
    this.#task.abort();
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
    if (!move) return undefined;
    return { ...(await this.#stepTo(move.fen, line)), move };
  }

  async #stepTo(fen: string, before: Step[]): Promise<Step> {
    const position = await (await sharedTablebase()).describe(fen);
    const over = position.over === 'fifty-moves' && !this.host.settings.rule50 ? null : position.over;
    const repeats = before.filter((step) => step.position.key === position.key).length;
    return { position, end: over ?? (repeats >= 2 ? 'repetition' : undefined) };
  }

  play(text: string): Promise<boolean> {
    return this.inTurn(async () => {
      const from = this.step;
      const next = this.movable && (await this.follow(this.line.slice(0, this.ply + 1), text));
      if (!next || this.#closed || this.step !== from) return false;
      await this.moved(next);
      return this.step?.move?.uci === next.move?.uci;
    });
  }

  /** Moves are read one after another, so that calls made in a row each find the position they expect. */
  protected inTurn(job: () => Promise<unknown>): Promise<boolean> {
    const turn = this.#turns.then(async () => {
      try {
        return !this.#closed && (await job()) === true;
      } catch (error) {
        this.#caught(error);
        return false;
      }
    });
    this.#turns = turn;
    return turn;
  }

  /** Runs a job that may wait for tables, in place of the one before. */
  protected async instead(job: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.#task.abort();
    if (this.#closed) return;
    this.#task = new AbortController();
    const { signal } = this.#task;
    try {
      await job(signal);
    } catch (error) {
      if (!signal.aborted) this.#caught(error);
    }
  }

  protected extend(next: Step, by: 'player' | 'tablebase'): void {
    const known = this.line[this.ply + 1]?.move?.uci === next.move?.uci;
    if (!known) this.line = [...this.line.slice(0, this.ply + 1), next];
    this.show(this.ply + 1);
    if (next.move) this.emit('endgame-move', { ...next.move, by });
  }

  protected show(ply: number): void {
    this.pause();
    this.ply = ply;
    this.fault = undefined;
    this.host.changed();
    if (this.step) this.emit('endgame-position', { fen: this.step.position.fen, ply });
  }

  protected learn(step: Step, answer: Answer, complete: boolean): void {
    Object.assign(step, { answer, complete });
    this.host.changed();
    this.emit('endgame-answer', { fen: step.position.fen, answer, complete });
  }

  protected emit<Name extends keyof BoardEvents>(name: Name, detail: BoardEvents[Name]): void {
    if (!this.#closed) this.host.emit(name, detail);
  }

  protected fail(fault: Fault): void {
    this.fault = fault;
    this.host.changed();
    this.emit('endgame-error', { code: fault.code, message: fault.message(this.host.wording) });
  }

  #caught(error: unknown): void {
    const code = error instanceof TablebaseError ? error.code : 'unsupported';
    const text = error instanceof Error ? error.message : String(error);
    const retry = LASTING.includes(code) ? undefined : () => this.resume();
    this.fail({ code, message: (wording) => wording.error(code, text), retry });
  }
}
