// Neither the tables nor the solver know the game so far. This finds the winning moves that are safe in spite of it.
//
// A winner who shortens the distance at every move meets no position twice on the way. So only a position that has
// already occurred twice can end the game, and only while the distance is still longer than that position's.
// This part of the board is loaded when a position of an exercise first occurs twice.
import type { Answer, LegalMove, Solution, SolvedMove } from '../index.js';
import { repetitionKey } from '../util/rules.js';
import { POINTS, points } from './results.js';
import { sharedTablebase } from './shared.js';

/** How many positions one search may look up. A move that is not cleared by then is not counted as safe. */
const MOST_POSITIONS = 400;

export interface RatedMove extends LegalMove {
  wins: boolean;
  /** The plies from this move, which counts, to the next capture, pawn move or mate. */
  plies: number;
}

/** Gives every legal move of a position, best first. */
export type RateMoves = (fen: string) => Promise<RatedMove[]>;

export const ratedByTables = ({ moves }: Answer): RatedMove[] =>
  moves.map((move) => ({
    ...move,
    wins: points(move.outcome) === POINTS.win,
    plies: move.zeroing || move.checkmate ? 1 : Math.abs(move.dtz ?? Infinity) + 1,
  }));

/** The length of a proof stands in for the distance. With no solution, only the legal moves are known. */
export async function ratedBySolver(solution: Solution | undefined, fen: string): Promise<RatedMove[]> {
  const moves: (LegalMove & Partial<SolvedMove>)[] = (solution ?? (await (await sharedTablebase()).describe(fen)))
    .moves;
  return moves.map((move) => ({
    ...move,
    wins: move.least === 'win',
    plies: move.zeroing ? 1 : (move.plies ?? Infinity),
  }));
}

/**
 * Those of `moves` after which the opponent cannot force a threefold repetition. `repeated` are the positions that
 * have occurred twice. If no move can be cleared, it gives those that at least allow no repetition at once.
 */
export async function withoutRepetition(moves: LegalMove[], repeated: string[], rate: RateMoves): Promise<LegalMove[]> {
  const barred = new Set(repeated.map(repetitionKey));
  const isOpen = ({ fen }: LegalMove) => !barred.has(repetitionKey(fen));
  let nearest = Infinity;
  for (const fen of repeated) nearest = Math.min(nearest, (await rate(fen))[0]?.plies ?? 0);

  const cleared = new Map<string, boolean>();
  async function isSafe(move: RatedMove, isWinners: boolean): Promise<boolean> {
    const key = repetitionKey(move.fen);
    if (barred.has(key) || move.plies <= Math.max(1, nearest)) return !barred.has(key);
    if (cleared.has(key) || cleared.size >= MOST_POSITIONS) return !!cleared.get(key);
    cleared.set(key, false);
    const next = await rate(move.fen);
    cleared.set(key, await (isWinners ? allAreSafe(next) : oneIsSafe(next, move.plies)));
    return !!cleared.get(key);
  }

  async function allAreSafe(replies: RatedMove[]): Promise<boolean> {
    for (const reply of replies) if (!(await isSafe(reply, false))) return false;
    return true;
  }

  async function oneIsSafe(choices: RatedMove[], longest: number): Promise<boolean> {
    for (const choice of choices)
      if (choice.wins && choice.plies < longest && (await isSafe(choice, true))) return true;
    return false;
  }

  const [safe, safeForNow]: [LegalMove[], LegalMove[]] = [[], []];
  for (const move of moves.filter(isOpen)) {
    const replies = await rate(move.fen);
    if (!replies.every(isOpen)) continue;
    safeForNow.push(move);
    const resetsClock = move.fen.split(' ')[4] === '0';
    if (resetsClock || (await allAreSafe(replies))) safe.push(move);
  }
  return safe.length ? safe : safeForNow;
}
