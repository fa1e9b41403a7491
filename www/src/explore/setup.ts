// The position in the editor. It need not be legal, so it is a chessops `Setup`, and the library judges it.
import { Board } from 'chessops/board';
import { EMPTY_FEN, makeBoardFen, makeFen, parseCastlingFen, parseFen } from 'chessops/fen';
import type { Setup } from 'chessops/setup';
import { SquareSet } from 'chessops/squareSet';
import { flipHorizontal, flipVertical, transformSetup } from 'chessops/transform';
import { opposite } from 'chessops/util';

export const FILES = 'abcdefgh';

/** Reads as many of a FEN's fields as make sense. Without a readable board, the board is empty. */
export function setupOf(fen: string): Setup {
  const fields = fen.trim().split(/\s+/, 6);
  // On an empty board, K and Q stand for the corners wherever the rooks are.
  const castlingRights = parseCastlingFen(Board.empty(), fields[2] ?? '-').unwrap((rights) => rights, SquareSet.empty);
  for (; fields.length > 0; fields.pop()) {
    const setup = parseFen(fields.join(' '));
    if (setup.isOk) return { ...setup.value, castlingRights, pockets: undefined, remainingChecks: undefined };
  }
  return parseFen(EMPTY_FEN).unwrap();
}

/** Writes castling rights as KQkq even while their rooks are away, for which chessops needs the initial board. */
export const fenOf = (setup: Setup): string =>
  makeFen({ ...setup, board: Board.default() }).replace(/^\S+/, makeBoardFen(setup.board));

/** Exchanges left and right. Castling has no mirror image, so the rights are dropped. */
export const mirrored = (setup: Setup): Setup => ({
  ...transformSetup(setup, flipHorizontal),
  castlingRights: SquareSet.empty(),
});

/** The same position with Black in White's place. */
export function swapped(setup: Setup): Setup {
  const flipped = transformSetup(setup, flipVertical);
  const { board } = flipped;
  [board.white, board.black] = [board.black, board.white];
  return { ...flipped, turn: opposite(setup.turn) };
}

/** Each shift, with the edge that no man may stand on and the change in the number of every square. */
const SHIFTS = {
  left: { edge: SquareSet.fromFile(0), by: -1 },
  up: { edge: SquareSet.fromRank(7), by: 8 },
  down: { edge: SquareSet.fromRank(0), by: -8 },
  right: { edge: SquareSet.fromFile(7), by: 1 },
};
export type Direction = keyof typeof SHIFTS;

/** Moves every man by one square. It gives nothing if a man would leave the board, or a pawn reach a back rank. */
export function shifted(setup: Setup, direction: Direction): Setup | undefined {
  const { edge, by } = SHIFTS[direction];
  const next = transformSetup(setup, (squares) => (by > 0 ? squares.shl64(by) : squares.shr64(-by)));
  if (setup.board.occupied.intersects(edge) || next.board.pawn.intersects(SquareSet.backranks())) return undefined;
  return { ...next, castlingRights: SquareSet.empty(), epSquare: Math.abs(by) === 1 ? next.epSquare : undefined };
}

export const sideToMove = (fen: string) => (setupOf(fen).turn === 'white' ? 'White' : 'Black');
