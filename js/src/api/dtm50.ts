// Mate under the 50-move rule. Most values follow from a probe with DTM, and a worker solves the rest.

import type { Metric } from '../options.js';
import type { WorkerHandle } from '../pool/handle.js';
import type { Answer, Mainline, MoveAnswer, Verdict } from '../results.js';
import type { Lacking } from '../rpc/protocol.js';
import { FIFTY_MOVES } from '../util/rules.js';
import type { TableId } from '../util/table-id.js';
import type { Call, Session } from './session.js';

/** The `score` of a win, before its distance is taken off. */
const WIN_SCORE = 40_000;

/** DTM50 where a verdict under the 50-move rule shows it, and otherwise `undefined`. */
function plainValue({ category, checkmate, dtm }: Verdict, fen: string): number | null | undefined {
  if (checkmate || category === 'unknown') return null;
  if (category === 'draw' || category === 'cursed-win' || category === 'blessed-loss') return 0;
  return dtm !== null && Math.abs(dtm) + Number(fen.split(' ')[4]) <= FIFTY_MOVES ? dtm : undefined;
}

/** Asks the worker, and gives it each table that it turns out to lack. */
async function workOut<T>(
  session: Session,
  call: Call,
  ask: (worker: WorkerHandle) => Promise<T | Lacking>,
): Promise<T> {
  const tables = new Set<TableId>();
  for (;;) {
    const result = await call.analyse('', [...tables], ask, 'dtm50');
    if (!isLacking(result)) return result;
    if (tables.has(result.lacking)) throw new Error(`the worker lacks ${result.lacking}, which it was given.`);
    for (const table of await session.prober.call('tablesToRead', [result.lacking])) tables.add(table);
  }
}

const isLacking = (result: unknown): result is Lacking => 'lacking' in (result as object);

/** Scores, ranks and orders the moves that keep a clean win or loss by DTM50, in place of the probe's metric. */
function reordered(moves: MoveAnswer[]): MoveAnswer[] {
  const outcomes = [...new Set(moves.map(({ outcome }) => outcome))];
  return outcomes.flatMap((outcome) => {
    const alike = moves.filter((move) => move.outcome === outcome);
    if ((outcome !== 'win' && outcome !== 'loss') || alike.some((move) => !move.dtm50 && !move.checkmate)) return alike;
    const scoreOf = ({ dtm50 }: MoveAnswer) =>
      (outcome === 'win' ? 1 : -1) * (WIN_SCORE - (dtm50 ? Math.abs(dtm50) + 1 : 0));
    const best = Math.max(...alike.map(scoreOf));
    const scored = alike.map((move): MoveAnswer => {
      const score = scoreOf(move);
      if (!move.rank) return { ...move, score };
      return score === best ? { ...move, score, rank: 2, note: '!' } : { ...move, score, rank: 1, note: '*' };
    });
    return scored.sort((a, b) => b.score - a.score);
  });
}

/** An answer with `dtm50` beside `metrics`. `probe` gives the position's answer in other metrics. */
export async function probeWithDtm50(
  session: Session,
  call: Call,
  { metrics, rule50 }: { metrics: readonly Metric[]; rule50: boolean },
  probe: (metrics: Metric[], rule50: boolean) => Promise<Answer>,
): Promise<Answer> {
  const answer = await probe([...new Set([...metrics, 'dtm' as const])], rule50);
  const timed = rule50 ? answer : await probe(['dtm'], true);
  const values = new Map([...timed.moves, timed].map((value) => [value.fen, plainValue(value, value.fen)]));
  const open = [...values].flatMap(([fen, value]) => (value === undefined ? fen : []));
  const solved = open.length > 0 ? await workOut(session, call, (worker) => worker.call('dtm50', open)) : [];
  for (const [index, fen] of open.entries()) values.set(fen, solved[index]);

  const shown = <T extends Answer | MoveAnswer>(value: T): T => ({
    ...value,
    dtm: metrics.includes('dtm') ? value.dtm : null,
    dtm50: values.get(value.fen) ?? null,
  });
  const moves = answer.moves.map(shown);
  return { ...shown(answer), moves: rule50 ? reordered(moves) : moves };
}

export async function mainlineByDtm50(session: Session, call: Call, fen: string): Promise<Mainline> {
  const verdictOf = (fen: string) =>
    session.prober.call('verdict', fen, { metrics: ['dtz', 'dtm'], rule50: true, partial: false }, call.readPages);
  const start = await verdictOf(fen);
  const moves = await workOut(session, call, (worker) => worker.call('dtm50Line', fen));
  const mainline = await Promise.all(
    moves.map(async (move, index) => {
      const { dtz, precise_dtz, dtm } = await verdictOf(move.fen);
      const left = moves.length - 1 - index;
      return { ...move, dtz, precise_dtz, dtm, dtc: null, dtm50: left === 0 ? null : left % 2 === 1 ? left : -left };
    }),
  );
  const last = await session.prober.call('describe', moves[moves.length - 1]?.fen ?? fen);
  const winner = last.over !== 'checkmate' ? null : last.turn === 'white' ? 'b' : 'w';
  return { mainline, winner, dtz: start.dtz, precise_dtz: start.precise_dtz, stopped: null };
}
