// The best move and the best line. Both are the first move of what `solve` gives, whatever its source.
import { TablebaseError } from '../errors.js';
import type { BestMoveOptions, Dtm50MainlineOptions, SolveOptions } from '../options.js';
import type { Answer, Mainline, MainlineMove, MoveAnswer } from '../results.js';
import type { Tablebase } from '../tablebase.js';
import { FIFTY_MOVES } from '../util/rules.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';
import { asAnswer, isDecided, type Solved } from './solve/as-answer.js';
import { hasBestMove } from './solve/bounds.js';
import { type Particulars, solve } from './solve/index.js';
import { solveSeconds, waitsForTables } from './solve/options.js';

/** No true line is this long: the longest with seven men is about 1,100 plies. */
const MOST_PLIES = 5000;

const CUT_SHORT = {
  time: 'The line stops here, because the time ran out.',
  memory: 'The line stops here, because the memory ran out.',
  'too-complex': 'The line stops here, because the rest could not be proved.',
};

/** Answers for one position after another. */
export interface LineSource extends Pick<Tablebase, 'describe'> {
  solve(fen: string, history?: string[]): Promise<Solved>;
}

/** All of its answers together take no more than the `seconds` of the options. */
export function askerOf(session: Session, call: Call, options: SolveOptions, particulars: Particulars): LineSource {
  const deadline = Date.now() + 1000 * solveSeconds(options.seconds);
  return {
    describe: (fen) => session.prober.call('describe', fen),
    async solve(fen, history) {
      let answer: Answer | undefined;
      const onAnswer = (given: Answer): void => {
        answer = given;
      };
      const seconds = Math.max(0, deadline - Date.now()) / 1000;
      const asked = { ...options, history: history ?? options.history, seconds, onAnswer };
      return { solution: await solve(session, call, fen, asked, particulars), answer };
    },
  };
}

export async function bestMove(session: Session, call: Call, fen: string, given: BestMoveOptions) {
  const options = { ...given, metrics: given.metrics ?? ['dtz', 'dtm'], moves: 'best', finish: 'play' } as const;
  const source = askerOf(session, call, options, { waitsForTables: waitsForTables(given, given.metrics) });
  const solved = await source.solve(fen);
  return (await asAnswer(source, solved)).moves.find(({ uci }) => uci === solved.solution.moves[0]?.uci) ?? null;
}

/** Plays the best move until the game ends. `choose` may prefer another of the tables' moves. */
export async function followLine(
  source: LineSource,
  start: string,
  rule50: boolean,
  choose?: (answer: Answer) => Promise<MoveAnswer | undefined>,
): Promise<Mainline> {
  let { solution, answer } = await source.solve(start);
  const { dtz = solution.dtz, precise_dtz = solution.dtz } = answer ?? {};
  const mainline: MainlineMove[] = [];
  let history: string[] = [];
  while (solution.category !== 'draw' && !(rule50 && Number(solution.fen.split(' ')[4]) >= FIFTY_MOVES)) {
    // A rounded Syzygy file may leave it open whether the win comes in time, and yet give the best move.
    const isLookedUp = !!answer?.dtz && isDecided(answer);
    if (!hasBestMove(solution) && !isLookedUp) {
      return { mainline, winner: null, dtz, precise_dtz, stopped: solution.stopped ?? 'time' };
    }
    const move = (answer && isLookedUp && (await choose?.(answer))) || solution.moves[0];
    if (!move) break;
    const known = answer?.moves.find(({ uci }) => uci === move.uci);
    const { uci, san, fen, zeroing, dtm } = move;
    const distances = { dtz: known?.dtz ?? move.dtz, precise_dtz: known?.dtz ? known.precise_dtz : move.dtz, dtm };
    if (mainline.push({ uci, san, fen, ...distances, dtc: known?.dtc ?? null }) > MOST_PLIES) {
      throw new TablebaseError('corrupt-table', 'The best line never ends, so a table is damaged.');
    }
    history = zeroing ? [] : [...history, solution.fen];
    ({ solution, answer } = await source.solve(fen, history));
  }
  const isMate = solution.moves.length === 0 && solution.category === 'loss';
  const winner = isMate ? (solution.fen.includes(' w ') ? 'b' : 'w') : null;
  return { mainline, winner, dtz, precise_dtz, stopped: null };
}

export async function mainline(session: Session, call: Call, fen: string, given: Dtm50MainlineOptions) {
  if (given.metric === 'dtm50') return (await import('./dtm50.js')).mainlineByDtm50(session, call, check.fen(fen));
  const order = check.choice('metric', given.metric, check.DISTANCES) ?? 'dtm';
  const options = { ...given, metrics: ['dtz', order], moves: 'best', finish: 'play' } as const;
  const particulars = { order, isOneOfMany: true, waitsForTables: waitsForTables(given, given.metric && [order]) };
  return followLine(askerOf(session, call, options, particulars), fen, given.rule50 !== false);
}

export async function mainlinePgn(session: Session, call: Call, fen: string, options: Dtm50MainlineOptions) {
  const { mainline: moves, winner, stopped } = await mainline(session, call, fen, options);
  const result = stopped ? '*' : winner ? { w: '1-0', b: '0-1' }[winner] : '1/2-1/2';
  const sans = moves.map(({ san }) => san);
  return session.fullProber.call('writeLine', check.fen(fen), sans, stopped ? CUT_SHORT[stopped] : '', result);
}
