// An engine's move where no best move is proved. This file is loaded when `hint` is first called.
import { UciClient } from '../engine/client.js';
import { hasCode, refuse, TablebaseError } from '../errors.js';
import type { HintOptions } from '../options.js';
import type { Hint, LegalMove, Solution } from '../results.js';
import type { Tablebase } from '../tablebase.js';
import { whenAborted } from '../util/async.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';
import { movesInPlay } from './solve/bounds.js';

const USUAL_SECONDS = 2;
const MOST_SECONDS = 86_400;
/** An engine that overruns its time by this much is told to stop. */
const GRACE_MS = 1000;

function secondsOf(name: string, value: number | undefined): number {
  const seconds = value ?? USUAL_SECONDS;
  const isValid = typeof seconds === 'number' && seconds >= 0 && seconds <= MOST_SECONDS;
  return isValid ? seconds : refuse(name, `a number from 0 to ${MOST_SECONDS}`, value);
}

/** A caller's solution is used only if it is about this position, and holds in real chess. */
function checkedSolution(solution: Solution, fen: string): Solution {
  if (solution.fen !== fen || !Array.isArray(solution.moves))
    refuse('solution', `what solve gave for ${fen}`, solution);
  if (solution.assumed)
    throw new TablebaseError('unsupported', 'A hint cannot use a solution that rests on assumptions.');
  return solution;
}

/** The moves of an engine's line, as far as they are legal. */
async function legalLine(tablebase: Tablebase, fen: string, ucis: string[]): Promise<LegalMove[]> {
  const line: LegalMove[] = [];
  for (const uci of ucis) {
    const move = await tablebase.parseMove(line[line.length - 1]?.fen ?? fen, uci);
    if (!move) break;
    line.push(move);
  }
  return line;
}

/** Lets the engine choose among `moves`. */
async function search(client: UciClient, fen: string, moves: string[], seconds: number) {
  const milliseconds = Math.max(1, Math.round(1000 * seconds));
  const overdue = new AbortController();
  const timer = setTimeout(() => overdue.abort(), milliseconds + GRACE_MS);
  const go = `movetime ${milliseconds} searchmoves ${moves.join(' ')}`;
  return client.search({ position: `fen ${fen}`, go, stop: overdue.signal }).finally(() => clearTimeout(timer));
}

export async function hint(
  session: Session,
  tablebase: Tablebase,
  { options: request }: Call,
  text: string,
  options: Partial<HintOptions>,
): Promise<Hint> {
  const { memoryBytes, solution: given } = options;
  const seconds = secondsOf('seconds', options.seconds);
  const rule50 = check.flag('rule50', options.rule50) ?? true;
  const solving = { ...request, rule50, memoryBytes, seconds: secondsOf('solveSeconds', options.solveSeconds) };
  const named = options.engine ?? undefined;
  const engine = await session.platform.engine(named);
  const { fen } = await tablebase.describe(text);
  const solution = given ? checkedSolution(given, fen) : await tablebase.solve(fen, { ...solving, finish: 'quick' });

  const [first] = solution.moves;
  const inPlay = movesInPlay(solution.moves);
  if (!first || first.least === solution.most || inPlay.every(({ least, most }) => least === most)) {
    return { solution, move: first ?? null, estimate: null, notice: null };
  }

  // An engine that the caller has named must work. The usual one may just not be there.
  const client = await (engine && UciClient.start(engine, request.signal))?.catch((error) => {
    if (named !== undefined || !hasCode(error, 'unsupported')) throw error;
  });
  if (!client) {
    const notice = `No best move is proved, and there is no engine to estimate one. ${session.platform.engineAdvice}`;
    return { solution, move: null, estimate: null, notice };
  }
  // The signal fires when the call ends, for whatever reason.
  whenAborted(request.signal, () => client.close());
  const searched = inPlay.map(({ uci }) => uci);
  // An engine always applies the 50-move rule. The nearest that it comes to ignoring it is a clock at zero.
  const position = rule50 ? fen : fen.replace(/ \d+ (\d+)$/, ' 0 $1');
  const { bestMove, lines } = await search(client, position, searched, seconds);
  const move = inPlay.find(({ uci }) => uci === bestMove);
  if (!move) {
    const fault = bestMove ? `chose ${bestMove}, which is not among the moves that it was given` : 'gave no move';
    throw new TablebaseError('unsupported', `The engine ${fault}.`);
  }
  const report = lines.find(({ pv }) => pv[0] === move.uci);
  const line = await legalLine(tablebase, fen, report?.pv ?? [move.uci]);
  const estimate = { engine: client.name, score: report?.score ?? null, depth: report?.depth ?? 0, line, searched };
  return { solution, move, estimate, notice: null };
}
