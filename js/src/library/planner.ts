import { TablebaseError } from '../errors.js';
import type { Task } from './job.js';
import type { Manifest } from './manifest.js';
import { downloadSeconds } from './mirror.js';
import { solveOf, twinOf, verdictsFirst } from './names.js';
import { sum } from './parts.js';
import { notStored, type Sources } from './supplier.js';
import type { ObtainOptions, Plan, PlannedTable, TableFacts, TableId } from './types.js';
import { abortable, checkAborted } from './waiting.js';

/** Threads do not quite add up. */
const SCALING = 0.9;

export type Step = PlannedTable & Pick<TableFacts, 'inputs' | 'memory'>;

/** Decides for one request how each missing table is to be got. */
export class Planner {
  readonly steps = new Map<TableId, Step>();
  private readonly sources: Sources;
  private readonly options: ObtainOptions;
  private readonly undeliverable = new Set<TableId>();

  constructor(sources: Sources, options: ObtainOptions) {
    this.sources = sources;
    this.options = options;
  }

  /** Adds steps for the tables that are not stored, and for the inputs of those to be built. */
  async add(tables: readonly TableId[]): Promise<void> {
    const isNew = (table: TableId): boolean => !this.sources.keeper.has(table) && !this.steps.has(table);
    let level = verdictsFirst(tables).filter(isNew);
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
      level = [...new Set(steps.flatMap((step) => step.inputs))].filter(isNew);
    }
    await this.addTwins();
  }

  async buildInstead(table: TableId): Promise<void> {
    this.undeliverable.add(table);
    this.steps.delete(table);
    await this.add([table]);
  }

  /** A table and its twin are one task if both are to be built. */
  taskFor(step: Step): Task {
    const twin = this.steps.get(twinOf(step.table) ?? '');
    const isPair = step.action === 'build' && twin?.action === 'build' && !this.sources.keeper.has(twin.table);
    const steps = isPair ? [step, twin] : [step];
    return {
      action: step.action,
      tables: steps.map(({ table }) => table),
      inputs: [...new Set(steps.flatMap(({ inputs }) => inputs))],
      seconds: Math.max(...steps.map(({ seconds }) => seconds)),
    };
  }

  /** A step's part of the time: twins split that of their one solve. */
  secondsOf(step: Step): number {
    const twin = this.steps.get(twinOf(step.table) ?? '');
    const isPair = step.action === 'build' && twin?.action === 'build';
    return isPair ? Math.max(step.seconds, twin.seconds) / 2 : step.seconds;
  }

  summary(): Plan {
    const ordered = new Set<Step>();
    const visit = (table: TableId): void => {
      const step = this.steps.get(table);
      if (!step || ordered.has(step)) return;
      step.inputs.forEach(visit);
      ordered.add(step);
    };
    verdictsFirst(this.steps.keys()).forEach(visit);
    const missing = [...ordered].map((step) => {
      const { table, action, bytes } = step;
      return { table, action, bytes, seconds: this.secondsOf(step) };
    });
    return {
      missing,
      bytes: sum(missing, (step) => step.bytes),
      downloadBytes: sum(missing, (step) => (step.action === 'fetch' ? step.bytes : 0)),
      memory: [...ordered].reduce((peak, step) => Math.max(peak, step.memory), 0),
      seconds: sum(missing, (step) => step.seconds),
    };
  }

  /** `undefined` if everything is to be built. Throws if the policy leaves no way to get a table. */
  private async manifestFor(tables: readonly TableId[]): Promise<Manifest | undefined> {
    const { mirror } = this.sources;
    const { missing = 'auto', signal } = this.options;
    const [first = ''] = tables;
    if (missing === 'fail') throw notStored(first);
    if (missing === 'fetch') {
      if (!mirror) throw new TablebaseError('missing-table', `${first} is not stored, and no mirror is set.`);
      let manifest = await mirror.manifest(signal);
      if (!tables.every((table) => manifest.has(table))) manifest = await mirror.manifest(signal, 0);
      const lacking = tables.find((table) => !manifest.has(table));
      if (lacking) throw mirror.lacks(lacking);
      return manifest;
    }
    if (missing === 'build' || !mirror || mirror.isResting) return undefined;
    return mirror.manifest(signal).catch(() => {
      checkAborted(signal);
      return undefined;
    });
  }

  private async buildSteps(tables: readonly TableId[]): Promise<Step[]> {
    if (tables.length === 0) return [];
    const { catalogue, builder } = this.sources;
    const facts = await abortable(catalogue.describe(tables), this.options.signal);
    return facts.map(({ inputs, bytes, memory, seconds }, i) => ({
      table: tables[i] ?? '',
      action: 'build',
      inputs,
      bytes,
      memory,
      seconds: seconds / builder.threads ** SCALING,
    }));
  }

  /** Takes along the tables that a planned solve gives with no further input. */
  private async addTwins(): Promise<void> {
    const { keeper } = this.sources;
    const builds = [...this.steps.values()].filter((step) => step.action === 'build');
    const solves = new Set(builds.map((step) => solveOf(step.table)));
    const twins = (this.options.along ?? []).filter(
      (table) => solves.has(solveOf(table)) && !this.steps.has(table) && !keeper.has(table),
    );
    for (const step of await this.buildSteps(twins)) {
      if (step.inputs.every((input) => keeper.has(input) || this.steps.has(input))) this.steps.set(step.table, step);
    }
  }
}

function fetchStep(table: TableId, bytes: number): Step {
  // The parts, the joined file, and the copy that is checked.
  return { table, action: 'fetch', inputs: [], bytes, memory: 3 * bytes, seconds: downloadSeconds(bytes) };
}
