// Keeps the results that were proved lately, so that a reload does not prove them again.
import type { Answer, Solution, SolveOptions, Tablebase } from 'endgame-tablebase';
import { keep, kept } from './kept';

const MOST_KEPT = 20;

type Proof = [key: string, solution: Solution];

const proofs = (): Proof[] => kept('proofs', (value) => (Array.isArray(value) ? value : undefined)) ?? [];
const proofOf = (key: string): Solution | undefined => proofs().find(([other]) => other === key)?.[1];

/** A proof may rest on a table that has since turned out to be wrong. */
export const forgetProofs = (): void => keep('proofs', undefined);

const openMoves = ({ moves }: Solution): number => moves.filter(({ least, most }) => least !== most).length;

/** Whether a solution has the result and a move that keeps it, and says all that the one before did. */
function isWorthKeeping(solution: Solution, before: Solution | undefined): boolean {
  const { exact, least, moves, mateWithin, dtm } = solution;
  if (!exact || moves[0]?.least !== least) return false;
  if (!before) return true;
  const hasItsMate = (mateWithin ?? Infinity) <= (before.mateWithin ?? Infinity) && (dtm !== null || !before.dtm);
  return hasItsMate && openMoves(solution) <= openMoves(before);
}

/** Whether a caller wants more than was kept: the other moves, or more about the mate. */
function wantsMore(known: Solution, { moves, finish }: SolveOptions): boolean {
  const lacksMate = finish === 'exact' ? known.dtm === null : finish === 'bound' && known.mateWithin === null;
  return (moves !== 'best' && openMoves(known) > 0) || (lacksMate && /^(win|loss)$/.test(known.category));
}

/** The same tablebase, with a `solve` that remembers. Tables and mirrors are still asked first, since they know more. */
export function keepingProofs(tablebase: Tablebase): Tablebase {
  async function solve(fen: string, options: SolveOptions = {}): Promise<Solution> {
    if (options.assume || options.history) return tablebase.solve(fen, options);
    const key = `${fen} ${options.rule50 ?? true}`;
    let isLookedUp = false;
    const onAnswer = (answer: Answer, isComplete: boolean) => {
      isLookedUp = answer.category !== 'unknown';
      options.onAnswer?.(answer, isComplete);
    };
    const best = (solution: Solution): Solution => {
      if (isLookedUp) return solution;
      if (!isWorthKeeping(solution, proofOf(key))) return proofOf(key) ?? solution;
      keep('proofs', [[key, solution], ...proofs().filter(([other]) => other !== key)].slice(0, MOST_KEPT));
      return solution;
    };
    const onBounds = (solution: Solution) => {
      const told = best(solution);
      options.onBounds?.(told);
    };
    const known = proofOf(key);
    const without =
      known && !wantsMore(known, options) ? [...(options.without ?? []), 'proof' as const] : options.without;
    return best(await tablebase.solve(fen, { ...options, without, onAnswer, onBounds }));
  }
  return { ...tablebase, solve };
}
