import type { Answer, Category, DistanceMetric, LegalMove } from 'endgame-tablebase';
import { mirror, tablebase } from '../app/tablebase';
import type { Goal } from './course/lesson';

/** How long one position is solved before it is left undecided. */
export const SOLVING_SECONDS = 10;
/** Tables that take no longer than this to get are preferred to the solver, since they know the longest defence. */
const CHEAP_SECONDS = 4;
/** How long a mirror may take before the solver is asked in its place. */
const MIRROR_MS = 8000;

const WORTHS: Partial<Record<Category, Goal | 'loss'>> = {
  win: 'win',
  'cursed-win': 'draw',
  draw: 'draw',
  'blessed-loss': 'draw',
  loss: 'loss',
};

/** The answer from a few pages of the mirror, if there is one and it has the ending. */
async function fromMirror(fen: string, metrics: DistanceMetric[], signal: AbortSignal): Promise<Answer | undefined> {
  if (!mirror.value) return undefined;
  const answer = (await tablebase).probe(fen, { metrics, missing: 'pages', signal }).catch(() => undefined);
  return Promise.race([answer, new Promise<undefined>((resolve) => setTimeout(resolve, MIRROR_MS))]);
}

/** The best that the side to move can reach, under the 50-move rule. It is `unknown` if it has not been proved. */
export async function worthOf(fen: string, signal: AbortSignal): Promise<Goal | 'loss' | 'unknown'> {
  const answer = await fromMirror(fen, [], signal);
  const known = answer && WORTHS[answer.category];
  if (known) return known;
  const { least, most } = await (await tablebase).solve(fen, { moves: 'best', seconds: SOLVING_SECONDS, signal });
  if (least === 'win') return 'win';
  if (most === 'loss') return 'loss';
  return least !== 'loss' && most !== 'win' ? 'draw' : 'unknown';
}

/** A stubborn move in a lost position. After it, the winner is to move. */
export async function defenceIn(fen: string, signal: AbortSignal): Promise<LegalMove | undefined> {
  const known = await fromMirror(fen, ['dtz', 'dtm'], signal);
  if (known) return known.moves[0];
  const tb = await tablebase;
  const { uncovered } = await tb.describe(fen);
  const isCheap = !uncovered && (await tb.plan(fen, { signal })).seconds <= CHEAP_SECONDS;
  const answer = isCheap
    ? await tb.probe(fen, { signal })
    : await tb.solve(fen, { moves: 'best', seconds: SOLVING_SECONDS, signal });
  return answer.moves[0];
}
