// The score of a move, as UCI gives it.
import type { EngineLine } from '../../engine/info.js';
import type { SolvedMove } from '../../node.js';

/** A win whose mate is not known scores this less the plies to the next capture or pawn move, as in Stockfish. */
const WIN_SCORE = 20_000;
/** Taken off in place of a distance that is not known. */
const NO_DISTANCE = 1000;
/** Results that the 50-move rule draws, or may draw, score next to nothing. */
const SMALL_SCORES: Partial<Record<string, number>> = {
  'cursed-win win': 2,
  'cursed-win cursed-win': 1,
  'draw draw': 0,
  'blessed-loss blessed-loss': -1,
  'loss blessed-loss': -2,
};

/** There is none if the move's result is not proved. */
export function scoreOf({ least, most, zeroing, dtz, mateWithin }: SolvedMove): EngineLine['score'] | undefined {
  if (least !== 'win' && most !== 'loss') {
    const cp = SMALL_SCORES[`${least} ${most}`];
    return cp === undefined ? undefined : { cp };
  }
  const sign = least === 'win' ? 1 : -1;
  if (mateWithin !== null) return { mate: sign * Math.ceil((mateWithin + 1) / 2) };
  return { cp: sign * (WIN_SCORE - (zeroing ? 1 : dtz === null ? NO_DISTANCE : Math.abs(dtz) + 1)) };
}
