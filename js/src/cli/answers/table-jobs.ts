import { hasCode } from '../../errors.js';
import type { Missing, Plan, Tablebase } from '../../node.js';
import { sum } from '../../util/bytes.js';
import { formatBytes } from '../format.js';
import type { Jobs } from './jobs.js';

/** Some positions with six men or with castling rights need hundreds of tables. Those are left to `solve`. */
const MOST_SECONDS = 600;
/** After a failure, such as a full disk, the same tables are not tried again for this long. */
const PAUSE_MS = 60_000;

/** `refused` is final, and `full` means that there are too many jobs just now. */
type TableState = 'coming' | 'full' | 'refused';

/** Builds or fetches tables in the background. It stops at the budget, and never deletes a table to make room. */
export class TableJobs {
  /** The estimated sizes of the tables that are on their way. */
  private readonly coming = new Map<string, number>();
  private readonly pausedUntil = new Map<string, number>();
  private hasNotedBudget = false;

  constructor(
    private readonly tablebase: Tablebase,
    private readonly jobs: Jobs,
    private readonly settings: { missing?: Missing | undefined; budgetBytes: number; note(text: string): void },
  ) {}

  /** Starts to get the results and the DTZ for a position. */
  async startFor(fen: string, client: string): Promise<TableState> {
    if (!this.isAllowed) return 'refused';
    const plan = await this.tablebase.plan(fen, { metrics: ['dtz'], missing: this.settings.missing }).catch((error) => {
      if (!hasCode(error, 'missing-table', 'network')) throw error;
    });
    return plan ? this.start(plan, client) : 'refused';
  }

  /** Starts on a plan. Whoever then waits for its tables brings them to the foreground. */
  async start(plan: Plan, client: string): Promise<TableState> {
    if (!this.isAllowed || plan.seconds > MOST_SECONDS) return 'refused';
    const tables = plan.missing.map(({ table }) => table);
    const name = tables.at(-1);
    if (name === undefined) return 'coming';
    const { usedBytes } = await this.tablebase.storage();
    const added = plan.missing.filter(({ table }) => !this.coming.has(table));
    if (Date.now() < (this.pausedUntil.get(name) ?? 0)) return 'refused';
    if (added.length > 0 && !this.fits(usedBytes + sum(added, ({ bytes }) => bytes))) return 'refused';

    const missing = plan.downloadBytes > 0 ? this.settings.missing : 'build';
    const done = this.jobs.start(tables.join(), client, async () => {
      for (const { table, bytes } of added) this.coming.set(table, bytes);
      try {
        await this.tablebase.ensure(tables, { metrics: [], missing, priority: 'background' });
      } catch (error) {
        this.pausedUntil.set(name, Date.now() + PAUSE_MS);
        throw error;
      } finally {
        for (const { table } of added) this.coming.delete(table);
      }
    });
    return done ? 'coming' : 'full';
  }

  private get isAllowed(): boolean {
    return this.settings.missing !== 'fail' && this.settings.missing !== 'pages';
  }

  private fits(bytes: number): boolean {
    const { budgetBytes, note } = this.settings;
    if (bytes + sum(this.coming.values(), (size) => size) <= budgetBytes) return true;
    if (!this.hasNotedBudget)
      note(`Some tables are not made, since they would pass the budget of ${formatBytes(budgetBytes)}.`);
    this.hasNotedBudget = true;
    return false;
  }
}
