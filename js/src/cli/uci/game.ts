// The `position` command. It is read on the main thread, so the legal moves are known even when no worker runs.
import { Chess, castlingSide } from 'chessops/chess';
import { INITIAL_FEN, makeFen, parseFen } from 'chessops/fen';
import { SquareSet } from 'chessops/squareSet';
import { kingCastlesTo, makeUci, parseUci, squareFile } from 'chessops/util';
import { TablebaseError } from '../../errors.js';
import type { Side } from '../../node.js';

const PROMOTIONS = ['queen', 'rook', 'bishop', 'knight'] as const;
const E_FILE = 4;

export interface UciGame {
  /** What follows `position` for another engine. */
  command: string;
  isChess960: boolean;
  /** Whether the tables' rules hold. In Chess960 they do once nobody may castle. */
  isStandard: boolean;
  fen: string;
  turn: Side;
  isCheck: boolean;
  /** The legal moves. In Chess960 a king castles by taking its rook. */
  moves: string[];
  /** The FENs since the last move that cannot be undone, the present one included. No earlier one can recur. */
  recent: string[];
}

/** `readFen` takes a FEN in a looser form and gives it in the usual one, or else says what is wrong with it. */
export async function readGame(
  words: string[],
  isChess960: boolean,
  readFen: (text: string) => Promise<string>,
): Promise<UciGame> {
  const split = words.includes('moves') ? words.indexOf('moves') : words.length;
  const [given, moves] = [words.slice(0, split), words.slice(split + 1)];
  const fen = given[0] === 'startpos' ? INITIAL_FEN : given.slice(given[0] === 'fen' ? 1 : 0).join(' ');
  const read = positionOf(fen);
  const start = read.isOk ? read.value : positionOf(await readFen(fen)).unwrap();
  const usual = withStandardCastling(start);
  const isOdd = !usual.castles.castlingRights.equals(start.castles.castlingRights);
  // A right that names a file is meant as it stands, whereas `KQkq` is often left over in a FEN that was edited.
  if (isChess960 || (isOdd && /[a-h]/i.test(fen.split(' ')[2] ?? ''))) return play(start, moves, true);
  try {
    return play(usual, moves, false);
  } catch (error) {
    if (!isOdd) throw error;
    return play(start, moves, true);
  }
}

/** What follows `position` for an engine that knows no Chess960. Any move that it finds there is legal in the game. */
export const withoutCastling = ({ fen }: UciGame): string => `fen ${fen.replace(/(?<= [wb] )\S+/, '-')}`;

const positionOf = (fen: string) => parseFen(fen).chain((setup) => Chess.fromSetup(setup));

/** The position with only the castling rights that standard chess has. */
function withStandardCastling(position: Chess): Chess {
  let castlingRights = position.castles.castlingRights.intersect(SquareSet.corners());
  for (const king of position.board.king) {
    const side = position.board.white.has(king) ? 'white' : 'black';
    if (squareFile(king) !== E_FILE) castlingRights = castlingRights.diff(position.board[side]);
  }
  return Chess.fromSetup({ ...position.toSetup(), castlingRights }).unwrap();
}

function play(position: Chess, moves: string[], isChess960: boolean): UciGame {
  const start = makeFen(position.toSetup());
  let recent = [start];
  for (const word of moves) {
    const move = parseUci(word);
    if (!move || !position.isLegal(move)) {
      throw new TablebaseError('invalid-fen', `The move "${word.slice(0, 40)}" is not legal in ${recent.at(-1)}.`);
    }
    const rights = position.castles.castlingRights;
    position.play(move);
    if (position.halfmoves === 0 || !rights.equals(position.castles.castlingRights)) recent = [];
    recent.push(makeFen(position.toSetup()));
  }
  const first = start === INITIAL_FEN ? 'startpos' : `fen ${start}`;
  return {
    command: moves.length > 0 ? `${first} moves ${moves.join(' ')}` : first,
    isChess960,
    isStandard: !isChess960 || position.castles.castlingRights.isEmpty(),
    fen: makeFen(position.toSetup()),
    turn: position.turn,
    isCheck: position.isCheck(),
    moves: legalMoves(position, isChess960),
    recent,
  };
}

function legalMoves(position: Chess, isChess960: boolean): string[] {
  return [...position.allDests()].flatMap(([from, targets]) =>
    [...targets].flatMap((to) => {
      if (position.board.pawn.has(from) && SquareSet.backranks().has(to)) {
        return PROMOTIONS.map((promotion) => makeUci({ from, to, promotion }));
      }
      const wing = isChess960 ? undefined : castlingSide(position, { from, to });
      return makeUci({ from, to: wing ? kingCastlesTo(position.turn, wing) : to });
    }),
  );
}
