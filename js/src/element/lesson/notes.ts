// Turns a game that the library has read into a tree, with the author's comments and marks.
import type { GameTree } from '../../index.js';
import { readLabels } from '../labels.js';
import { readMarks } from '../marks.js';
import { addMove, type MoveNode, type Notes } from '../tree.js';

/** The numeric annotation glyphs `$1` to `$6`. */
const GLYPHS = ['', '!', '?', '!!', '??', '!?', '?!'];
const COMMAND = /\[%(\w+)\s*([^[\]]*)\]/g;

/** The argument of each command with one of these names, such as `Ge2e4` in `[%cal Ge2e4]`. */
export const argumentsIn = (comments: string[], ...names: string[]): string[] =>
  [...comments.join(' ').matchAll(COMMAND)].flatMap(([, name = '', argument = '']) =>
    names.includes(name) ? argument.trim() : [],
  );

const wordsIn = (comments: string[]): string => comments.join(' ').replace(COMMAND, '').replace(/\s+/g, ' ').trim();

function notesOf(written: Notes['written']): Notes {
  const { nags, before, comments } = written;
  const listed = argumentsIn(comments, 'cal', 'csl').flatMap((list) => list.split(','));
  return {
    glyph: nags.map((nag) => GLYPHS[nag]).find(Boolean) ?? '',
    preface: wordsIn(before),
    comment: wordsIn(comments),
    marks: listed.flatMap((mark) => readMarks(mark) ?? []),
    labels: argumentsIn(comments, 'label').flatMap((list) => readLabels(list) ?? []),
    written,
  };
}

/** Gives the root of a new tree. A move that the game has twice in one position becomes one node. */
export function treeOf(game: GameTree): MoveNode {
  const root = { fen: game.fen ?? '', children: [], ...notesOf({ nags: [], before: [], comments: game.comments }) };
  const nodes: MoveNode[] = [];
  for (const { uci, san, fen, parent, nags, before, comments } of game.moves) {
    const node = addMove(nodes[parent ?? -1] ?? root, { uci, san, fen });
    const earlier = node.written ?? { nags: [], before: [], comments: [] };
    const written = {
      nags: [...new Set([...earlier.nags, ...nags])],
      before: [...earlier.before, ...before],
      comments: [...earlier.comments, ...comments],
    };
    nodes.push(Object.assign(node, notesOf(written)));
  }
  return root;
}
