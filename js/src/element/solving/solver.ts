// Proves results with `solve` where the tables are not at hand. This part of the board is loaded when first needed.
import type { Solution, SolveOptions } from '../../index.js';
import { isAssuming } from '../assumptions.js';
import type { CostGate } from '../cost-gate.js';
import type { Settings } from '../settings.js';
import { mayDownload, page } from '../shared.js';
import type { Step } from '../step.js';
import { chooseDefence } from './defence.js';
import type { SolveStatus } from './views.js';
import * as views from './views.js';

/** How long a position is solved before the visitor has asked for anything, unless the page has set a limit. */
const UNASKED_SECONDS = 10;
/** Each "Solve for longer" takes the next of these. */
const LONGER_SECONDS = [30, 60, 120, 300];
/** The limit for a question that the visitor does not see, such as the check of an author's move. */
const BACKGROUND_SECONDS = 2;
/** A solve is shown only after this time, so that the notice does not flicker for quick work. */
const NOTICE_DELAY_MS = 400;

interface Host {
  readonly settings: Settings;
  readonly gate: CostGate;
  changed(): void;
}

export interface Request {
  moves: 'all' | 'best';
  signal: AbortSignal;
  /** Hears of the bounds whenever they have moved. */
  onBounds(solution: Solution): void;
  /** Whether the board knows all that it needs. The solve then ends, even if it could prove more. */
  isEnough(solution: Solution): boolean;
  /** Called when the visitor has asked for more time. It should solve the step again. */
  resume(): void;
}

const unaskedSeconds = () => page.askAbove?.seconds ?? UNASKED_SECONDS;

/** The end of the queue of the page's solves. The library would count a call's wait for its turn as part of its time. */
let lastSolve: Promise<unknown> = Promise.resolve();

/** Runs `work` after every solve before it. If `signal` fires, it rejects at once, and the queue goes on. */
function enqueue(signal: AbortSignal, work: () => Promise<Solution>): Promise<Solution> {
  const solve = lastSolve.then(work);
  lastSolve = solve.catch(() => {});
  return new Promise((resolve, reject) => {
    const giveUp = () => reject(signal.reason);
    signal.addEventListener('abort', giveUp);
    solve.then(resolve, reject).finally(() => signal.removeEventListener('abort', giveUp));
  });
}

export class Solver {
  readonly views = views;
  readonly chooseDefence = chooseDefence;
  status: SolveStatus | undefined;

  readonly #host: Host;
  /** The time that the visitor has granted for the next solve of a step. */
  #granted: { step: Step; seconds: number } | undefined;

  constructor(host: Host) {
    this.#host = host;
  }

  async #call(
    { position, assume }: Pick<Step, 'assume'> & { position: { fen: string } },
    options: SolveOptions & { signal: AbortSignal },
  ) {
    // With a mirror, the solver downloads the tables of up to four men that help it. It can also do without them.
    const tablebase = await this.#host.gate.tablebase();
    return enqueue(options.signal, () =>
      tablebase.solve(position.fen, {
        rule50: this.#host.settings.rule50,
        missing: mayDownload() ? 'auto' : 'fail',
        assume: isAssuming(assume) ? assume : undefined,
        ...options,
      }),
    );
  }

  /** Solves a position for a moment, and shows nothing. */
  glance(step: Pick<Step, 'assume'> & { position: { fen: string } }, signal: AbortSignal): Promise<Solution> {
    return this.#call(step, { moves: 'best', seconds: Math.min(BACKGROUND_SECONDS, unaskedSeconds()), signal });
  }

  /** Solves the position shown until that is enough, the time is up or the visitor stops it. Then it offers more. */
  async solve(step: Step, { moves, signal, onBounds, isEnough, resume }: Request): Promise<void> {
    const seconds = this.#granted?.step === step ? this.#granted.seconds : unaskedSeconds();
    this.#granted = undefined;
    const start = performance.now();
    const work = new AbortController();
    const stop = () => work.abort();
    const hear = (solution: Solution) => {
      if (work.signal.aborted) return;
      onBounds(solution);
      if (isEnough(solution)) stop();
    };
    signal.addEventListener('abort', stop);
    this.#show(undefined);
    const running = { step, stop };
    const timer = setTimeout(() => work.signal.aborted || this.#show(running), NOTICE_DELAY_MS);
    try {
      // The verdict is proved first, and the other moves in a second turn, so that every board of a page gets one soon.
      const options = { seconds, signal: work.signal, onBounds: hear };
      if (moves === 'best' || !step.solution?.exact) hear(await this.#call(step, { ...options, moves: 'best' }));
      if (moves === 'all' && step.solution?.exact) hear(await this.#call(step, { ...options, moves }));
    } catch (error) {
      if (!work.signal.aborted) throw error;
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', stop);
      if (this.status === running) this.#show(undefined);
    }
    signal.throwIfAborted();
    if (step.solution && isEnough(step.solution)) return;

    // Once the position is exact, the library does not say why some moves are still open. If time was left, it is memory.
    const isOutOfTime = work.signal.aborted || performance.now() - start >= 900 * seconds;
    const longer = LONGER_SECONDS.find((next) => next > seconds) ?? seconds;
    const goOn = () => {
      this.#granted = { step, seconds: longer };
      resume();
    };
    this.#show({ step, stopped: step.solution?.stopped ?? (isOutOfTime ? 'time' : 'memory'), seconds: longer, goOn });
    signal.addEventListener('abort', () => this.status?.step === step && this.#show(undefined));
  }

  #show(status: SolveStatus | undefined): void {
    this.status = status;
    this.#host.changed();
  }
}
