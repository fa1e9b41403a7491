import { LRUCache } from 'lru-cache';
import { doubt } from '../../api/bounds.js';
import type { Solution, Tablebase } from '../../node.js';
import { isAbort, limiter, withSignal } from '../../util/async.js';
import type { Deadline } from './deadline.js';

const KEPT_PROOFS = 2000;
/** The time that a position gets in the background. */
const BACKGROUND_SECONDS = 30;

/** Solves positions and remembers what was proved. `solve` takes one at a time, so background work gives way. */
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

  /** What has been proved by the deadline. The FEN must be as `describe` gives it. */
  async now(fen: string, moves: 'all' | 'best', deadline: Deadline): Promise<Solution | undefined> {
    if (this.best.has(fen) && this.isFinished(fen)) return this.best.get(fen);
    this.background?.abort();
    const { secondsLeft } = deadline;
    const solving = withSignal([], (signal) => deadline.wait(this.solve(fen, moves, secondsLeft, signal)));
    this.foreground.add(solving);
    const solution = await solving.finally(() => this.foreground.delete(solving));
    if (solution && moves === 'all' && deadline.secondsLeft > 0.05) this.finished.set(fen, true);
    return this.best.get(fen);
  }

  /** Goes on with a position whenever no answer is being waited for. */
  later(fen: string): Promise<void> {
    return this.inTurn(async () => {
      for (let seconds = BACKGROUND_SECONDS; !this.isFinished(fen); ) {
        while (this.foreground.size > 0) await Promise.allSettled(this.foreground);
        const [began, turn] = [performance.now(), new AbortController()];
        this.background = turn;
        const solution = await this.solve(fen, 'all', seconds, turn.signal).catch((error) => {
          if (!(isAbort(error) && turn.signal.aborted)) throw error;
        });
        seconds -= (performance.now() - began) / 1000;
        if (solution || seconds <= 0) this.finished.set(fen, true);
      }
    });
  }

  private async solve(fen: string, moves: 'all' | 'best', seconds: number, signal: AbortSignal): Promise<Solution> {
    const keep = (solution: Solution): Solution => {
      const earlier = this.best.get(fen);
      if (!earlier || doubt(solution) <= doubt(earlier)) this.best.set(fen, solution);
      return solution;
    };
    const options = { seconds, moves, signal, memoryBytes: this.memoryBytes, onBounds: keep };
    // Tables are got by jobs, which keep to the budget.
    return keep(await this.tablebase.solve(fen, { ...options, missing: 'fail' }));
  }
}
