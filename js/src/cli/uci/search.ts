// One `go`: it finds the move, from tables or a proof if it can, and otherwise from another engine.
import type { UciClient } from '../../engine/client.js';
import { writeInfo } from '../../engine/info.js';
import type { Metric, MoveAnswer } from '../../node.js';
import { type Answers, isDecided, type Known } from '../answers/answers.js';
import { Deadline } from '../answers/deadline.js';
import { explain } from '../session.js';
import { type Choice, choose, inPlay, isProvedBest, lineOf } from './choice.js';
import type { Game } from './game.js';
import { type Limits, secondsFor, writeLimits } from './limits.js';
import { type Lookups, Repetitions } from './repetition.js';

const METRICS: readonly Metric[] = ['dtz', 'dtm'];
/** Where another engine may have to search afterwards, a proof gets this share of the time, and this much at most. */
const BEFORE_ENGINE = { share: 0.3, seconds: 3 };
/** The most time for steering round repetitions, and for the lines that are only shown. */
const REPETITION_SECONDS = 1;
const LINE_SECONDS = 1;

export interface SearchSettings {
  answers: Answers;
  fallback: UciClient | undefined;
  multiPv: number;
  overheadMs: number;
  /** When the command arrived, by `performance.now()`. */
  began: number;
  stop: AbortSignal;
  send(line: string): void;
}

export class Search {
  private readonly deadline: Deadline;
  private readonly lookups: Lookups;

  constructor(
    private readonly game: Game,
    private readonly limits: Limits,
    private readonly settings: SearchSettings,
  ) {
    const { answers, overheadMs, stop } = settings;
    this.deadline = new Deadline(secondsFor(limits, game.position.turn, overheadMs) - this.spentMs / 1000, stop);
    this.lookups = {
      describe: answers.tablebase.describe,
      probe: (fen) =>
        answers.fromTables({ fen, metrics: METRICS, deadline: this.deadline.part(0.2, 1), client: undefined }),
    };
  }

  /** The move to play and the replies that are expected. It is empty if there is no legal move. */
  async run(): Promise<string[]> {
    const { position, recent } = this.game;
    const { answers, fallback, multiPv, send } = this.settings;
    if (position.moves.length === 0) {
      send(`info depth 0 score ${position.check ? 'mate 0' : 'cp 0'}`);
      return [];
    }
    const repetitions = await Repetitions.of(recent, this.lookups);
    const needsAll = multiPv > 1 || this.limits.searchmoves.length > 0 || repetitions.isPossible;
    const question = { fen: position.fen, metrics: METRICS, client: 'uci', moves: needsAll ? 'all' : 'best' } as const;
    // An endless search reports what it has after one second, then after two more, and so on.
    for (let seconds = 1; ; seconds *= 2) {
      const isEndless = this.deadline.secondsLeft === Infinity;
      const deadline = fallback
        ? this.deadline.part(BEFORE_ENGINE.share, BEFORE_ENGINE.seconds)
        : this.deadline.part(0.85, isEndless ? seconds : Infinity);
      const known = await answers.answer({ ...question, deadline });
      const canProveMore = deadline.secondsLeft < 0.05 && !isDecided(known.answer);
      const moves = this.allowed(known);
      const choices = await choose(moves, multiPv, repetitions, this.deadline.part(0.5, REPETITION_SECONDS));
      const isProved = isProvedBest(choices[0] as Choice, moves, known);
      const handed = fallback && !isProved ? await this.handOver(fallback, inPlay(moves, known.solution)) : undefined;
      if (handed) return handed;
      const line = await this.report(choices, isProved);
      if (!isEndless || !canProveMore || fallback || this.deadline.secondsLeft === 0) return line;
    }
  }

  private get spentMs(): number {
    return performance.now() - this.settings.began;
  }

  /** A list of moves of which none is legal restricts nothing. */
  private allowed({ answer }: Known): MoveAnswer[] {
    const named = answer.moves.filter(({ uci }) => this.limits.searchmoves.includes(uci));
    return named.length > 0 ? named : answer.moves;
  }

  private async report(choices: Choice[], isProved: boolean): Promise<string[]> {
    const { send } = this.settings;
    if (!isProved) send('info string The result is not proved, so this may not be the best move.');
    const due = this.deadline.part(0.3, LINE_SECONDS);
    const lines: string[][] = [];
    for (const choice of choices) {
      const pv = await lineOf(choice, this.lookups, due);
      const [multipv, { score }] = [lines.push(pv), choice];
      const text = score
        ? writeInfo({ multipv, depth: pv.length, score, pv })
        : `info depth 1 multipv ${multipv} pv ${pv[0]}`;
      send(text.replace(' pv ', ` time ${Math.round(this.spentMs)} pv `));
    }
    return lines[0] ?? [];
  }

  /** `undefined` if that engine fails, or names a move that it was not offered. */
  private async handOver(engine: UciClient, moves: MoveAnswer[]): Promise<string[] | undefined> {
    const { command, position } = this.game;
    const { overheadMs, stop, send } = this.settings;
    const offered = moves.map(({ uci }) => uci);
    const searchmoves = offered.length < position.moves.length ? offered : [];
    const go = writeLimits({ ...this.limits, searchmoves }, position.turn, this.spentMs + overheadMs);
    send(`info string The result is not proved. These scores are estimates by ${engine.name || 'the other engine'}.`);
    try {
      const { bestMove, lines } = await engine.search({ position: command, go, stop, onInfo: (text) => send(text) });
      if (bestMove && offered.includes(bestMove)) return lines[0]?.pv[0] === bestMove ? lines[0].pv : [bestMove];
      send(`info string The other engine chose ${bestMove ?? 'no move'}, which is not among the moves in play.`);
    } catch (error) {
      send(`info string ${explain(error).message}`);
    }
    return undefined;
  }
}
