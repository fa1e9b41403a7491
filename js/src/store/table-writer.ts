import { hasCode, TablebaseError } from '../errors.js';
import type { StorageInfo } from '../results.js';
import type { ReadPart } from '../rpc/protocol.js';
import { ignore } from '../util/async.js';
import { type Bytes, formatBytes, MIB, sum, totalBytes } from '../util/bytes.js';
import { isWdl } from '../util/table-id.js';
import type { Entry } from './parts.js';
import { type Draft, draftOf, recordOf, type TableRecord } from './store-index.js';
import type { TableStore } from './table-store.js';

export interface NewTable extends Pick<TableRecord, 'origin' | 'source' | 'cost'> {
  entry: Entry;
  read: ReadPart;
}

type Queued = NewTable & { resolve(): void; reject(error: unknown): void };

/** How much it would hurt to lose a table: more if it is costly to get again, used often, or used lately. */
function worth({ cost, uses, lastUsed }: TableRecord, now: number): number {
  const idleMinutes = Math.max(0, now - lastUsed) / 60_000;
  return ((1 + cost) * Math.log2(2 + uses)) / (1 + idleMinutes);
}

/** Puts new tables into the store, and evicts others to keep it within the budget. */
export class TableWriter {
  /** The bytes of the tables that are not written yet. */
  backlog = 0;
  private readonly queued: Queued[] = [];
  private isWriting = false;
  private defaultBudget: Promise<number> | undefined;

  constructor(
    private readonly store: TableStore,
    private readonly budgetBytes: number | undefined,
    private readonly mayEvict = true,
  ) {}

  /** Tables that arrive during a write go into the next one together, so tiny ones cost little each. */
  add(table: NewTable): Promise<void> {
    this.backlog += table.entry.bytes;
    return new Promise<void>((resolve, reject) => {
      this.queued.push({ ...table, resolve, reject });
      if (!this.isWriting) void this.writeQueued();
    }).finally(() => {
      this.backlog -= table.entry.bytes;
    });
  }

  /** Throws `quota` if no eviction could make room, so that a download need not begin. */
  async checkRoom(entry: Entry): Promise<void> {
    this.makeRoom(draftOf(this.store.index), [entry], await this.budget());
  }

  async storage(): Promise<StorageInfo> {
    const { store } = this;
    const [{ quotaBytes, persistent }, budget, notice = null, partial] = await Promise.all([
      store.backend.capacity(),
      this.budget(),
      store.backend.notice?.(),
      store.ranges.list(),
      store.refresh(),
    ]);
    const [usedBytes, budgetBytes] = [
      totalBytes([...store.index.tables.values(), ...partial]),
      budget < Infinity ? budget : null,
    ];
    const missingPins = [...store.index.pins].filter((table) => !store.has(table));
    return {
      kind: store.backend.kind,
      usedBytes,
      budgetBytes,
      quotaBytes,
      persistent,
      notice,
      ...(partial.length > 0 && { partial }),
      ...(missingPins.length > 0 && { missingPins }),
    };
  }

  /** What the stored tables leave of the budget. Ranges read from a mirror may use it, and never evict a table. */
  async roomLeft(): Promise<number> {
    return Math.max(0, (await this.budget()) - totalBytes(this.store.index.tables.values()));
  }

  private async budget(): Promise<number> {
    if (this.budgetBytes !== undefined) return this.budgetBytes;
    this.defaultBudget ??= this.store.backend.capacity().then((capacity) => capacity.defaultBudget);
    return this.defaultBudget;
  }

  private async writeQueued(): Promise<void> {
    this.isWriting = true;
    while (this.queued.length > 0) await this.settle(this.queued.splice(0));
    this.isWriting = false;
  }

  private async settle(batch: Queued[]): Promise<void> {
    try {
      await this.write(batch);
      await this.store.ranges.drop(batch.map(({ entry }) => entry.table));
      await this.store.ranges.trim(await this.roomLeft());
      for (const table of batch) table.resolve();
    } catch (error) {
      // Where there is no room for all, there may be for some.
      if (batch.length > 1) for (const table of batch) await this.settle([table]);
      else batch[0]?.reject(error);
    }
  }

  private async write(batch: readonly NewTable[]): Promise<void> {
    const { store } = this;
    const budget = await this.budget();
    const entries = batch.map(({ entry }) => entry);
    let fitsBudget = false;
    // Evicted tables leave in the same save that enters the new ones, so a failed write costs no table.
    const enter = async (draft: Draft): Promise<void> => {
      this.makeRoom(draft, entries, budget);
      fitsBudget = true;
      await this.writeParts(batch);
      for (const { entry, origin, source, cost } of batch) {
        draft.tables.set(entry.table, recordOf(entry, { origin, source, cost, lastUsed: Date.now() }));
      }
    };
    // The disk or the quota may run out before the budget does. These are then tried in turn, the mildest first.
    const remedies = [
      () => Promise.all([store.backend.expireDownloads?.(Infinity).catch(ignore), store.ranges.trim(0)]),
      ...(budget < Infinity ? [() => store.update((draft) => this.evict(draft, entries, totalBytes(entries)))] : []),
    ];
    for (const remedy of remedies) {
      try {
        return await store.update(enter);
      } catch (error) {
        if (!hasCode(error, 'quota') || !fitsBudget || batch.length > 1) throw error;
      }
      await remedy();
      await store.backend.compact?.().catch(ignore);
    }
    await store.update(enter);
  }

  /** Small parts are written together, and large ones are never all in memory at once. */
  private async writeParts(batch: readonly NewTable[]): Promise<void> {
    let parts = new Map<string, Bytes>();
    for (const { entry, read } of batch) {
      for (const [index, { hash }] of entry.parts.entries()) {
        if (sum(parts.values(), ({ length }) => length) >= 4 * MIB) {
          await this.store.backend.writeParts(parts);
          parts = new Map();
        }
        parts.set(hash, (await read(index)) as Bytes);
      }
    }
    await this.store.backend.writeParts(parts);
  }

  private makeRoom(draft: Draft, entries: readonly Entry[], budget: number): void {
    const replaced = sum(entries, ({ table }) => draft.tables.get(table)?.bytes ?? 0);
    if (this.evict(draft, entries, totalBytes(draft.tables.values()) - replaced + totalBytes(entries) - budget)) return;
    const names = entries.map((entry) => entry.table).join(', ');
    throw new TablebaseError(
      'quota',
      `${names} (${formatBytes(totalBytes(entries))}) does not fit the storage budget of ${formatBytes(budget)} ` +
        'beside the tables that are pinned or in use. Raise the budget, or unpin or remove some tables.',
    );
  }

  /** Frees `bytes`, giving up distances before WDL. If that cannot be done, it evicts nothing and returns false. */
  private evict(draft: Draft, newcomers: readonly Entry[], bytes: number): boolean {
    if (bytes <= 0) return true;
    const spare = [...draft.tables.values()].filter(
      (record) =>
        !draft.pins.has(record.table) &&
        !this.store.usage.isInUse(record) &&
        !newcomers.some(({ table }) => table === record.table),
    );
    if (!this.mayEvict || totalBytes(spare) < bytes) return false;
    const now = Date.now();
    spare.sort((a, b) => Number(isWdl(a.table)) - Number(isWdl(b.table)) || worth(a, now) - worth(b, now));
    let freed = 0;
    for (const record of spare) {
      if (freed < bytes) draft.tables.delete(record.table);
      freed += record.bytes;
    }
    return true;
  }
}
