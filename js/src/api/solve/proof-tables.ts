// The tables that a proof leans on. They only save work, since the prover solves whatever it has no table for.

import type { WorkerHandle } from '../../pool/handle.js';
import { sameContents } from '../../store/parts.js';
import type { TableRecord } from '../../store/store-index.js';
import type { TableManager } from '../../tables/manager.js';
import type { ObtainOptions } from '../../tables/sources.js';
import { ignore } from '../../util/async.js';
import { MIB } from '../../util/bytes.js';
import type { TableId } from '../../util/table-id.js';

/** What the prover sets aside for decoded rows, as soon as it has any table. */
const DECODED_ROWS_BYTES = 32 * MIB;

export class ProofTables {
  private readonly fetching = new Set<TableId>();
  private readonly loaded = new WeakMap<WorkerHandle, Map<TableId, TableRecord>>();

  constructor(private readonly manager: TableManager) {}

  /** Builds the useful tables of up to four men if `missing` asks for that, or else starts to fetch them. */
  async obtain(worker: WorkerHandle, fen: string, options: ObtainOptions, mayFetch: boolean): Promise<void> {
    const { store, mirror } = this.manager;
    await store.refresh();
    if (!(mayFetch && mirror) && options.missing !== 'build') return;
    const lacking = (await worker.call('usefulSmallTables', fen)).filter((table) => !store.has(table));
    if (options.missing === 'build') return this.manager.obtain(lacking, options);
    void this.fetch(lacking.filter((table) => !this.fetching.has(table)));
  }

  /** Gives the worker the most useful of the stored tables. Those that it holds already stay while there is room. */
  async load(worker: WorkerHandle, fen: string, memoryBytes: number, signal: AbortSignal): Promise<void> {
    const { store } = this.manager;
    const stored = store.index.tables;
    const loaded = this.loaded.get(worker) ?? new Map<TableId, TableRecord>();
    this.loaded.set(worker, loaded);
    const useful = await worker.call('usefulTables', fen, [...stored.keys()]);
    const chosen = new Map<TableId, TableRecord>();
    let room = Math.min(memoryBytes / 4, memoryBytes / 2 - DECODED_ROWS_BYTES);
    for (const table of new Set([...useful, ...loaded.keys()])) {
      const record = stored.get(table);
      if (!record || record.bytes > room) continue;
      chosen.set(table, record);
      room -= record.bytes;
    }
    store.usage.noteRead(useful.filter((table) => chosen.has(table)));

    const spare = [...loaded].flatMap(([table, record]) => (sameContents(record, chosen.get(table)) ? [] : [table]));
    for (const table of spare) loaded.delete(table);
    const lacking = [...chosen.keys()].filter((table) => !loaded.has(table));
    if (spare.length + lacking.length === 0) return;
    // The prover lets go of the spare files before the new ones take their place.
    await Promise.all([worker.call('unload', spare), worker.call('solveWithLoaded')]);
    const onLoaded = (table: TableId) => loaded.set(table, chosen.get(table) as TableRecord);
    await worker.load(lacking, (table) => store.readFile(table), onLoaded, signal);
    await worker.call('solveWithLoaded');
  }

  /** The download is for the sake of later calls. If it fails, the prover does without. */
  private async fetch(tables: TableId[]): Promise<void> {
    if (tables.length === 0) return;
    for (const table of tables) this.fetching.add(table);
    const manifest = await this.manager.mirror?.manifest(undefined).catch(ignore);
    const offered = tables.filter((table) => manifest?.has(table));
    await this.manager.obtain(offered, { missing: 'fetch' }).catch(ignore);
    for (const table of tables) this.fetching.delete(table);
  }
}
