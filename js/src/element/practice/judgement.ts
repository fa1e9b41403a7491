// Judges a pupil's moves by what is proved. A move that is proved neither good nor bad is never called a mistake.
import type { Category, LegalMove, Solution } from '../../index.js';
import { POINTS, type Range, rangeOf, reversed } from '../solving/points.js';
import type { Step } from '../step.js';
import type { Goal } from '../types.js';
import type { Task } from './tasks.js';

/** What is proved of a step for the side to move. */
export function worthOf(step: Step): Range {
  if (step.end) return rangeOf(step.end === 'checkmate' ? 'loss' : 'draw');
  return rangeOf(step.solution);
}

/** Whether the first move of a solution is proved to be worth as much as the position is. */
export const hasMove = ({ least, moves }: Solution): boolean => moves[0]?.least === least;

/** The points that a move from this step must keep. After an accepted mistake, that is whatever is left. */
export const requiredAt = (step: Step, goal: Goal): number => Math.min(POINTS[goal], worthOf(step).least);

/** The legal moves of a step, best first, with what each is proved to be worth. */
const ratedMoves = ({ solution }: Step) => solution?.moves.map((move) => ({ ...move, ...rangeOf(move) })) ?? [];

/** The moves at the end of the line that keep the result and, if any can, leave enough moves for the task. */
export function goodMoves(line: Step[], goal: Goal, task: Task | undefined): LegalMove[] {
  const step = line.at(-1) as Step;
  const keeping = ratedMoves(step).filter(({ least }) => least >= requiredAt(step, goal));
  const inTime = keeping.filter(({ dtm }) => task?.isInTime?.(dtm ?? 0, line));
  return inTime.length ? inTime : keeping;
}

export interface Judgement {
  keepsGoal: boolean;
  isUndecided: boolean;
  /** For a mistake: what it leaves the pupil with, and the moves that were better. */
  mistake?: { outcome: Category; better: LegalMove[] };
}

/** Judges the last move of the line, by what is proved of the move itself and of the position that it leads to. */
export function judge(line: Step[], goal: Goal, task: Task | undefined): Judgement {
  const [step, next] = line.slice(-2) as [Step, Step];
  const isPlayed = ({ uci }: LegalMove) => uci === next.move?.uci;
  const rated = ratedMoves(step).find(isPlayed) ?? { ...rangeOf('unknown'), outcome: 'unknown' as const };
  let { least, most } = rated;
  if (least < most) {
    const after = reversed(worthOf(next));
    [least, most] = [Math.max(least, after.least), Math.min(most, after.most)];
  }

  const required = requiredAt(step, goal);
  const good = goodMoves(line.slice(0, -1), goal, task);
  const isTooSlow = !!task?.isInTime && !good.some(isPlayed);
  const judgement = { keepsGoal: least >= POINTS[goal], isUndecided: least < required && most >= required };
  if (most >= required && !isTooSlow) return judgement;
  const proved = least < most ? 'unknown' : most === POINTS.loss ? 'loss' : 'draw';
  const outcome = rated.outcome === 'unknown' ? proved : rated.outcome;
  return { ...judgement, mistake: { outcome, better: good.filter((move) => !isPlayed(move)) } };
}
