// Asks `solve` about the board's positions, and shows that it is at work.
import { doubt, hasBestMove } from '../../api/solve/bounds.js';
import type { Plan, Solution, SolveOptions } from '../../index.js';
import { whenAborted } from '../../util/async.js';
import { mayProve, page } from '../shared.js';
import { fullAnswer, type Step } from '../step.js';
import { isAssuming } from './assumptions.js';
import type { CostGate, CostHost } from './cost-gate.js';
import type { SolveStatus } from './views.js';

/** How long a position is proved before the visitor has asked for anything, unless the page has set a limit. */
const UNASKED_SECONDS = 10;
/** Each "Solve for longer" takes the next of these. */
const LONGER_SECONDS = [30, 60, 120, 300];
/** The limit for a question that the visitor does not see, such as the check of an author's move. */
const BACKGROUND_SECONDS = 2;
/** A solve is shown only after this time, so that the notice does not flicker for quick work. */
const NOTICE_DELAY_MS = 400;

/** The board, as far as solving needs it. */
export interface SolverHost extends CostHost {
  readonly gate: CostGate;
}

export interface SolveRequest
  extends Pick<SolveOptions, 'metrics' | 'history' | 'style' | 'seed' | 'finish' | 'onBounds' | 'onAnswer'> {
  moves: 'all' | 'best';
  signal: AbortSignal;
  /** Whether the board knows all that it needs, so that a proof can end early. By default it needs a best move. */
  isEnough?: ((solution: Solution) => boolean) | undefined;
  /** Whether costly tables are offered for their distances, and not only where no proof is found. */
  wantsDistances: boolean;
  /** Whether the proof goes on until it has the exact distance to mate. Tables are then offered if it finds no bound. */
  wantsMate?: boolean;
}

export const unaskedSeconds = (): number => page.askAbove?.seconds ?? UNASKED_SECONDS;

export class Solver {
  status: SolveStatus | undefined;

  readonly #host: SolverHost;
  /** The time that the visitor has granted for the next solve of a step. */
  #granted: { step: Step; seconds: number } | undefined;

  constructor(host: SolverHost) {
    this.#host = host;
  }

  async #call(fen: string, assume: Step['assume'], options: SolveOptions): Promise<Solution> {
    const { gate, settings } = this.#host;
    const terms = { rule50: settings.rule50, assume: mayProve() && isAssuming(assume) ? assume : undefined };
    return (await gate.tablebase()).solve(fen, { ...terms, waitForTurn: true, ...options });
  }

  /** Solves a position for a moment, and shows nothing. */
  glance(fen: string, assume: Step['assume'], options: SolveOptions): Promise<Solution> {
    const seconds = Math.min(BACKGROUND_SECONDS, unaskedSeconds());
    return this.#call(fen, assume, { ...this.#host.gate.limits(), moves: 'best', metrics: [], seconds, ...options });
  }

  /** Fills in a step until that is enough, the time is up or the visitor stops it. Then it offers what would give more. */
  async solve(
    step: Step,
    { moves, signal, isEnough, wantsDistances, wantsMate, ...asked }: SolveRequest,
  ): Promise<void> {
    const { gate, settings } = this.#host;
    const seconds = this.#granted?.step === step ? this.#granted.seconds : unaskedSeconds();
    this.#granted = undefined;
    const [start, work] = [performance.now(), new AbortController()];
    const hasEnough = () => !!step.solution && (isEnough ?? hasBestMove)(step.solution);
    const lacks = (distance: 'dtm' | 'mateWithin') =>
      !!wantsMate &&
      /^(win|loss)$/.test(step.solution?.category ?? '') &&
      step.solution?.[distance] === null &&
      !step.solution.assumed &&
      !step.end;
    const stop = () => work.abort();
    const hear = (solution: Solution) => {
      if (work.signal.aborted || (step.solution && doubt(solution) > doubt(step.solution))) return;
      asked.onBounds?.(solution);
      if (isEnough?.(solution) && !fullAnswer(step) && !lacks('dtm')) stop();
    };
    let costly: Plan | undefined;
    const limits = gate.limits((plan, isComplete) => {
      costly = plan;
      // One offer covers all. Under `accept-cost` a long build would slow the proof down, so it waits for that.
      const isOffered = isComplete && wantsDistances && !settings.acceptCost;
      if (isOffered || gate.isAccepted(plan)) void gate.offer(plan, signal);
    });
    const options: SolveOptions = {
      ...limits,
      ...asked,
      ...(hasEnough() && !lacks('dtm') && { without: [...(limits.without ?? []), 'proof'] }),
      seconds,
      signal: work.signal,
      onBounds: hear,
      onAnswer(answer, isComplete) {
        costly = undefined;
        gate.withdraw();
        asked.onAnswer?.(answer, isComplete);
      },
    };

    whenAborted(signal, stop);
    this.#show(undefined);
    const running = { step, stop };
    const timer = setTimeout(() => work.signal.aborted || !mayProve() || this.#show(running), NOTICE_DELAY_MS);
    const call = (moves: 'all' | 'best', finish = asked.finish) =>
      gate.watching(signal, (onProgress) =>
        this.#call(step.position.fen, step.assume, { ...options, moves, finish, onProgress }),
      );
    try {
      // The verdict is proved first, and the other moves in a second turn, so that every board of a page gets one soon.
      hear(await call('best'));
      if (moves === 'all' && step.solution?.exact && (!hasEnough() || lacks('dtm')))
        hear(await call('all', wantsMate ? 'bound' : 'verdict'));
      if (lacks('dtm')) hear(await call('best', 'exact'));
    } catch (error) {
      if (!work.signal.aborted) throw error;
    } finally {
      clearTimeout(timer);
      if (this.status === running) this.#show(undefined);
    }
    signal.throwIfAborted();
    if (costly && (wantsDistances || lacks('mateWithin') || settings.acceptCost || !hasEnough()))
      void gate.offer(costly, signal);
    if (hasEnough() || fullAnswer(step) || !mayProve()) return;

    // Once the position is exact, the library does not say why some moves are still open. If time was left, it is memory.
    const isOutOfTime = work.signal.aborted || performance.now() - start >= 900 * seconds;
    const longer = LONGER_SECONDS.find((next) => next > seconds) ?? seconds;
    const goOn = () => {
      this.#granted = { step, seconds: longer };
      this.#host.resume();
    };
    this.#show({ step, stopped: step.solution?.stopped ?? (isOutOfTime ? 'time' : 'memory'), seconds: longer, goOn });
    whenAborted(signal, () => this.status?.step === step && this.#show(undefined));
  }

  #show(status: SolveStatus | undefined): void {
    this.status = status;
    this.#host.changed();
  }
}
