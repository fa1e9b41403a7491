import type { Phase, PlannedTable, Progress } from '../results.js';
import { notify } from '../util/async.js';
import type { TableId } from '../util/table-id.js';

const INTERVAL_MS = 50;

/** Past this, tables are tiny and a report for each new phase would cost more than building them. */
const MANY_TABLES = 200;

/** The weight of the plan's estimate against the pace seen so far, in seconds of planned work. */
const TRUST_SECONDS = 1;

/** A report on work that counts no tables. Its time left goes by its pace since `began`, a `performance.now()`. */
export function progressOf(table: TableId, phase: Phase, fraction = 0, began = 0): Progress {
  const secondsLeft = fraction > 0 ? ((performance.now() - began) / 1000) * (1 / fraction - 1) : 0;
  return { table, phase, fraction, secondsLeft, tablesDone: 0, tablesTotal: 0, bytesDone: 0, bytesTotal: 0 };
}

export const waitingForMirror = (table: TableId): Progress => ({
  ...progressOf(table, 'waiting'),
  waitingFor: 'mirror',
});

/** The steps of a request, and the share of its time that each is expected to take. */
interface Schedule {
  readonly steps: ReadonlyMap<TableId, PlannedTable>;
  secondsOf(step: PlannedTable): number;
}

/** Turns the progress of single jobs into that of a whole request. */
export class ProgressMeter {
  private readonly began = performance.now();
  private readonly fractions = new Map<TableId, number>();
  private readonly finished = new Set<TableId>();
  private readonly phases = new Map<TableId, Phase>();
  private fraction = 0;
  private reported = 0;

  constructor(
    private readonly planner: Schedule,
    private readonly listener: ((progress: Progress) => void) | undefined,
  ) {}

  /** A job that gives `tables` has come this far. `table` is the one of them that the request waits for. */
  update(tables: Iterable<TableId>, table: TableId, phase: Phase, fraction: number, isStalled = false): void {
    for (const each of tables) this.fractions.set(each, fraction);
    const isNews = this.phases.get(table) !== phase && this.planner.steps.size <= MANY_TABLES;
    this.phases.set(table, phase);
    if (isNews || performance.now() - this.reported >= INTERVAL_MS) this.report(table, phase, isStalled);
  }

  finish(table: TableId): void {
    this.finished.add(table);
  }

  /** The last report of a request that had work to do says that all is done. */
  complete(table: TableId): void {
    for (const planned of this.planner.steps.keys()) this.finished.add(planned);
    if (this.finished.size > 0) this.report(table, 'storing');
  }

  private report(table: TableId, phase: Phase, isStalled = false): void {
    if (!this.listener) return;
    this.reported = performance.now();
    const totals = { tablesDone: 0, tablesTotal: 0, bytesDone: 0, bytesTotal: 0 };
    let done = 0;
    let left = 0;
    for (const step of this.planner.steps.values()) {
      const isFinished = this.finished.has(step.table);
      const fraction = isFinished ? 1 : (this.fractions.get(step.table) ?? 0);
      const seconds = this.planner.secondsOf(step);
      done += fraction * seconds;
      left += (1 - fraction) * seconds;
      totals.tablesTotal++;
      totals.tablesDone += Number(isFinished);
      if (step.action === 'fetch') {
        totals.bytesTotal += step.bytes;
        totals.bytesDone += Math.round(fraction * step.bytes);
      }
    }
    const pace = ((this.reported - this.began) / 1000 + TRUST_SECONDS) / (done + TRUST_SECONDS);
    this.fraction = Math.max(this.fraction, left > 0 ? done / (done + left) : 1);
    notify(this.listener, {
      table,
      phase,
      fraction: this.fraction,
      secondsLeft: left * pace,
      ...totals,
      ...(isStalled && { waitingFor: 'mirror' as const }),
    });
  }
}
