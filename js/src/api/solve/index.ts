// `solve`: the best that can be told of a position in so many seconds. Every other feature is written on top of it.
import { refuse } from '../../errors.js';
import type { DistanceMetric, SolveOptions } from '../../options.js';
import type { Description, Solution, SolvedMove } from '../../results.js';
import type { Inquiry } from '../../rpc/protocol.js';
import { notify } from '../../util/async.js';
import * as check from '../check.js';
import type { Call, Session } from '../session.js';
import { doubt, hasBestMove, isPlayable } from './bounds.js';
import { assumptions, finishOf, sourceSettings } from './options.js';
import { onNews, Question, type Subject } from './question.js';
import { askSources } from './sources.js';

/** What the package's own features may ask besides. */
export interface Particulars {
  /** A review's or a study's question, in place of `moves`. */
  inquiry?: Inquiry;
  /** The one distance that orders the moves. */
  order?: DistanceMetric;
  /** The tables for the distances are got, whatever they cost. */
  waitsForTables?: boolean;
  /** Further positions have to be answered within the same time. */
  isOneOfMany?: boolean;
}

function isSettled(solution: Solution, { purpose, moves: named }: Inquiry): boolean {
  if (named) return solution.moves.every((move) => !named.includes(move.uci) || isPlayable(move));
  return purpose === 'all-moves' ? solution.moves.every(isPlayable) : hasBestMove(solution);
}

/** Turns moves as a user has written them into UCI. */
export function readMoves({ prober }: Session, { fen }: Description, moves: readonly string[]): Promise<string[]> {
  const read = async (text: string) =>
    (await prober.call('parseMove', fen, check.text('A move', text)))?.uci ??
    refuse('Each of moves', 'a legal move', text);
  return Promise.all(moves.map(read));
}

async function inquiryOf(session: Session, position: Description, moves: SolveOptions['moves']): Promise<Inquiry> {
  const named = Array.isArray(moves) ? await readMoves(session, position, moves) : null;
  const which = named ? 'all' : check.choice('moves', moves as 'all' | 'best' | undefined, ['all', 'best']);
  const purpose = which === 'best' ? 'result' : 'all-moves';
  return { fen: position.fen, purpose, moves: named, within: { least: 'loss', most: 'win' }, avoid: [] };
}

const knownOf = ({ least, most, dtz, dtm, mateWithin }: Solution | SolvedMove) => [least, most, dtz, dtm, mateWithin];

const boundsOf = (solution: Solution): string =>
  [solution.assumed, knownOf(solution), ...solution.moves.map((move) => `${move.uci} ${knownOf(move)}`).sort()].join();

/** Whether a position of a game has occurred twice. */
const hasRepeated = (fens: readonly string[]): boolean =>
  new Set(fens.map((fen) => fen.trim().split(/\s+/, 2).join())).size < fens.length;

export async function solve(
  session: Session,
  call: Call,
  text: string,
  options: SolveOptions,
  { order, ...particulars }: Particulars = {},
): Promise<Solution> {
  const assume = assumptions(options.assume);
  const isAssuming = Object.values(assume).some((list) => list.some((item) => item !== false));
  // No table knows of assumptions, or of positions to avoid.
  const needsProof = isAssuming || !!particulars.inquiry?.avoid.length;
  const settings = { ...sourceSettings(options), needsProof, waitsForTables: !!particulars.waitsForTables };
  // An analysis needs distances only for its lines and mates.
  const purpose = particulars.inquiry?.purpose;
  if (purpose && purpose !== 'line' && purpose !== 'distances') settings.metrics = [];
  if (particulars.isOneOfMany || purpose) settings.finishingShare = 1 / 3;
  const finish = purpose ? (purpose === 'line' ? 'quick' : 'verdict') : finishOf(options);
  const onAnswer = check.callback('onAnswer', options.onAnswer);
  const choice = check.defined({
    style: check.choice('style', options.style, ['perfect', 'testing']),
    history: check.texts('history', options.history),
    seed: check.seed(options.seed),
    rule50: settings.rule50,
    order,
    finish,
  });
  const report = onNews(check.callback('onBounds', options.onBounds), boundsOf);
  const position = await session.prober.call('describe', check.fen(text));
  const inquiry = particulars.inquiry ?? (await inquiryOf(session, position, options.moves));
  let hasStarted = false;

  const subject: Subject<Solution> = {
    report,
    isSettled: (solution) => isSettled(solution, inquiry),
    lacksDistance: ({ category, dtm, moves }) =>
      /^(win|loss)$/.test(category) &&
      dtm === null &&
      moves.length > 0 &&
      settings.metrics.includes('dtm') &&
      !/^(verdict|quick)$/.test(finish),
    // A repetition may spoil any one win, so after one the prover sets out to prove every move.
    isEnough: (solution) =>
      solution.least === 'win' &&
      isSettled(solution, inquiry) &&
      hasRepeated([...(choice.history ?? []), position.fen]),
    async lookUp(metrics, read) {
      const [solution, answer] = await session.prober.call('lookUp', position.fen, { ...choice, metrics }, read);
      if (read && !call.options.signal.aborted)
        notify(() => onAnswer?.(answer, metrics.length === settings.metrics.length), null);
      return solution;
    },
    async startProof(worker, memoryBytes, known) {
      const isUsable = !needsProof && (session.tables.trustsMirror || !session.tables.pageMirror);
      await worker.call('startSolving', { inquiry, memoryBytes, ...assume }, choice, isUsable ? known : null);
      const earlier = hasStarted ? known : undefined;
      hasStarted = true;
      return async () => {
        const solution = await worker.call('solution');
        // After a new start, the bounds from before it stand until the proof has caught up with them.
        return earlier && doubt(solution) > doubt(earlier) ? { ...earlier, stopped: solution.stopped } : solution;
      };
    },
  };
  const known = await askSources(new Question(session, call, settings, position, subject));
  const solution = known.exact ? { ...known, stopped: null } : known;
  report(solution);
  return solution;
}
