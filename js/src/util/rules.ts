/** The plies without a capture or a pawn move after which a draw can be claimed. */
export const FIFTY_MOVES = 100;

/** A FEN has an en passant square only where the capture is legal, so its first four fields tell a repetition. */
export const repetitionKey = (fen: string): string => fen.split(' ', 4).join(' ');
