import { ChildNode, makePgn, Node, type PgnNodeData } from 'chessops/pgn';
import type { GameTree, LegalMove } from 'endgame-tablebase';

type Game = Pick<GameTree, 'fen' | 'tags' | 'comments' | 'moves'>;

const INITIAL = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1';
const ROSTER = { Event: '?', Site: '?', Date: '????.??.??', Round: '?', White: '?', Black: '?', Result: '*' };

const isAboutStart = ({ name }: { name: string }) => /^(FEN|SetUp)$/i.test(name);

/** Whether pasted text has tags, comments or numbered moves. Anything else is taken for a position. */
export const isPgn = (text: string): boolean => /\[\s*\w+\s+"|^\s*\{|(^|\s)\d+\s*[.…]+\s*[\p{L}♔-♟]/u.test(text);

/** Whether a game is only moves, one after the other. */
export const isPlainLine = ({ tags, comments, moves }: Game): boolean =>
  tags.every(isAboutStart) &&
  comments.length === 0 &&
  moves.every(
    (move, index) =>
      (move.parent ?? -1) === index - 1 && move.nags.length + move.before.length + move.comments.length === 0,
  );

export function mainLineOf({ moves }: Game): LegalMove[] {
  let last: number | null = null;
  return moves.filter(({ parent }, index) => {
    const isNext = parent === last;
    if (isNext) last = index;
    return isNext;
  });
}

/** The moves to the position at which a game is opened. A whole game opens at its end, where the ending is. */
export const openingLineOf = (game: Game): LegalMove[] =>
  game.tags.some(({ name }) => name === 'FEN') ? [] : mainLineOf(game);

/** Numbered moves from `fen`, such as `3…Kf7 4.Kd5 Ke7`. */
export function movesInWords(fen: string, line: LegalMove[]): string {
  const words = line.map(({ san }, ply) => {
    const [, turn, , , , number] = (line[ply - 1]?.fen ?? fen).split(' ');
    return turn === 'w' ? `${number}.${san}` : ply === 0 ? `${number}…${san}` : san;
  });
  return words.join(' ');
}

export const gameOfLine = (fen: string, line: LegalMove[], comment: string): Game => ({
  fen,
  tags: [],
  comments: [comment],
  moves: line.map((move, index) => ({ ...move, parent: index ? index - 1 : null, nags: [], before: [], comments: [] })),
});

/** `roster` holds the tags to write where the game has none of that name. */
export function pgnOf({ fen, tags, comments, moves }: Game, roster: Record<string, string> = ROSTER): string {
  const root = new Node<PgnNodeData>();
  const nodes: Node<PgnNodeData>[] = [];
  for (const move of moves) {
    const node = new ChildNode<PgnNodeData>({ ...move, startingComments: move.before });
    (nodes[move.parent ?? -1] ?? root).children.push(node);
    nodes.push(node);
  }
  const headers = new Map(Object.entries(roster));
  for (const { name, value } of tags.filter((tag) => !isAboutStart(tag))) headers.set(name, value);
  if (fen && fen !== INITIAL) headers.set('SetUp', '1').set('FEN', fen);
  return makePgn({ headers, comments, moves: root });
}

/** The PGN in an address has no tags for its first position, which the address gives beside it. */
export const pgnForLink = (game: Game): string =>
  pgnOf(game, {})
    .replace(/^\[(SetUp|FEN) .*\n/gm, '')
    .trim();

export const pgnFromLink = (pgn: string, from: string): string => `[FEN "${from}"]\n${pgn}`;
