// What the men on the board say about an exercise.
import type { Side } from 'endgame-tablebase';
import type { Goal } from './course/lesson';

const VALUES: Record<string, number> = { Q: 9, R: 5, B: 3, N: 3, P: 1 };
const ROOK = 5;
/** A draw that has been held for this many moves counts as understood. */
const MOVES_TO_HOLD = 10;

const worth = (men: string) => [...men].reduce((sum, letter) => sum + (VALUES[letter] ?? 0), 0);

/** An ending names first the side with more men, which in `KPPvKR` is not the stronger one. */
export function strongerSide(ending: string): Side {
  const [white = '', black = ''] = ending.split(/[v-]/);
  return worth(white) >= worth(black) ? 'white' : 'black';
}

/** The board's task that ends an exercise once its point is made, for the side to move. */
export function usualTask(fen: string, goal: Goal): string {
  if (goal === 'draw') return `hold ${MOVES_TO_HOLD}`;
  const [placement = '', turn] = fen.split(' ');
  const [white, black] = [placement.replace(/[^QRBNP]/g, ''), placement.replace(/[^qrbnp]/g, '').toUpperCase()];
  const [own, other] = turn === 'b' ? [black, white] : [white, black];
  const piecesAhead = worth(own.replaceAll('P', '')) - worth(other.replaceAll('P', ''));
  if (own.includes('P') && piecesAhead < ROOK) return 'promote';
  // These men could not mate a bare king, so they have to mate while the other side still has a man.
  const cannotMate = /^(B|N|NN)$/.test(own);
  return other && !cannotMate ? 'material' : 'mate';
}
