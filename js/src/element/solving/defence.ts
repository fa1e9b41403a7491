import type { Solution } from '../../index.js';
import { POINTS, rangeOf } from '../results.js';
import { sharedTablebase } from '../shared.js';
import type { Step } from '../step.js';

/**
 * The opponent's move in a solved position. In a win or a loss that is the solver's first move, which makes progress
 * or resists longest. In a draw the first move may simply give the pawn away, so of the moves that are proved to draw
 * it takes one that keeps the game going: it offers no capture, and repeats no position.
 */
export async function chooseDefence(solution: Solution, line: Step[], seed: number): Promise<string | undefined> {
  const drawing = solution.moves.filter((move) => rangeOf(move).least === POINTS.draw);
  if (rangeOf(solution).least !== POINTS.draw || drawing.length < 2) return solution.moves[0]?.uci;
  const tablebase = await sharedTablebase();
  const scored = await Promise.all(
    drawing.map(async ({ uci, fen, zeroing }, index) => {
      const { key, moves, over } = await tablebase.describe(fen);
      const offersCapture = moves.some(({ san }) => san.includes('x'));
      const repeats = line.some(({ position }) => position.key === key);
      // This is below 1, so it only decides between moves that are otherwise equal.
      const tieBreak = ((seed + line.length + index) % drawing.length) / drawing.length;
      return {
        uci,
        score: -8 * Number(!!over) - 4 * Number(offersCapture) - 2 * Number(repeats) + Number(zeroing) + tieBreak,
      };
    }),
  );
  return scored.sort((a, b) => b.score - a.score)[0]?.uci;
}
