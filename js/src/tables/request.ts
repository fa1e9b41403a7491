import { hasCode } from '../errors.js';
import { isOutage, WrongFileError } from '../mirror/http.js';
import { TableLostError } from '../store/table-store.js';
import { checkAborted, isAbort } from '../util/async.js';
import { type TableId, wdlFirst } from '../util/table-id.js';
import { Planner, type Step } from './planner.js';
import { ProgressMeter } from './progress.js';
import type { Job, Queue } from './queue.js';
import { type ObtainOptions, onlyFetches, type Sources } from './sources.js';

/**
 * Gets the tables that one caller wants: it plans them, and waits in the queue for each, after the tables that it
 * is built from. When the signal fires it leaves every job, and those that nobody else waits for stop.
 */
export async function request(
  sources: Sources,
  queue: Queue,
  tables: readonly TableId[],
  options: ObtainOptions & { signal: AbortSignal },
): Promise<void> {
  const { store } = sources;
  const { signal } = options;
  const canBuild = !onlyFetches(options);
  const planner = new Planner(sources, options);
  const meter = new ProgressMeter(planner, options.onProgress);
  const underWay = new Map<TableId, Promise<void>>();

  function get(table: TableId): Promise<void> {
    const getting = underWay.get(table) ?? acquire(table).finally(() => underWay.delete(table));
    underWay.set(table, getting);
    return getting.then(() => meter.finish(table));
  }

  async function acquire(table: TableId): Promise<void> {
    if (store.has(table)) return;
    // It was stored when the plan was made, and has been removed since.
    if (!planner.steps.has(table)) await planner.add([table]);
    const step = planner.steps.get(table);
    if (step?.action === 'build') await build(step);
    else if (step) await fetchOrBuild(step);
  }

  async function fetchOrBuild(step: Step): Promise<void> {
    try {
      await wait(step);
    } catch (error) {
      const isMirrorFault = hasCode(error, 'network', 'corrupt-table', 'missing-table', 'unsupported');
      if (!canBuild || !isMirrorFault || error instanceof TableLostError) throw error;
      if (options.waitForNetwork && isOutage(error)) throw error;
      await planner.buildInstead(step.table);
      await acquire(step.table);
    }
  }

  async function build(step: Step): Promise<void> {
    // A download that is under way spares the inputs too.
    if (queue.jobFor(step.table)?.task.action === 'fetch') return wait(step);
    const { inputs } = planner.taskFor(step);
    const release = store.usage.hold(inputs);
    await Promise.all(wdlFirst(inputs).map(get))
      .then(() => wait(step))
      .finally(release);
  }

  async function wait(step: Step): Promise<void> {
    const { table } = step;
    checkAborted(signal);
    if (store.has(table)) return;
    const isOwnWay = (queue.jobFor(table)?.task.action ?? step.action) === step.action;
    const onProgress = (job: Job): void => meter.update(job.task.tables, table, job.phase, job.fraction, job.isStalled);
    const waiter = {
      table,
      isBackground: options.priority === 'background',
      canBuild: canBuild && !options.waitForNetwork,
      onProgress,
    };
    await queue.wait(waiter, planner.taskFor(step), signal).catch((error) => {
      if (isOwnWay || isAbort(error)) throw error;
      // Another caller's way of getting the table has failed, and ours is still open.
      return acquire(table);
    });
  }

  await store.refresh();
  await planner.add(tables);
  const [first] = planner.steps.keys();
  if (first === undefined) return;
  checkAborted(signal);
  meter.update([], first, 'waiting', 0);
  const ordered = wdlFirst(tables);
  // One file that a mirror cannot deliver does not keep the caller from the others.
  const faults: unknown[] = [];
  const noteFault = (error: unknown) => (error instanceof WrongFileError ? faults.push(error) : Promise.reject(error));
  await Promise.all(ordered.map((table) => get(table).catch(noteFault)));
  if (faults.length > 0) throw faults[0];
  checkAborted(signal);
  meter.complete(ordered.findLast((table) => planner.steps.has(table)) ?? first);
}
