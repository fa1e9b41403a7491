// Keeps the results that were proved lately, so that a reload does not prove them again.
import type { Answer, Solution, SolveOptions, Tablebase } from 'endgame-tablebase';
import { keep, kept } from './kept';

const MOST_KEPT = 20;

type Proof = [key: string, solution: Solution];

const proofs = (): Proof[] => kept('proofs', (value) => (Array.isArray(value) ? value : undefined)) ?? [];

/** A proof may rest on a table that has since turned out to be wrong. */
export const forgetProofs = (): void => keep('proofs', undefined);

const isWhole = ({ exact, moves }: Solution): boolean => exact && moves.every(({ least, most }) => least === most);

/** The same tablebase, with a `solve` that remembers. Tables and mirrors are still asked, since they may know more. */
export function keepingProofs(tablebase: Tablebase): Tablebase {
  async function solve(fen: string, options: SolveOptions = {}): Promise<Solution> {
    if (options.assume || options.history) return tablebase.solve(fen, options);
    const key = `${fen} ${options.rule50 ?? true}`;
    const known = proofs().find(([other]) => other === key)?.[1];
    let isLookedUp = false;
    const onAnswer = (answer: Answer, isComplete: boolean) => {
      isLookedUp = answer.category !== 'unknown';
      options.onAnswer?.(answer, isComplete);
    };
    const onBounds = (solution: Solution) => {
      const isNews =
        !isLookedUp && isWhole(solution) && (solution.mateWithin ?? Infinity) <= (known?.mateWithin ?? Infinity);
      if (isNews) keep('proofs', [[key, solution], ...proofs().filter(([other]) => other !== key)].slice(0, MOST_KEPT));
      options.onBounds?.(known && !isLookedUp && !isNews ? known : solution);
    };
    if (known) options.onBounds?.(known);
    // Only a mate that is wanted and not yet known is worth more work.
    const wantsMore = options.finish === 'exact' || (options.finish === 'bound' && known?.mateWithin === null);
    const without = known && !wantsMore ? [...(options.without ?? []), 'proof' as const] : options.without;
    const solution = await tablebase.solve(fen, { ...options, without, onAnswer, onBounds });
    return isLookedUp ? solution : (proofs().find(([other]) => other === key)?.[1] ?? solution);
  }
  return { ...tablebase, solve };
}
