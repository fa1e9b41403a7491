import { LRUCache } from 'lru-cache';
import type { Solved } from '../../api/solve/as-answer.js';
import { doubt } from '../../api/solve/bounds.js';
import type { Solution, Tablebase } from '../../node.js';
import { isAbort, limiter } from '../../util/async.js';
import type { Deadline } from './deadline.js';

const KEPT_PROOFS = 2000;
/** The time that a position gets in the background. */
const BACKGROUND_SECONDS = 30;

/** Remembers what was proved, and proves more in the background. That gives way whenever an answer is waited for. */
export class Proofs {
  private readonly best = new LRUCache<string, Solution>({ max: KEPT_PROOFS });
  /** Positions for which more time will not be spent. */
  private readonly finished = new LRUCache<string, true>({ max: KEPT_PROOFS });
  private readonly foreground = new Set<Promise<unknown>>();
  private background: AbortController | undefined;
  private readonly inTurn = limiter(1);

  constructor(
    private readonly tablebase: Tablebase,
    private readonly memoryBytes: number | undefined,
  ) {}

  isFinished(fen: string): boolean {
    return this.finished.has(fen);
  }

  /** Runs a `solve` that somebody waits for. The FEN must be as `describe` gives it. */
  async now(fen: string, deadline: Deadline, solve: (without: 'proof'[]) => Promise<Solved>): Promise<Solved> {
    const isFinished = this.best.has(fen) && this.isFinished(fen);
    if (!isFinished) this.background?.abort();
    const solving = solve(isFinished ? ['proof'] : []);
    this.foreground.add(solving);
    const { solution, answer } = await solving.finally(() => this.foreground.delete(solving));
    if (deadline.secondsLeft > 0.05) this.finished.set(fen, true);
    return { solution: this.keep(solution), answer };
  }

  /** Goes on with a position whenever no answer is being waited for. */
  later(fen: string): Promise<void> {
    return this.inTurn(async () => {
      for (let seconds = BACKGROUND_SECONDS; !this.isFinished(fen); ) {
        while (this.foreground.size > 0) await Promise.allSettled(this.foreground);
        const [began, turn] = [performance.now(), new AbortController()];
        this.background = turn;
        const { memoryBytes, keep: onBounds } = this;
        const options = {
          seconds,
          memoryBytes,
          onBounds,
          signal: turn.signal,
          missing: 'fail',
          finish: 'quick',
        } as const;
        const solution = await this.tablebase.solve(fen, options).catch((error) => {
          if (!(isAbort(error) && turn.signal.aborted)) throw error;
        });
        seconds -= (performance.now() - began) / 1000;
        if (solution || seconds <= 0) this.finished.set(fen, true);
      }
    });
  }

  /** Gives the best that is known of the solution's position. */
  private readonly keep = (solution: Solution): Solution => {
    const earlier = this.best.get(solution.fen);
    if (earlier && doubt(earlier) < doubt(solution)) return earlier;
    this.best.set(solution.fen, solution);
    return solution;
  };
}
