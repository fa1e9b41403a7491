// Puts the moves of an answer in the order of play, and gives them the scores of UCI.
import { isBelow } from '../../api/bounds.js';
import type { EngineLine } from '../../engine/info.js';
import type { Category, MoveAnswer } from '../../node.js';
import type { Known } from '../answers/answers.js';
import type { Deadline } from '../answers/deadline.js';
import { type Lookups, pliesToMate, type Repetitions } from './repetition.js';

/** A win whose mate is not known scores this less the plies to the next capture or pawn move, as in Stockfish. */
const WIN_SCORE = 20_000;
/** Taken off in place of a distance that is not known. */
const NO_DISTANCE = 1000;
/** Results that the 50-move rule draws, or may draw, score next to nothing. */
const SMALL_SCORES: Partial<Record<Category, number>> = {
  'syzygy-win': 2,
  'cursed-win': 1,
  draw: 0,
  'blessed-loss': -1,
  'syzygy-loss': -2,
};

export interface Choice {
  move: MoveAnswer;
  /** `undefined` if the move's result is not proved. */
  score: EngineLine['score'] | undefined;
  /** Whether a repetition, and not the tables, decides its score. */
  isRepetition: boolean;
}

function scoreOf(move: MoveAnswer, repetitions: Repetitions): Choice['score'] {
  const { outcome, zeroing, dtz } = move;
  if (outcome === 'unknown') return undefined;
  if (outcome !== 'win' && outcome !== 'loss') return { cp: SMALL_SCORES[outcome] ?? 0 };
  const sign = outcome === 'win' ? 1 : -1;
  const plies = repetitions.isClear(move) ? pliesToMate(move) : undefined;
  if (plies !== undefined) return { mate: sign * Math.ceil((plies + 1) / 2) };
  return { cp: sign * (WIN_SCORE - (zeroing ? 1 : dtz === null ? NO_DISTANCE : Math.abs(dtz) + 1)) };
}

/** The best `count` of these moves, which come best first by the tables. */
export async function choose(moves: MoveAnswer[], count: number, repetitions: Repetitions, deadline: Deadline) {
  const choices: Choice[] = [];
  let wins = 0;
  for (const move of moves) {
    if (wins === count) break;
    const isWin = move.outcome.endsWith('win');
    const isRepetition = isWin ? await repetitions.spoils(move, deadline) : repetitions.isThird(move);
    if (isWin && !isRepetition) wins++;
    choices.push({ move, score: isRepetition ? { cp: 0 } : scoreOf(move, repetitions), isRepetition });
  }
  // A repetition ranks below every win, and above every move that is not proved to draw.
  const tier = ({ move, isRepetition }: Choice): number =>
    !isRepetition && move.outcome.endsWith('win') ? 0 : isRepetition || move.outcome === 'draw' ? 1 : 2;
  return (repetitions.isPossible ? choices.sort((a, b) => tier(a) - tier(b)) : choices).slice(0, count);
}

/** Whether no move of these can be better than the chosen one. */
export function isProvedBest(best: Choice, moves: MoveAnswer[], { answer, solution }: Known): boolean {
  const outcome = best.isRepetition ? 'draw' : best.move.outcome;
  if (outcome === 'unknown') return false;
  return (
    outcome === 'win' ||
    outcome === answer.category ||
    inPlay(moves, solution).every(({ outcome }) => outcome !== 'unknown')
  );
}

/** The moves that are not proved to be worse than another. */
export function inPlay(moves: MoveAnswer[], solution: Known['solution']): MoveAnswer[] {
  const bounds = (solution?.moves ?? []).filter(({ uci }) => moves.some((move) => move.uci === uci));
  const worse = bounds.filter(({ most }) => bounds.some(({ least }) => isBelow(most, least)));
  return moves.filter((move) => !worse.some(({ uci }) => uci === move.uci));
}

/** Best play after a move, as far as the tables give it before the deadline. */
export async function lineOf(
  { move, isRepetition }: Choice,
  probe: Lookups['probe'],
  deadline: Deadline,
): Promise<string[]> {
  const line = [move.uci];
  let last: MoveAnswer | undefined = move;
  while (
    !isRepetition &&
    last?.dtz &&
    /^(win|loss)$/.test(last.outcome) &&
    !last.checkmate &&
    deadline.secondsLeft > 0
  ) {
    const next: Awaited<ReturnType<typeof probe>> = await deadline.wait(probe(last.fen));
    last = next?.moves[0];
    if (last) line.push(last.uci);
  }
  return line;
}
