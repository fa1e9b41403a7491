import { TablebaseError } from '../errors.js';
import { chooseVictims } from './eviction.js';
import type { Draft, Keeper } from './keeper.js';
import { type Bytes, type Entry, formatBytes, piecesOf, sum } from './parts.js';
import type { TableRecord } from './stores/ledger.js';
import { isFull } from './stores/store.js';
import type { Origin } from './types.js';
import { ignore } from './waiting.js';

export interface Arrival {
  entry: Entry;
  file: Bytes;
  origin: Origin;
  /** Roughly the seconds it would take to get the table again. */
  cost: number;
}

interface Waiting extends Arrival {
  resolve(): void;
  reject(error: unknown): void;
}

/** Puts new tables into the store and keeps it within the budget. */
export class Intake {
  private readonly keeper: Keeper;
  private readonly budgetBytes: number | undefined;
  private defaultBudget: Promise<number> | undefined;
  private waiting: Waiting[] = [];
  private draining: Promise<void> | undefined;
  /** The bytes of the tables that are not written yet. */
  backlog = 0;

  constructor(keeper: Keeper, budgetBytes: number | undefined) {
    this.keeper = keeper;
    this.budgetBytes = budgetBytes;
  }

  async budget(): Promise<number> {
    if (this.budgetBytes !== undefined) return this.budgetBytes;
    this.defaultBudget ??= this.keeper.store.capacity().then((capacity) => capacity.defaultBudget);
    return this.defaultBudget;
  }

  /** Tables that arrive during a write go into the next one together, so tiny ones cost little each. */
  add(arrival: Arrival): Promise<void> {
    this.backlog += arrival.entry.bytes;
    return new Promise<void>((resolve, reject) => {
      this.waiting.push({ ...arrival, resolve, reject });
      this.draining ??= this.drain();
    }).finally(() => {
      this.backlog -= arrival.entry.bytes;
    });
  }

  /** Throws `quota` if no eviction could make room, so that a download need not begin. */
  async checkRoom(entry: Entry): Promise<void> {
    const { tables, pins } = this.keeper.ledger;
    this.makeRoom({ tables: new Map(tables), pins: new Set(pins) }, [entry], await this.budget());
  }

  private async drain(): Promise<void> {
    while (this.waiting.length > 0) await this.settle(this.waiting.splice(0));
    this.draining = undefined;
  }

  private async settle(batch: Waiting[]): Promise<void> {
    try {
      await this.write(batch);
      for (const arrival of batch) arrival.resolve();
    } catch (error) {
      // Where there is no room for all, there may be for some.
      if (batch.length > 1) for (const arrival of batch) await this.settle([arrival]);
      else batch[0]?.reject(error);
    }
  }

  private async write(batch: readonly Arrival[]): Promise<void> {
    const budget = await this.budget();
    const entries = batch.map((arrival) => arrival.entry);
    let fitsBudget = false;
    // Victims leave in the same save that enters the newcomers, so a failed write costs no table.
    const enter = async (draft: Draft): Promise<void> => {
      this.makeRoom(draft, entries, budget);
      fitsBudget = true;
      await this.writeParts(batch);
      for (const { entry, origin, cost } of batch) {
        const { table, bytes, parts } = entry;
        const usage = { origin, cost, lastUsed: Date.now(), uses: 0, heldBy: '', heldUntil: 0 };
        draft.tables.set(table, { table, bytes, parts, ...usage });
      }
    };
    try {
      await this.keeper.update(enter);
    } catch (error) {
      if (!isFull(error) || !fitsBudget || batch.length > 1) throw error;
      // The disk or the quota ran out before the budget did.
      await this.keeper.store.downloads.expire(Infinity).catch(ignore);
      if (budget < Infinity) await this.keeper.update((draft) => this.evict(draft, entries, bytesOf(entries)));
      await this.keeper.update(enter);
    }
  }

  /** If the site's data is cleared in the middle of a write, the first parts are gone at its end. */
  private async writeParts(batch: readonly Arrival[]): Promise<void> {
    const { store } = this.keeper;
    const parts = new Map(batch.flatMap(({ entry, file }) => piecesOf(entry, file)));
    await store.writeParts(parts);
    const first = [...parts.keys()].slice(0, 1).map((hash) => ({ hash, offset: 0, length: 1 }));
    if (!(await store.read(first))[0]) await store.writeParts(parts);
  }

  private makeRoom(draft: Draft, entries: readonly Entry[], budget: number): void {
    const replaced = sum(entries, ({ table }) => draft.tables.get(table)?.bytes ?? 0);
    const excess = bytesOf(draft.tables.values()) - replaced + bytesOf(entries) - budget;
    if (this.evict(draft, entries, excess)) return;
    const names = entries.map((entry) => entry.table).join(', ');
    throw new TablebaseError(
      'quota',
      `${names} (${formatBytes(bytesOf(entries))}) does not fit the storage budget of ${formatBytes(budget)} ` +
        'beside the tables that are pinned or in use. Raise the budget, or unpin or remove some tables.',
    );
  }

  /** Evicts nothing, and returns false, unless that frees all of `bytes`. */
  private evict(draft: Draft, newcomers: readonly Entry[], bytes: number): boolean {
    if (bytes <= 0) return true;
    const isSpare = (record: TableRecord): boolean =>
      !draft.pins.has(record.table) &&
      !this.keeper.activity.isInUse(record) &&
      !newcomers.some(({ table }) => table === record.table);
    const victims = chooseVictims([...draft.tables.values()].filter(isSpare), bytes, Date.now());
    for (const { table } of victims ?? []) draft.tables.delete(table);
    return victims !== undefined;
  }
}

export const bytesOf = (entries: Iterable<Entry>): number => sum(entries, (entry) => entry.bytes);
