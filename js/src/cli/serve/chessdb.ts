// The Chess Cloud Database's `/cdb.php`, as it answers for a position in its tablebases.
import { lichessAnswer } from '../../api/lichess-moves.js';
import { hasCode } from '../../errors.js';
import type { Answer, Category, MoveAnswer } from '../../node.js';
import type { Asker } from './asker.js';

/** One answer in its two forms. */
export interface Reply {
  json: object;
  text: string;
}

/** A score is this less the distance. A win that the 50-move rule may spoil scores as a cursed one. */
const SCORES: Partial<Record<Category, number>> = {
  win: 25_000,
  'syzygy-win': 20_000,
  'cursed-win': 20_000,
  draw: 0,
  'blessed-loss': -20_000,
  'syzygy-loss': -20_000,
  loss: -25_000,
};
const MATE_SCORE = 30_000;
/** A result that `solve` proved has no distance. It scores as if it were this far, which no clean win is. */
const UNKNOWN_DISTANCE = 1000;

export const status = (word: string): Reply => ({ json: { status: word }, text: word });
const ok = (fields: object, text: string): Reply => ({ json: { status: 'ok', ...fields }, text });

/** As PHP reads a flag. */
export const isTrue = (value: string | null | undefined): boolean => /^(1|true|on|yes)$/i.test(value?.trim() ?? '');

interface Scored {
  uci: string;
  san: string;
  score: number | '??';
  rank: number;
  note: string;
}

function scoreMoves({ moves }: Answer, byMate: boolean): Scored[] {
  const distance = (move: MoveAnswer): number | null =>
    byMate ? (move.checkmate ? 1 : move.dtm && Math.abs(move.dtm) + 1) : move.dtz && Math.abs(move.dtz);
  // Moves that agree in this are equally good.
  const kind = (move: MoveAnswer) => [move.outcome, distance(move), !byMate && move.zeroing, move.checkmate].join();
  const [best] = moves;
  return moves.map((move) => {
    const { uci, san, outcome } = move;
    const [base, plies] = [SCORES[outcome], distance(move)];
    if (base === undefined || !best) return { uci, san, score: '??', rank: 0, note: '? (??-??)' };
    const sign = Math.sign(base);
    const isMate = byMate && Math.abs(base) === SCORES.win && plies !== null;
    const score = (isMate ? sign * MATE_SCORE : base) - sign * (plies ?? UNKNOWN_DISTANCE);
    const isBest = kind(move) === kind(best) && (plies !== null || sign === 0 || move === best);
    const rank = isBest ? 2 : sign === Math.sign(SCORES[best.outcome] ?? 0) ? 1 : 0;
    const steps = sign === 0 || (!byMate && (move.zeroing || move.checkmate)) ? 0 : plies;
    const result = `${'LDW'[sign + 1]}${isMate ? '-M' : ''}-${steps === null ? '????' : String(steps).padStart(4, '0')}`;
    return { uci, san, score, rank, note: `${'?*!'[rank]} (${result})` };
  });
}

type Action = (answer: Answer, moves: Scored[], params: URLSearchParams) => Reply;

/** The first move, if the position's result is known. Else the reply that says why there is none. */
function withBest(reply: (best: Scored, answer: Answer) => Reply): Action {
  return (answer, [best]) => (best && answer.category !== 'unknown' ? reply(best, answer) : noMoves(answer));
}

const noMoves = ({ checkmate, stalemate }: Answer): Reply =>
  status(checkmate ? 'checkmate' : stalemate ? 'stalemate' : 'unknown');

const queryAll: Action = (answer, moves, params) => {
  // A client takes the first move for the best, so no score is given until that is proved.
  const shown =
    answer.category === 'unknown' ? moves.map((move) => ({ ...move, score: '??', rank: 0, note: '? (??-??)' })) : moves;
  const listed = isTrue(params.get('showall')) ? shown : shown.filter(({ score }) => score !== '??');
  if (listed.length === 0) return noMoves(answer);
  const text = listed.map(({ uci, score, rank, note }) => `move:${uci},score:${score},rank:${rank},note:${note}`);
  return ok({ moves: listed }, text.join('|'));
};

/** In a draw it names every move that holds it, for an engine to choose from. */
const queryBest: Action = ({ category }, moves) => {
  const [best] = moves;
  if (!best || category === 'unknown') return status('nobestmove');
  if (best.score !== 0) return ok({ egtb: best.uci }, `egtb:${best.uci}`);
  const drawing = moves.filter(({ score }) => score === 0).map(({ uci, san }) => ({ uci, san }));
  return ok({ search_moves: drawing }, drawing.map(({ uci }) => `search:${uci}`).join('|'));
};

/** For its tablebases that server gives a line of one move, and as `depth` the DTZ after it. */
const queryLine = withBest(({ uci, san, score }, { moves }) => {
  const depth = moves[0]?.dtz ?? 0;
  return ok({ score, depth, pv: [uci], pvSAN: [san] }, `score:${score},depth:${depth},pv:${uci}`);
});

const ACTIONS = new Map<string, Action>([
  ['queryall', queryAll],
  ...['querybest', 'query', 'querysearch', 'querylearn'].map((name) => [name, queryBest] as const),
  ['queryscore', withBest(({ score }) => ok({ eval: score }, `eval:${score}`))],
  ['querypv', queryLine],
]);

const QUEUED = { queued: status('ok'), trivial: { json: {}, text: '' }, full: status('rate limit exceeded') };

export async function answerAsChessdb(asker: Asker, params: URLSearchParams): Promise<Reply> {
  // That server drops the counters of a FEN, and so ignores the clock.
  const fen = params.get('board')?.replace(/([\s_](?:-|[a-h][36]))[\s_]+\d+([\s_]+\d+)?\s*$/, '$1');
  const name = params.get('action') ?? '';
  const action = ACTIONS.get(name);
  if (!fen || (!action && name !== 'queue' && name !== 'store')) return status('invalid parameters');
  const reply = async (): Promise<Reply> => {
    if (!action) return QUEUED[await asker.queue(fen)];
    const wantsMate = params.get('egtbmetric')?.toLowerCase() === 'dtm';
    const found = await asker.answer(fen, wantsMate ? ['dtz', 'dtm'] : ['dtz'], isTrue(params.get('learn') ?? '1'));
    // It takes its answers from a server like Lichess's, which in a draw puts captures first.
    const answer = found.category === 'draw' ? lichessAnswer(found) : found;
    return action(answer, scoreMoves(answer, wantsMate && matesInTime(answer)), params);
  };
  const { json, text } = await reply().catch((error) => {
    if (!hasCode(error, 'invalid-fen', 'illegal-position')) throw error;
    return status('invalid board');
  });
  // That server ends its text with a zero byte, and clients cut it off.
  return { json, text: `${text}\0` };
}

/** Only then are the moves ordered by DTM. Otherwise the quickest mate may run into the 50-move rule. */
function matesInTime({ fen, dtm }: Answer): boolean {
  return dtm !== null && Math.abs(dtm) + Number(fen.split(' ')[4]) <= 100;
}
