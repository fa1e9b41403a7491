// One `go`. The move comes from `solve`, or else from another engine, or else it is the one that the search of `solve` likes best.
import { isPlayable, movesInPlay } from '../../api/solve/bounds.js';
import { type EngineLine, writeInfo } from '../../engine/info.js';
import type { Metric, Solution, SolvedMove } from '../../node.js';
import { ignore } from '../../util/async.js';
import { ONLY_STORED } from '../answers/answers.js';
import type { Deadline } from '../answers/deadline.js';
import { explain } from '../session.js';
import type { Clock } from './clock.js';
import type { UciGame } from './game.js';
import type { OtherEngine } from './other-engine.js';
import { note, send } from './output.js';
import { estimateOf, scoreOf, wdlOf } from './score.js';
import type { Tables } from './tables.js';

const METRICS: readonly Metric[] = ['dtz', 'dtm'];
/** Where another engine may have to search afterwards, a proof gets this share of the time, and this much at most. */
const BEFORE_ENGINE = { share: 0.3, seconds: 3 };
/** The most time for the lines that are only shown. */
const LINE_SECONDS = 1;
/** Each try does without one more thing that failed, such as the folder. */
const MOST_TRIES = 6;

export interface SearchSettings {
  tables: Tables;
  other: OtherEngine | undefined;
  multiPv: number;
  showsWdl: boolean;
  rule50: boolean;
  /** Empty for all moves. */
  searchmoves: string[];
}

/** What `solve` says of the moves to choose from. */
interface Appraisal {
  /** Best first. */
  moves: SolvedMove[];
  /** Whether no other can be better than the first. */
  isProved: boolean;
  /** Whether it was the time that ended the proof. */
  canProveMore: boolean;
}

export class Search {
  /** The moves to choose from. */
  private readonly allowed: string[];
  private other: OtherEngine | undefined;
  private hasEnded = false;
  /** Some GUIs drop a set of lines whose depths differ, or are less than those before. */
  private depth = 0;

  constructor(
    private readonly game: UciGame,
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
    const isLegal = line && this.allowed.includes(line[0] ?? '');
    if (!isLegal) note('Nothing is left to judge the moves by, so this is any legal move.');
    const pv = isLegal ? line : this.allowed.slice(0, 1);
    // Some clients insist on a line with a score, and an engine that is short of time may give none.
    if (!isLegal || this.depth === 0) {
      const score = estimateOf({ least: 'loss', most: 'win' }, this.game.fen);
      send(writeInfo({ multipv: 1, depth: this.depth || 1, score, pv }));
    }
    return pv;
  }

  private async bestLine(): Promise<string[] | undefined> {
    const { own } = this.clock;
    const isEndless = own.secondsLeft === Infinity;
    let line: string[] | undefined;
    // An endless search reports what it has after one second, then after two more, and so on.
    for (let seconds = 1; ; seconds *= 2) {
      const appraisal = await this.findInTime(isEndless ? seconds : Infinity);
      const asked = appraisal?.isProved ? undefined : this.other;
      const handed = asked && (await this.handOver(asked, appraisal?.moves));
      if (handed || !appraisal) return handed ?? line;
      this.other = undefined;
      line = await this.report(appraisal);
      // The time that was kept for an engine that failed goes to the proof.
      if (!(isEndless || asked) || !appraisal.canProveMore || own.secondsLeft === 0) return line;
    }
  }

  /** The other engine searches the moves in play. Some GUIs wait for `MultiPV` lines, so ours for the rest follow its own. */
  private handOver(other: OtherEngine, moves: SolvedMove[] | undefined): Promise<string[] | undefined> {
    const candidates = moves ? movesInPlay(moves).map(({ uci }) => uci) : this.allowed;
    const ruledOut = moves?.filter(({ uci }) => !candidates.includes(uci)) ?? [];
    return other.search(this.game, candidates, this.clock, ({ multipv, depth }) => {
      this.depth = Math.max(this.depth, depth);
      if (multipv !== candidates.length) return;
      for (const [index, move] of ruledOut.slice(0, Math.max(0, this.settings.multiPv - multipv)).entries())
        this.tell(move, { multipv: multipv + index + 1, depth, pv: [move.uci] });
    });
  }

  private async findInTime(mostSeconds: number): Promise<Appraisal | undefined> {
    if (!this.game.isStandard) {
      note('The tables do not cover Chess960 while a side may castle.');
      return undefined;
    }
    const result = await this.clock.wait(this.findWithWhatWorks(mostSeconds), this.clock.own);
    if (!result) note('The tables did not answer in time.');
    return result === 'failed' ? undefined : result;
  }

  private async findWithWhatWorks(mostSeconds: number): Promise<Appraisal | 'failed'> {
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

  private async find(mostSeconds: number): Promise<Appraisal> {
    const { fen, recent, moves: legal } = this.game;
    const { tables, multiPv, rule50 } = this.settings;
    const { own } = this.clock;
    const answers = await tables.open();
    const deadline = this.other ? own.part(BEFORE_ENGINE.share, BEFORE_ENGINE.seconds) : own.part(0.85, mostSeconds);
    const asked = this.allowed.length < legal.length ? this.allowed : multiPv > 1 ? 'all' : 'best';
    const options = { metrics: METRICS, history: recent, moves: asked, rule50, finish: 'play' } as const;
    const { solution } = await answers.solve(fen, deadline, 'uci', options);
    const moves = solution.moves.filter(({ uci }) => this.allowed.includes(uci));
    const [best] = moves;
    const isProved = !!best && !!scoreOf(best) && (best.least === solution.most || movesInPlay(moves).every(scoreOf));
    return { moves, isProved, canProveMore: deadline.secondsLeft < 0.05 && !moves.every(isPlayable) };
  }

  /** Best play from a move on, as far as the stored tables give it before the deadline. */
  private async lineOf(first: SolvedMove, deadline: Deadline): Promise<string[]> {
    const { tablebase } = await this.settings.tables.open();
    const [line, history] = [[first.uci], [...this.game.recent]];
    for (let move: SolvedMove | undefined = first; move?.dtz && /^(win|loss)$/.test(move.outcome); ) {
      // A table that fails further down the line only shortens it. The move that needs that table deals with it.
      const options = { metrics: METRICS, history, rule50: this.settings.rule50, ...ONLY_STORED };
      const next: Solution | undefined = await deadline.wait(tablebase.solve(move.fen, options).catch(ignore));
      history.push(move.fen);
      move = next?.exact && deadline.secondsLeft > 0 ? next.moves[0] : undefined;
      if (move) line.push(move.uci);
    }
    return line;
  }

  private async report({ moves, isProved }: Appraisal): Promise<string[] | undefined> {
    if (!isProved) note('The result is not proved, so this may not be the best move.');
    const [due, shown] = [this.clock.own.part(0.3, LINE_SECONDS), moves.slice(0, this.settings.multiPv)];
    if (!shown.every(scoreOf)) note('The score of a move that is not proved only counts the material.');
    const lines: string[][] = [];
    for (const move of shown) lines.push(await this.lineOf(move, due));
    this.depth = Math.max(this.depth, ...lines.map(({ length }) => length));
    for (const [index, move] of shown.entries())
      this.tell(move, { multipv: index + 1, depth: this.depth, pv: lines[index] ?? [] });
    return lines[0];
  }

  private tell(move: SolvedMove, line: Omit<EngineLine, 'score'>): void {
    const text = writeInfo({ ...line, score: scoreOf(move) ?? estimateOf(move, this.game.fen) });
    const wdl = this.settings.showsWdl && wdlOf(move);
    send(text.replace(' pv ', `${wdl ? ` wdl ${wdl}` : ''} time ${Math.round(this.clock.spentMs)} pv `));
  }
}
