import { TablebaseError } from '../errors.js';
import type { Task } from './job.js';
import { Meter } from './meter.js';
import { verdictsFirst } from './names.js';
import { Planner, type Step } from './planner.js';
import type { Queue, Ticket } from './queue.js';
import type { Sources } from './supplier.js';
import type { ObtainOptions, TableId } from './types.js';
import { abortable, abortError, isAbort } from './waiting.js';

/** How often a table is tried when its inputs turn out damaged or are removed meanwhile. */
const MAX_ATTEMPTS = 4;

const MIRROR_FAULTS = ['network', 'corrupt-table', 'missing-table', 'unsupported'];

/** One caller's wish for some tables, from the plan to the last of its jobs. */
export class Request {
  private readonly sources: Sources;
  private readonly queue: Queue;
  private readonly options: ObtainOptions;
  private readonly planner: Planner;
  private readonly meter: Meter;
  private readonly underWay = new Map<TableId, Promise<void>>();
  private readonly tickets = new Set<Ticket>();
  private isOver = false;

  constructor(sources: Sources, queue: Queue, options: ObtainOptions) {
    this.sources = sources;
    this.queue = queue;
    this.options = options;
    this.planner = new Planner(sources, options);
    this.meter = new Meter(this.planner, options.onProgress);
  }

  async run(tables: readonly TableId[]): Promise<void> {
    const release = this.sources.keeper.activity.hold(tables);
    try {
      await abortable(this.getAll(tables), this.options.signal);
    } finally {
      this.end();
      release();
    }
  }

  /** Withdraws from every job. Those that nobody else waits for stop. */
  end(): void {
    this.isOver = true;
    // Last first, so that the lane does not start a job that is about to be left too.
    for (const ticket of [...this.tickets].reverse()) ticket.leave();
  }

  private async getAll(tables: readonly TableId[]): Promise<void> {
    await this.sources.keeper.refresh();
    await this.planner.add(tables);
    const ordered = verdictsFirst(tables);
    const [first] = this.planner.steps.keys();
    if (first === undefined) return;
    this.checkOver();
    this.meter.update([], first, 'waiting', 0);
    await Promise.all(ordered.map((table) => this.get(table)));
    this.checkOver();
    this.meter.complete(ordered.findLast((table) => this.planner.steps.has(table)) ?? first);
  }

  private get(table: TableId): Promise<void> {
    let getting = this.underWay.get(table);
    if (!getting) {
      getting = this.acquire(table).finally(() => this.underWay.delete(table));
      this.underWay.set(table, getting);
    }
    return getting;
  }

  private async acquire(table: TableId): Promise<void> {
    const { keeper } = this.sources;
    for (let attempt = 1; !keeper.has(table); attempt++) {
      if (attempt > MAX_ATTEMPTS) {
        throw new TablebaseError('missing-table', `${table}, or a table that it needs, keeps being removed.`);
      }
      if (!this.planner.steps.has(table)) await this.planner.add([table]);
      const step = this.planner.steps.get(table);
      if (step) await (step.action === 'fetch' ? this.fetch(step) : this.build(step));
    }
    this.meter.finish(table);
  }

  private async fetch(step: Step): Promise<void> {
    try {
      await this.wait(step.table, this.planner.taskFor(step));
    } catch (error) {
      if (!this.canBuild || !(error instanceof TablebaseError) || !MIRROR_FAULTS.includes(error.code)) throw error;
      await this.planner.buildInstead(step.table);
    }
  }

  private async build(step: Step): Promise<void> {
    const { keeper } = this.sources;
    const task = this.planner.taskFor(step);
    // A download that is under way spares the inputs too.
    if (this.queue.actionFor(step.table) === 'fetch') return this.wait(step.table, task);
    const release = keeper.activity.hold(task.inputs);
    try {
      await Promise.all(verdictsFirst(task.inputs).map((input) => this.get(input)));
      await this.wait(step.table, task).catch((error) => {
        if (isAbort(error) || task.inputs.every((input) => keeper.has(input))) throw error;
      });
    } finally {
      release();
    }
  }

  private async wait(table: TableId, task: Task): Promise<void> {
    this.checkOver();
    if (this.sources.keeper.has(table)) return;
    const isOwnWay = (this.queue.actionFor(table) ?? task.action) === task.action;
    const ticket = this.queue.join(
      {
        table,
        isBackground: this.options.priority === 'background',
        canBuild: this.canBuild,
        onProgress: (job) => this.meter.update(job.tables, table, job.phase, job.fraction),
      },
      task,
    );
    this.tickets.add(ticket);
    try {
      await ticket.done;
    } catch (error) {
      // If another caller's way of getting the table fails, ours is still open.
      if (isOwnWay || isAbort(error)) throw error;
    } finally {
      this.tickets.delete(ticket);
    }
  }

  private get canBuild(): boolean {
    return this.options.missing !== 'fetch';
  }

  private checkOver(): void {
    if (this.isOver) throw abortError();
  }
}
