// The line that Share offers as PGN.
import type { LegalMove, MainlineOptions } from 'endgame-tablebase';
import { tablebase } from '../app/tablebase';
import { gameOfLine, pgnOf } from './pgn';

const PLIES_OF_A_DRAW = 20;
const SECONDS_FOR_A_MOVE = 3;

const HOLDS = 'The position is drawn. Every move of this line keeps the draw, and other lines may do so too.';

/** Best play, as far as it is known. A draw has no best line, so there each side sets the other the hardest problems. */
export async function bestLine(start: string, options: MainlineOptions): Promise<string> {
  const tb = await tablebase;
  const { rule50, signal } = options;
  const { category, moves } = await tb.solve(start, {
    rule50,
    signal,
    moves: 'best',
    finish: 'verdict',
    seconds: SECONDS_FOR_A_MOVE,
  });
  if (category !== 'draw') return tb.mainlinePgn(start, options);
  if (moves.length === 0) return pgnOf(gameOfLine(start, [], 'The game has ended in stalemate.'));
  const [line, history]: [LegalMove[], string[]] = [[], []];
  for (let fen = start; line.length < PLIES_OF_A_DRAW && !(await tb.describe(fen)).over; ) {
    const testing = { rule50, signal, metrics: [], style: 'testing', history, seed: 1 } as const;
    const move = await tb.bestMove(fen, { ...testing, seconds: SECONDS_FOR_A_MOVE });
    if (move?.outcome !== 'draw') break;
    history.push(fen);
    line.push(move);
    fen = move.fen;
  }
  const { over } = await tb.describe(start);
  return pgnOf(
    gameOfLine(
      start,
      line,
      over === 'insufficient-material' ? 'Neither side can mate, so every line is a draw.' : HOLDS,
    ),
  );
}
