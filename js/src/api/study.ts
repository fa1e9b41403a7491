// The check of a study. The crate says what has to be proved, and this file shares out the time among those inquiries.
import { unlessMissing } from '../errors.js';
import type { SolveOptions, StudyOptions } from '../options.js';
import type { StudyReport } from '../results.js';
import type { GameText, Inquiry, Proof, StudySettings } from '../rpc/protocol.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';
import { doubt } from './solve/bounds.js';
import { solve } from './solve/index.js';
import { solveSeconds } from './solve/options.js';

/** The share of the time left that one inquiry may take, so that a hard one does not cost the report all the others. */
const SHARE = 0.4;
/** An inquiry that ran out of time is not taken up again with less time than this. */
const LEAST_SECONDS = 0.2;

export const studySettings = (options: StudyOptions): StudySettings =>
  check.defined({
    aim: check.choice('aim', options.aim, ['win', 'draw']),
    side: check.choice('side', options.side, ['white', 'black']),
    mateIn: check.count('mateIn', options.mateIn, 1),
    rule50: check.flag('rule50', options.rule50),
  });

export async function checkStudy(session: Session, call: Call, game: GameText, options: StudyOptions) {
  const [settings, seconds, start] = [studySettings(options), solveSeconds(options.seconds), Date.now()];
  const { missing, signal } = call.options;
  const secondsLeft = (): number => Math.max(0, seconds - (Date.now() - start) / 1000);
  const advance = call.beginAnalysis('');
  const proofs = new Map<Inquiry, Proof>();
  /** The inquiries that ran out of time. The prover keeps its slices, so another try goes on where the last one stopped. */
  const late = new Set<Inquiry>();
  let hasDistances = false;

  async function answer(inquiry: Inquiry): Promise<void> {
    const [allowed, began] = [SHARE * secondsLeft(), Date.now()];
    const onProgress = () => !signal.aborted && advance(seconds < Infinity ? 1 - (secondsLeft() / seconds || 0) : 0);
    const { memoryBytes } = options;
    const asked: SolveOptions = {
      seconds: allowed,
      rule50: !!settings.rule50,
      memoryBytes,
      missing,
      signal,
      onProgress,
    };
    if (inquiry.purpose === 'distances') {
      Object.assign(asked, {
        seconds: secondsLeft(),
        metrics: ['dtm'],
        without: ['mirror', 'proof'],
        mayGet: () => true,
      });
      hasDistances = true;
    }
    const solution = await session.run(asked, (call) => solve(session, call, inquiry.fen, asked, { inquiry }));
    const earlier = proofs.get(inquiry)?.solution;
    if (!earlier || doubt(solution) <= doubt(earlier)) proofs.set(inquiry, { inquiry, solution });
    if (Date.now() - began >= 1000 * allowed && inquiry.purpose !== 'distances') late.add(inquiry);
    else late.delete(inquiry);
  }

  async function report(): Promise<[StudyReport, Inquiry[]]> {
    const known = [...proofs.values()];
    const withTables = (call: Call) => session.fullProber.call('study', game, settings, known, call.readPages);
    const found = hasDistances ? await session.run({ missing: 'fail', signal }, withTables).catch(unlessMissing) : null;
    return found ?? session.fullProber.call('study', game, settings, known, null);
  }

  for (;;) {
    const [found, inquiries] = await report();
    // The end of a line is the easiest part, and its slices serve the earlier positions.
    const next = inquiries.length > 0 ? inquiries.reverse() : secondsLeft() > LEAST_SECONDS ? [...late] : [];
    if (next.length === 0) return found;
    for (const inquiry of next) await answer(inquiry);
  }
}
