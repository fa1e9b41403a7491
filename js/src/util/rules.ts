/** The plies without a capture or a pawn move after which a draw can be claimed. */
export const FIFTY_MOVES = 100;
