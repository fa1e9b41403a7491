/** A FEN taken apart for editing. It need not be legal: the library is the judge of that. */
export interface Setup {
  placement: string;
  turn: 'w' | 'b';
  /** Some of `KQkq`. */
  castling: string;
  /** The file of the en passant square, or `-`. */
  enPassant: string;
  clock: number;
  moveNumber: number;
}

export const FILES = 'abcdefgh';
export const EMPTY_BOARD = '8/8/8/8/8/8/8/8';

export function setupOf(fen: string): Setup {
  const [placement = '', turn, castling = '', enPassant = '', clock, moveNumber] = fen.trim().split(/\s+/);
  return {
    placement: /^([1-8kqrbnp]{1,8}\/){7}[1-8kqrbnp]{1,8}$/i.test(placement) ? placement : EMPTY_BOARD,
    turn: turn === 'b' ? 'b' : 'w',
    castling: castling.replace(/[^KQkq]/g, ''),
    enPassant: /^[a-h]/.exec(enPassant)?.[0] ?? '-',
    clock: Number(clock) || 0,
    moveNumber: Number(moveNumber) || 1,
  };
}

export function fenOf({ placement, turn, castling, enPassant, clock, moveNumber }: Setup): string {
  const rights = ['K', 'Q', 'k', 'q'].filter((right) => castling.includes(right)).join('');
  const square = enPassant === '-' ? '-' : enPassant + (turn === 'w' ? '6' : '3');
  return [placement, turn, rights || '-', square, clock, moveNumber].join(' ');
}

/** Left for right. Castling has no mirror image, so the rights go. */
export function mirrored(setup: Setup): Setup {
  const ranks = setup.placement.split('/').map((rank) => rank.split('').reverse().join(''));
  const enPassant = FILES[7 - FILES.indexOf(setup.enPassant)] ?? '-';
  return { ...setup, placement: ranks.join('/'), castling: '', enPassant };
}

/** The same position with Black in White's place. */
export function swapped(setup: Setup): Setup {
  const swapCase = (text: string) =>
    text.replace(/[a-z]/gi, (c) => (c === c.toLowerCase() ? c.toUpperCase() : c.toLowerCase()));
  return {
    ...setup,
    placement: swapCase(setup.placement.split('/').reverse().join('/')),
    turn: setup.turn === 'w' ? 'b' : 'w',
    castling: swapCase(setup.castling),
  };
}

export const sideToMove = (fen: string) => (setupOf(fen).turn === 'w' ? 'White' : 'Black');
