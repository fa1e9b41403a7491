import type { LegalMove } from 'endgame-tablebase';
import { tablebase } from '../app/tablebase';
import type { Goal } from './course/lesson';

/** How long one position is solved before it is left undecided. */
export const SOLVING_SECONDS = 10;

/** The best that the side to move can reach, under the 50-move rule. It is `unknown` if it has not been proved. */
export async function worthOf(fen: string, signal: AbortSignal): Promise<Goal | 'loss' | 'unknown'> {
  const { least, most } = await (await tablebase).solve(fen, {
    moves: 'best',
    finish: 'verdict',
    seconds: SOLVING_SECONDS,
    signal,
  });
  if (least === 'win') return 'win';
  if (most === 'loss') return 'loss';
  return least !== 'loss' && most !== 'win' ? 'draw' : 'unknown';
}

/** A stubborn move in a lost position. After it, the winner is to move. */
export const defenceIn = async (fen: string, signal: AbortSignal): Promise<LegalMove | null> =>
  (await tablebase).bestMove(fen, { seconds: SOLVING_SECONDS, signal });
