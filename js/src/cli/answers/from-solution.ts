// Puts what `solve` has proved into the shape of a probe's answer. A proof has no distances, so they stay `null`.
import type { Answer, Category, Description, LegalMove, MoveAnswer, Solution, Tablebase, Verdict } from '../../node.js';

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

function verdictOf(category: Category, over: Description['over']): Verdict {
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
    dtm: null,
    dtw: null,
    dtc: null,
  };
}

/** `partial` is a probe's answer with some moves unknown. Its distances are kept for the moves that have them. */
export async function answerFromSolution(
  { describe }: Pick<Tablebase, 'describe'>,
  position: Description,
  solution: Solution | undefined,
  partial: Answer | undefined,
): Promise<Answer> {
  if (partial && (!solution || (partial.category !== 'unknown' && !solution.exact))) return partial;
  const category = solution?.category ?? 'unknown';
  const answerMove = async (move: LegalMove & { outcome?: Category }): Promise<MoveAnswer> => {
    const { uci, san, fen, outcome = 'unknown' } = move;
    const probed = partial?.moves.find((other) => other.uci === uci && other.outcome !== 'unknown');
    const isRanked = category !== 'unknown' && (probed ?? { outcome }).outcome !== 'unknown';
    // Without distances no win or loss is known to be the best.
    const rank = !isRanked ? null : (probed?.outcome ?? outcome) !== category ? 0 : category === 'draw' ? 2 : 1;
    const ranking = { rank, note: rank === null ? null : (['?', '*', '!'] as const)[rank] } as const;
    if (probed) return { ...probed, ...ranking };
    const over = san.endsWith('#') ? 'checkmate' : outcome === 'draw' ? (await describe(fen)).over : null;
    const [opposite, score] = OUTCOMES[outcome];
    const flags = { zeroing: fen.split(' ')[4] === '0', conversion: /[x=]/.test(san) };
    return { uci, san, fen, ...flags, ...verdictOf(opposite, over), outcome, ...ranking, score };
  };
  const moves = await Promise.all((solution ?? position).moves.map(answerMove));
  return { fen: position.fen, ...verdictOf(category, position.over), moves };
}
