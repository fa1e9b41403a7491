import { TablebaseError } from '../errors.js';
import { isOutage } from '../mirror/http.js';
import { downloadSeconds } from '../mirror/mirror.js';
import type { Plan, PlannedTable } from '../results.js';
import type { TableFacts } from '../rpc/protocol.js';
import type { Manifest } from '../store/manifest.js';
import { notStored } from '../store/table-store.js';
import { checkAborted, notify } from '../util/async.js';
import { sum, totalBytes } from '../util/bytes.js';
import { distinct, metricOf, type TableId, twinOf, wdlFirst } from '../util/table-id.js';
import { waitingForMirror } from './progress.js';
import type { JobOrder } from './queue.js';
import { watchMirror } from './slow-mirror.js';
import { type ObtainOptions, onlyFetches, type Sources } from './sources.js';

/** A build on n threads is about n to this power times as fast as on one. */
const SCALING = 0.9;
/** The size of a table that is still to be built is an average. The inputs of a build can be this many times as large. */
const LARGEST_INPUTS = 1.25;

export type Step = PlannedTable & Pick<TableFacts, 'inputs' | 'memory'>;

/** Decides for one request how each missing table is to be got. */
export class Planner {
  readonly steps = new Map<TableId, Step>();
  private readonly undeliverable = new Set<TableId>();

  constructor(
    private readonly sources: Sources,
    private readonly options: ObtainOptions,
  ) {}

  /** Adds steps for the tables that are not stored, and for the inputs of those to be built. */
  async add(tables: readonly TableId[]): Promise<void> {
    let level = wdlFirst(tables).filter(this.isNew);
    if (level.length === 0) return;
    const manifest = await this.manifestFor(level);
    while (level.length > 0) {
      const toBuild: TableId[] = [];
      for (const table of level) {
        const entry = this.undeliverable.has(table) ? undefined : manifest?.get(table);
        if (entry) this.steps.set(table, fetchStep(table, entry.bytes));
        else toBuild.push(table);
      }
      const steps = await this.buildSteps(toBuild);
      for (const step of steps) this.steps.set(step.table, step);
      level = distinct(steps.flatMap((step) => step.inputs)).filter(this.isNew);
    }
    await this.addTwins();
  }

  /** Changes the plan for a table that the mirror has failed to deliver. */
  async buildInstead(table: TableId): Promise<void> {
    this.undeliverable.add(table);
    this.steps.delete(table);
    await this.add([table]);
  }

  /** A table and its twin are one task if both are to be built. */
  taskFor(step: Step): JobOrder {
    const twin = this.twinBuiltWith(step);
    const steps = twin && !this.sources.store.has(twin.table) ? [step, twin] : [step];
    return {
      action: step.action,
      tables: steps.map(({ table }) => table),
      inputs: distinct(steps.flatMap(({ inputs }) => inputs)),
      seconds: Math.max(...steps.map(({ seconds }) => seconds)),
      memory: Math.max(...steps.map(({ memory }) => memory)),
    };
  }

  /** A step's share of the time. Twins split that of their one solve. */
  secondsOf(step: PlannedTable): number {
    const twin = this.twinBuiltWith(step);
    return twin ? Math.max(step.seconds, twin.seconds) / 2 : step.seconds;
  }

  summary(): Plan {
    const ordered = new Set<Step>();
    const visit = (table: TableId): void => {
      const step = this.steps.get(table);
      if (!step || ordered.has(step)) return;
      step.inputs.forEach(visit);
      ordered.add(step);
    };
    wdlFirst(this.steps.keys()).forEach(visit);
    const missing = [...ordered].map((step) => {
      const { table, action, bytes } = step;
      return { table, action, bytes, seconds: this.secondsOf(step) };
    });
    return {
      missing,
      bytes: totalBytes(missing),
      downloadBytes: sum(missing, (step) => (step.action === 'fetch' ? step.bytes : 0)),
      memory: [...ordered].reduce((peak, step) => Math.max(peak, step.memory + this.bytesOfInputs(step)), 0),
      seconds: sum(missing, (step) => step.seconds),
    };
  }

  private bytesOfInputs({ inputs }: Step): number {
    return sum(inputs, (input) => {
      const step = this.steps.get(input);
      if (!step) return this.sources.store.bytesOf([input]);
      return Math.ceil(step.bytes * (step.action === 'build' ? LARGEST_INPUTS : 1));
    });
  }

  /** `undefined` if everything is to be built. Throws if the policy leaves no way to get a table. */
  private async manifestFor(tables: readonly TableId[]): Promise<Manifest | undefined> {
    const { mirror } = this.sources;
    const { missing, signal, onProgress, waitForNetwork, isDtmOptional } = this.options;
    const [first = ''] = tables;
    const canBuild = !onlyFetches(this.options);
    if (missing === 'fail') throw notStored(first);
    if (!canBuild && !mirror) throw noMirror(first);
    if (missing === 'build' || !mirror || (canBuild && !waitForNetwork && mirror.seemsDown)) return undefined;

    const watch = {
      onWaiting: () => notify(onProgress, waitingForMirror(first)),
      buildSeconds: canBuild && !waitForNetwork ? buildSecondsOf(this.sources, tables) : undefined,
    };
    const isOptional = (table: TableId): boolean => !!isDtmOptional && metricOf(table) === 'dtm';
    const manifest = await watchMirror(mirror, watch, signal, async (signal) => {
      const known = await mirror.manifest(signal);
      // The mirror may have gained a table since its manifest was read.
      return canBuild || tables.every((table) => known.has(table) || isOptional(table))
        ? known
        : mirror.manifest(signal, 0);
    }).catch((error) => {
      checkAborted(signal);
      if (!canBuild || (waitForNetwork && isOutage(error))) throw error;
      return undefined;
    });
    const lacking = tables.find((table) => manifest && !manifest.has(table) && !canBuild);
    if (lacking) throw mirror.lacks(lacking);
    return manifest;
  }

  private twinBuiltWith({ table, action }: Pick<Step, 'table' | 'action'>): Step | undefined {
    const twin = this.steps.get(twinOf(table) ?? '');
    return action === 'build' && twin?.action === 'build' ? twin : undefined;
  }

  private async buildSteps(tables: readonly TableId[]): Promise<Step[]> {
    const { catalogue, pool } = this.sources;
    return (tables.length > 0 ? await catalogue.facts(tables, pool.threads) : []).map((facts, i) => ({
      ...facts,
      table: tables[i] as TableId,
      action: 'build',
      seconds: facts.seconds / pool.threads ** SCALING,
    }));
  }

  /** Takes along the tables that a planned solve gives with no further input. */
  private async addTwins(): Promise<void> {
    const along = (await this.options.along?.()) ?? [];
    const twins = along.filter((table) => this.isNew(table) && this.twinBuiltWith({ table, action: 'build' }));
    for (const step of await this.buildSteps(twins))
      if (!step.inputs.some(this.isNew)) this.steps.set(step.table, step);
  }

  private readonly isNew = (table: TableId): boolean => !this.sources.store.has(table) && !this.steps.has(table);
}

export const noMirror = (table: TableId): TablebaseError =>
  new TablebaseError('missing-table', `${table} is not stored, and no mirror is set that it may be fetched from.`);

/** Works out, when first asked, how long it would take to build these tables with no help from a mirror. */
export function buildSecondsOf(sources: Sources, tables: readonly TableId[]): () => Promise<number> {
  const planner = new Planner(sources, { missing: 'build' });
  return () => planner.add(tables).then(() => planner.summary().seconds);
}

function fetchStep(table: TableId, bytes: number): Step {
  // The memory holds the file, and the two copies that are made to check it.
  return { table, action: 'fetch', inputs: [], bytes, memory: 3 * bytes, seconds: downloadSeconds(bytes) };
}
