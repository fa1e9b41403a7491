// Puts a solution into the shape of a probe's answer. Of the distances, a proof knows at most the one to mate.
import type { Answer, Category, Description, MoveAnswer, Solution, SolvedMove, Verdict } from '../../results.js';
import type { Tablebase } from '../../tablebase.js';
import { isBelow } from './bounds.js';

/** What `solve` has given, and the last that it said to `onAnswer`. */
export interface Solved {
  solution: Solution;
  answer?: Answer | undefined;
}

export const isDecided = ({ category, moves }: Answer): boolean =>
  category !== 'unknown' && moves.every((move) => move.category !== 'unknown');

/** For each result, the opponent's, and the `score` of a move whose distance is not known. */
const OUTCOMES: Record<Category, [opposite: Category, score: number]> = {
  win: ['loss', 30_001],
  'syzygy-win': ['syzygy-loss', 20_001],
  'cursed-win': ['blessed-loss', 10_001],
  draw: ['draw', 0],
  unknown: ['unknown', -1],
  'blessed-loss': ['cursed-win', -10_001],
  'syzygy-loss': ['syzygy-win', -20_001],
  loss: ['win', -30_001],
};

function verdictOf(category: Category, over: Description['over'], dtm: number | null): Verdict {
  const dtz = over === 'checkmate' ? -1 : category === 'draw' ? 0 : null;
  return {
    category,
    checkmate: over === 'checkmate',
    stalemate: over === 'stalemate',
    insufficient_material: over === 'insufficient-material',
    variant_win: false,
    variant_loss: false,
    dtz,
    precise_dtz: dtz,
    dtm: category === 'draw' ? null : dtm,
    dtw: null,
    dtc: null,
  };
}

/** The tables' own answer is kept for each move that they know. */
export async function asAnswer(
  { describe }: Pick<Tablebase, 'describe'>,
  { solution, answer }: Solved,
): Promise<Answer> {
  const { fen, category, exact, most } = solution;
  if (answer && (isDecided(answer) || (answer.category !== 'unknown' && !exact))) return answer;
  const answerMove = async ({ uci, san, fen, zeroing, outcome, dtm }: SolvedMove): Promise<MoveAnswer> => {
    // Without distances no win or loss is known to be the best.
    const rank = !exact || outcome === 'unknown' ? null : outcome !== category ? 0 : category === 'draw' ? 2 : 1;
    const ranking = { rank, note: rank === null ? null : (['?', '*', '!'] as const)[rank] } as const;
    const probed = answer?.moves.find((other) => other.uci === uci && other.outcome === outcome);
    if (probed) return { ...probed, ...ranking };
    const over = san.endsWith('#') ? 'checkmate' : outcome === 'draw' ? (await describe(fen)).over : null;
    const [opposite, score] = OUTCOMES[outcome];
    const conversion = /[x=]/.test(san);
    return { uci, san, fen, zeroing, conversion, ...verdictOf(opposite, over, dtm), outcome, ...ranking, score };
  };
  // As in a probe, a move that is not known comes before every move that it may be better than.
  const mayBeBest = (move: SolvedMove) => !exact && move.outcome === 'unknown' && !isBelow(move.most, most);
  const ordered = [...solution.moves.filter(mayBeBest), ...solution.moves.filter((move) => !mayBeBest(move))];
  const own = answer?.category === category ? answer : verdictOf(category, (await describe(fen)).over, solution.dtm);
  return { ...own, fen, moves: await Promise.all(ordered.map(answerMove)) };
}
