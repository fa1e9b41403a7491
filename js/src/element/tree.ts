// The moves of a lesson or an analysis, as a tree of variations.
import type { GameTree, LegalMove, TreeMove } from '../index.js';
import type { Mark } from './marks.js';
import type { SquareLabel } from './types.js';

/** What a PGN says about a move, or about the position before the first one. */
export interface Notes {
  /** The author's opinion of the move, such as `!` or `??`. */
  glyph: string;
  /** A comment that stands before the move, at the start of a variation. */
  preface: string;
  comment: string;
  marks: Mark[];
  labels: SquareLabel[];
  /** The same as it was written, commands and all. */
  written: Pick<TreeMove, 'nags' | 'before' | 'comments'>;
}

/** One position of the tree. It has no notes if the visitor has added it. */
export interface MoveNode extends Partial<Notes> {
  fen: string;
  /** The move that leads here. The root has none. */
  move?: LegalMove;
  parent?: MoveNode;
  /** The main move comes first, and the variations follow. */
  children: MoveNode[];
}

export const childOf = (node: MoveNode | undefined, uci: string | undefined): MoveNode | undefined =>
  node?.children.find(({ move }) => move?.uci === uci);

/** Gives the node that a move leads to. If it is new, it is added as the last variation. */
export function addMove(parent: MoveNode, move: LegalMove): MoveNode {
  const child = childOf(parent, move.uci) ?? { fen: move.fen, move, parent, children: [] };
  if (!parent.children.includes(child)) parent.children.push(child);
  return child;
}

/** The moves from the root to this node, in UCI. */
export function movesTo(node: MoveNode): string[] {
  const moves: string[] = [];
  for (let at: MoveNode | undefined = node; at?.move; at = at.parent) moves.unshift(at.move.uci);
  return moves;
}

/** Every node below this one, each after its parent. */
export function descendantsOf(node: MoveNode): MoveNode[] {
  // The list grows while it is read, so the loop visits the whole tree.
  const nodes = [...node.children];
  for (const { children } of nodes) nodes.push(...children);
  return nodes;
}

/** Makes the moves that lead to this node the main line. */
export function promote(node: MoveNode): void {
  for (let at = node; at.parent; at = at.parent) {
    at.parent.children = [at, ...at.parent.children.filter((other) => other !== at)];
  }
}

/** The tree in the form that `readGames` gives. `source` is the game that it was read from, if any. */
export function gameOf(root: MoveNode, source: GameTree | undefined): GameTree {
  const indexes = new Map(descendantsOf(root).map((node, index) => [node, index]));
  const moves = [...indexes.keys()].map(({ move, parent, written }) => ({
    ...(move as LegalMove),
    parent: indexes.get(parent as MoveNode) ?? null,
    ...(written ?? { nags: [], before: [], comments: [] }),
  }));
  return { title: '', tags: [], comments: [], ...source, fen: root.fen, moves, error: null };
}
