// The score of a move, as UCI gives it.
import type { EngineLine } from '../../engine/info.js';
import type { SolvedMove } from '../../node.js';
import { sum } from '../../util/bytes.js';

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

const WORTHS: Record<string, number> = { p: 100, n: 300, b: 300, r: 500, q: 900 };
/** The scores below this stand for proved results, and a bot may offer a draw on them. */
const LEAST_ESTIMATE = 10;

/** For a move that is not proved: the material in the position before it, as far as the move's bounds allow. */
export function estimateOf({ least, most }: Pick<SolvedMove, 'least' | 'most'>, fen: string): EngineLine['score'] {
  const [board = '', turn] = fen.split(' ');
  const isOwn = (man: string) => (man === man.toUpperCase()) === (turn === 'w');
  const lead = sum([...board], (man) => (WORTHS[man.toLowerCase()] ?? 0) * (isOwn(man) ? 1 : -1));
  const sign = least !== 'loss' ? 1 : most !== 'win' || lead < 0 ? -1 : 1;
  return { cp: sign * Math.max(LEAST_ESTIMATE, sign * lead) };
}

/** The chances of a win, a draw and a loss, in thousandths. There are none if the move's result is not proved. */
export function wdlOf({ least, most }: SolvedMove): string | undefined {
  if (least === 'win' || most === 'loss') return least === 'win' ? '1000 0 0' : '0 0 1000';
  return least !== 'loss' && most !== 'win' ? '0 1000 0' : undefined;
}
