import { TablebaseError } from '../errors.js';
import type { StoredTable } from '../results.js';
import type { FileRange, RangeRead, ReadPart } from '../rpc/protocol.js';
import { ignore, Listeners, limiter, repeat, sleep } from '../util/async.js';
import { type Bytes, concat, sum } from '../util/bytes.js';
import { RETRY_AT_ONCE, retry } from '../util/retry.js';
import { endingOf, metricOf, type TableId } from '../util/table-id.js';
import { type Backend, type SideFiles, type Unlock, WRITE_LOCK } from './backend.js';
import { byTable } from './manifest.js';
import { isIntact, locatePage, PAGE_BYTES, type Range, wholePart } from './parts.js';
import { RangeCache } from './range-cache.js';
import {
  changedTables,
  type Draft,
  draftOf,
  EMPTY_INDEX,
  type StoreIndex,
  samePins,
  type TableRecord,
} from './store-index.js';
import { Usage } from './usage.js';

const SAVE_USAGE_MS = 2000;

/** How long an interrupted download can be resumed. */
const RESUME_MS = 24 * 60 * 60 * 1000;

export const notStored = (table: TableId): TablebaseError =>
  new TablebaseError('missing-table', `The table ${table} is not stored. Build or fetch it first.`, { table });

/** A table was removed or replaced while it was being read or fetched. Starting again will get it anew. */
export class TableLostError extends TablebaseError {
  constructor(table: TableId) {
    super('missing-table', `${table} keeps being removed or replaced while it is read.`, { table });
  }
}

/** The tables of one backend. Readers use a cached index, and one writer at a time edits it, across tabs too. */
export class TableStore {
  readonly usage = new Usage();
  readonly ranges: RangeCache;
  /** Hears of tables that were added, removed or replaced, here or elsewhere. It gets none for pins or ranges. */
  readonly changes = new Listeners<TableId[]>();
  /** Hears of tables whose pages must be read afresh: those that changed, and those suspected of damage. */
  readonly invalidations = new Listeners<TableId[]>();
  /** Hears when a table that was stored has been removed or replaced. */
  readonly losses = new Listeners();
  index: StoreIndex = EMPTY_INDEX;
  private readonly loadInTurn = limiter(1);
  private readonly writeInTurn = limiter(1);
  private nextLoad: Promise<void> | undefined;
  private writes = 0;
  private stopSavingUsage: () => void = ignore;

  constructor(
    readonly backend: Backend,
    ranges: SideFiles,
  ) {
    this.ranges = new RangeCache(ranges);
  }

  async open(): Promise<void> {
    this.backend.watch?.(() => void this.refresh().catch(ignore));
    void this.ranges.refresh();
    await this.refresh();
    this.writeInTurn(() => this.sweepLeftovers()).catch(ignore);
    this.stopSavingUsage = repeat(SAVE_USAGE_MS, async () => this.writes === 0 && this.saveUsage());
  }

  has(table: TableId): boolean {
    return this.index.tables.has(table);
  }

  /** The size of those of these tables that are stored. */
  bytesOf(tables: readonly TableId[]): number {
    return sum(tables, (table) => this.index.tables.get(table)?.bytes ?? 0);
  }

  /** Brings the cached index up to date. Loads run one at a time, and all who ask meanwhile share the next. */
  refresh(): Promise<void> {
    this.nextLoad ??= this.loadInTurn(async () => {
      this.nextLoad = undefined;
      this.adopt(await this.backend.load());
    });
    return this.nextLoad;
  }

  async list(): Promise<StoredTable[]> {
    await this.refresh();
    return [...this.index.tables.values()].sort(byTable).map((record) => {
      const { table, bytes, origin, source } = record;
      const [lastUsed, pinned] = [this.usage.lastUsed(record), this.index.pins.has(table)];
      return { table, ending: endingOf(table), metric: metricOf(table), bytes, origin, source, lastUsed, pinned };
    });
  }

  /**
   * The wanted bytes, if they are all on this device. A stored table gives the page that each want starts in. Each
   * page has a buffer of its own, and one past the end of its file is empty.
   */
  async readRanges(wants: readonly FileRange[]): Promise<RangeRead[] | undefined> {
    const pages = new Map<string, FileRange>();
    for (const want of wants.filter(({ table }) => this.has(table))) {
      const start = want.start - (want.start % PAGE_BYTES);
      pages.set(`${want.table} ${start}`, { table: want.table, start, end: start + PAGE_BYTES });
    }
    const kept = await this.ranges.read(wants.filter(({ table }) => !this.has(table)));
    if (!kept || pages.size === 0) return kept;
    const located = [...pages.values()].map((page) => ({
      page,
      range: locatePage(this.record(page.table), page.start),
    }));
    const read = await this.read(
      located.flatMap(({ page, range }) => (range ? [{ table: page.table, ...range }] : [])),
    );
    return [
      ...kept,
      ...located.map(({ page, range }) => ({ ...page, bytes: (range && read.shift()) || new Uint8Array() })),
    ];
  }

  async readFile(table: TableId): Promise<Bytes> {
    const pieces = await this.read(this.record(table).parts.map((part) => ({ table, ...wholePart(part) })));
    return pieces.length === 1 ? (pieces[0] as Bytes) : concat(pieces);
  }

  /** Reads the parts of a table one at a time. It throws `corrupt-table` for one that is gone or fails its hash. */
  partsOf({ table, parts }: TableRecord): ReadPart {
    return async (index) => {
      const part = parts[index];
      const [data] = part ? await this.backend.read([wholePart(part)]) : [];
      if (!part || (await isIntact(part, data))) return data;
      throw new TablebaseError('corrupt-table', `${table} was damaged and is removed. Try again.`, { table });
    };
  }

  /** Edits the index, all or nothing. If another writer comes between, `edit` is run again on the new index. */
  update(edit: (draft: Draft) => unknown): Promise<void> {
    this.writes++;
    return this.writeInTurn(() => retry(RETRY_AT_ONCE, () => this.write(edit))).finally(() => this.writes--);
  }

  /** Forgets what was read of these tables from a mirror. */
  async dropRanges(tables: readonly TableId[]): Promise<void> {
    await this.ranges.refresh();
    const hadSome = tables.some((table) => this.ranges.of(table).length > 0);
    await this.ranges.drop(tables);
    this.invalidations.emit([...tables]);
    if (hadSome) this.changes.emit([]);
  }

  /** Removes tables, their ranges and their pins. */
  async remove(tables: readonly TableId[]): Promise<void> {
    await this.dropRanges(tables);
    await this.update((draft) => {
      for (const table of tables) {
        draft.tables.delete(table);
        draft.pins.delete(table);
      }
    });
  }

  /** Waits for a lock that all tabs or processes of this store share. */
  async lock(name: string, signal?: AbortSignal): Promise<Unlock> {
    for (let pause = 4; ; pause = Math.min(2 * pause, 200)) {
      const unlock = await this.backend.tryLock(name);
      if (unlock) return unlock;
      await sleep(pause * (0.5 + Math.random()), signal);
    }
  }

  async close(): Promise<void> {
    this.stopSavingUsage();
    await Promise.all([this.writeInTurn(ignore), this.ranges.settled()]);
    await this.saveUsage().catch(ignore);
    this.backend.close?.();
  }

  private record(table: TableId): TableRecord {
    const record = this.index.tables.get(table);
    if (!record) throw new TableLostError(table);
    return record;
  }

  private async read(ranges: readonly (Range & { table: TableId })[]): Promise<Bytes[]> {
    const pieces = await this.backend.read(ranges);
    const lost = ranges.find((_, i) => !pieces[i]);
    if (lost) throw new TableLostError(lost.table);
    this.usage.noteRead(new Set(ranges.map(({ table }) => table)));
    return pieces as Bytes[];
  }

  private async write(edit: (draft: Draft) => unknown): Promise<void> {
    const unlock = await this.lock(WRITE_LOCK);
    try {
      await this.refresh();
      const before = this.index;
      const draft = draftOf(before);
      this.usage.saveInto(draft.tables);
      await edit(draft);
      const isKept = ([table, record]: [TableId, TableRecord]): boolean => draft.tables.get(table) === record;
      const sameTables = draft.tables.size === before.tables.size && [...before.tables].every(isKept);
      const sameLists = draft.pinRequests === before.pinRequests && draft.rejected === before.rejected;
      if (sameTables && samePins(before, draft) && sameLists) return;
      await this.backend.save(draft, before);
      await this.refresh();
    } catch (error) {
      await this.backend.sweep?.().catch(ignore);
      throw error;
    } finally {
      await unlock();
    }
  }

  private async saveUsage(): Promise<void> {
    if (this.usage.needsSaving) await this.update(ignore);
  }

  /** Deletes what a closed tab or a killed process left behind. */
  private async sweepLeftovers(): Promise<void> {
    if (await this.backend.isBlank?.()) return;
    await this.backend.expireDownloads?.(Date.now() - RESUME_MS);
    // Opening does not wait for another writer: the next opening or removal sweeps instead.
    const unlock = await this.backend.tryLock(WRITE_LOCK);
    if (unlock) await Promise.resolve(this.backend.sweep?.()).finally(unlock);
  }

  private adopt(index: StoreIndex): void {
    const before = this.index;
    if (index === before) return;
    this.index = index;
    const changed = changedTables(before, index);
    if (changed.length > 0) this.invalidations.emit(changed);
    if (changed.some((table) => before.tables.has(table))) this.losses.emit();
    if (changed.length > 0 || !samePins(before, index)) this.changes.emit(changed);
  }
}
