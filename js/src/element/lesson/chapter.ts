import type { GameTree, Side } from '../../index.js';
import { attributes } from '../settings.js';
import type { MoveNode } from '../tree.js';
import type { Explained, Goal } from '../types.js';
import { argumentsIn, treeOf } from './notes.js';

/** One game of a lesson's PGN. */
export interface Chapter {
  game: GameTree;
  /** The author's moves. The visitor's are added to a copy. */
  root: MoveNode;
  /** These come from the PGN, and stand in for the board's attributes of the same names. */
  goal: Goal | undefined;
  task: string | undefined;
  orientation: Side | undefined;
  explain: Explained | undefined;
  history: string | undefined;
  /** The position in which the pupil starts. It is the root, unless the opponent makes the first move. */
  exercise: MoveNode;
}

/**
 * Lichess leaves `Orientation` out unless asked. But an interactive lesson has its variations at the pupil's moves, and
 * failing those it ends with a move of his.
 */
function pupilMovesSecond(root: MoveNode): boolean {
  const line: MoveNode[] = [];
  for (let node = root; node.children[0]; node = node.children[0]) line.push(node);
  const branching = line.findIndex(({ children }) => children.length > 1);
  return (branching < 0 ? line.length - 1 : branching) % 2 === 1;
}

export function chapterOf(game: GameTree): Chapter {
  const root = treeOf(game);
  // Lichess keeps no tags of an author's own, so a command in the first comment may stand for one.
  const setting = (name: string) =>
    game.tags.find((tag) => tag.name.toLowerCase() === name)?.value.trim() ?? argumentsIn(game.comments, name)[0];
  const orientation = attributes.orientation.read(setting('orientation') ?? '');
  // In one of Lichess's interactive lessons, the pupil has the side at the bottom, whoever moves first.
  const opponentStarts =
    setting('chaptermode') === 'gamebook' &&
    (orientation ? !root.fen.includes(` ${orientation[0]} `) : pupilMovesSecond(root));
  return {
    game,
    root,
    goal: attributes.goal.read(setting('goal') ?? ''),
    task: setting('task'),
    orientation,
    explain: attributes.explain.read(setting('explain') ?? ''),
    history: attributes.history.read(setting('history') ?? ''),
    exercise: (opponentStarts && root.children[0]) || root,
  };
}
