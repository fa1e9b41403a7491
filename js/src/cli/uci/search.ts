// One `go`. The move comes from tables or a proof, or else from another engine, or else it is any legal one.
import { writeInfo } from '../../engine/info.js';
import type { Metric } from '../../node.js';
import { ignore } from '../../util/async.js';
import { isDecided } from '../answers/answers.js';
import { explain } from '../session.js';
import { type Choice, choose, inPlay, isProvedBest, lineOf } from './choice.js';
import type { Clock } from './clock.js';
import type { Game } from './game.js';
import type { OtherEngine } from './other-engine.js';
import { note, send } from './output.js';
import { type Lookups, Repetitions } from './repetition.js';
import type { Tables } from './tables.js';

const METRICS: readonly Metric[] = ['dtz', 'dtm'];
/** Where another engine may have to search afterwards, a proof gets this share of the time, and this much at most. */
const BEFORE_ENGINE = { share: 0.3, seconds: 3 };
/** The most time for steering round repetitions, and for the lines that are only shown. */
const REPETITION_SECONDS = 1;
const LINE_SECONDS = 1;
/** Each try does without one more thing that failed, such as a damaged file. */
const MOST_TRIES = 16;

export interface SearchSettings {
  tables: Tables;
  other: OtherEngine | undefined;
  multiPv: number;
  /** Empty for all moves. */
  searchmoves: string[];
}

/** What the tables and `solve` say of a position. */
interface Finding {
  choices: Choice[];
  isProved: boolean;
  /** The moves that are not proved worse than another. */
  candidates: string[];
  /** Whether it was the time that ended the proof. */
  canProveMore: boolean;
  lookups: Lookups;
}

export class Search {
  /** The moves to choose from. */
  private readonly allowed: string[];
  private other: OtherEngine | undefined;
  private hasEnded = false;

  constructor(
    private readonly game: Game,
    private readonly clock: Clock,
    private readonly settings: SearchSettings,
  ) {
    const named = game.moves.filter((move) => settings.searchmoves.includes(move));
    if (named.length === 0 && settings.searchmoves.length > 0) note('No searchmove is legal, so all moves are tried.');
    this.allowed = named.length > 0 ? named : game.moves;
    this.other = settings.other?.isAbsent ? undefined : settings.other;
  }

  /** The move to play and the replies that are expected. It never fails, and is empty only if no move is legal. */
  async run(): Promise<string[]> {
    if (this.allowed.length === 0) {
      send(`info depth 0 score ${this.game.isCheck ? 'mate 0' : 'cp 0'}`);
      return [];
    }
    const line = await this.bestLine().catch((error) => note(explain(error).message));
    this.hasEnded = true;
    if (line && this.allowed.includes(line[0] ?? '')) return line;
    note('Nothing is left to judge the moves by, so this is any legal move.');
    return this.allowed.slice(0, 1);
  }

  private async bestLine(): Promise<string[] | undefined> {
    const { own } = this.clock;
    const isEndless = own.secondsLeft === Infinity;
    let line: string[] | undefined;
    // An endless search reports what it has after one second, then after two more, and so on.
    for (let seconds = 1; ; seconds *= 2) {
      const finding = await this.findInTime(isEndless ? seconds : Infinity);
      const asked = finding?.isProved ? undefined : this.other;
      const handed = await asked?.search(this.game, finding?.candidates ?? this.allowed, this.clock);
      if (handed || !finding) return handed ?? line;
      this.other = undefined;
      line = await this.report(finding);
      // The time that was kept for an engine that failed goes to the proof.
      if (!(isEndless || asked) || !finding.canProveMore || own.secondsLeft === 0) return line;
    }
  }

  private async findInTime(mostSeconds: number): Promise<Finding | undefined> {
    if (!this.game.isStandard) {
      note('The tables do not cover Chess960 while a side may castle.');
      return undefined;
    }
    const result = await this.clock.wait(this.findWithWhatWorks(mostSeconds), this.clock.own);
    if (!result) note('The tables did not answer in time.');
    return result === 'failed' ? undefined : result;
  }

  private async findWithWhatWorks(mostSeconds: number): Promise<Finding | 'failed'> {
    const failures = new Set<string>();
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      try {
        return await this.find(mostSeconds);
      } catch (error) {
        // A search that was given up may fail later, when its tables are closed.
        if (this.hasEnded) break;
        const { message } = explain(error);
        const isRepeated = failures.has(message);
        failures.add(message);
        if (!isRepeated) note(message);
        if (!this.settings.tables.recoverFrom(error, isRepeated)) break;
      }
    }
    return 'failed';
  }

  private async find(mostSeconds: number): Promise<Finding> {
    const { fen, recent, moves: legal } = this.game;
    const { tables, multiPv } = this.settings;
    const { own } = this.clock;
    const answers = await tables.open();
    const lookups: Lookups = {
      describe: answers.tablebase.describe,
      probe: (fen) => answers.fromTables({ fen, metrics: METRICS, deadline: own.part(0.2, 1), client: undefined }),
    };
    const repetitions = await Repetitions.of(recent, lookups);
    const needsAll = multiPv > 1 || this.allowed.length < legal.length || repetitions.isPossible;
    const deadline = this.other ? own.part(BEFORE_ENGINE.share, BEFORE_ENGINE.seconds) : own.part(0.85, mostSeconds);
    const question = { fen, metrics: METRICS, deadline, client: 'uci', moves: needsAll ? 'all' : 'best' } as const;
    const known = await answers.answer(question);
    const canProveMore = deadline.secondsLeft < 0.05 && !isDecided(known.answer);
    const moves = known.answer.moves.filter(({ uci }) => this.allowed.includes(uci));
    const choices = await choose(moves, multiPv, repetitions, own.part(0.5, REPETITION_SECONDS));
    const isProved = choices[0] !== undefined && isProvedBest(choices[0], moves, known);
    return {
      choices,
      isProved,
      candidates: inPlay(moves, known.solution).map(({ uci }) => uci),
      canProveMore,
      lookups,
    };
  }

  private async report({ choices, isProved, lookups }: Finding): Promise<string[] | undefined> {
    if (!isProved) note('The result is not proved, so this may not be the best move.');
    const due = this.clock.own.part(0.3, LINE_SECONDS);
    // A table that fails further down the line only shortens it. The move that needs that table deals with it.
    const probe: Lookups['probe'] = (fen) => lookups.probe(fen).catch(ignore);
    const lines: string[][] = [];
    for (const choice of choices) {
      const pv = await lineOf(choice, probe, due);
      const [multipv, { score }] = [lines.push(pv), choice];
      const text = score
        ? writeInfo({ multipv, depth: pv.length, score, pv })
        : `info depth 1 multipv ${multipv} pv ${pv[0]}`;
      send(text.replace(' pv ', ` time ${Math.round(this.clock.spentMs)} pv `));
    }
    return lines[0];
  }
}
