import type { Answer, Assumptions, Description, LegalMove, Solution } from '../index.js';
import type { MoveNode } from './tree.js';
import type { EndReason } from './types.js';

/** One position of the line, with what is known of it so far. */
export interface Step {
  position: Description;
  /** Why a game would end here, given the steps before. */
  end: EndReason | undefined;
  /** The move that led here. */
  move?: LegalMove;
  /** What the tables say. */
  answer?: Answer | undefined;
  /** Whether `answer` has all the distances that the board shows. */
  complete?: boolean;
  /** What `solve` has found, from whichever source. */
  solution?: Solution | undefined;
  /** In `explore`: whether the side to move is proved to do better by passing. */
  isZugzwang?: boolean;
  /** The board's assumptions, with the men named by their squares in this position. */
  assume?: Assumptions | undefined;
  /** The same position in the tree. In `practice` there is one only while the line follows the author's moves. */
  node?: MoveNode | undefined;
  /** In `practice`, after a move of the pupil's: whether that move is proved to keep the goal. */
  kept?: boolean;
}

/** The answer of the tables, if it settles every move of the position. */
export const fullAnswer = ({ answer }: Step): Answer | undefined =>
  answer?.moves.every(({ outcome }) => outcome !== 'unknown') ? answer : undefined;

export const squaresOf = (uci: string) => [uci.slice(0, 2), uci.slice(2, 4)] as const;
