// Work on whole tables, one job at a time.
import * as threaded from '../../wasm/threaded/tablebase.js';
import { moved, type Peer } from '../channel/peer.js';
import type { Bytes, WorkshopClient } from '../channel/protocol.js';
import type { TableId } from '../library/types.js';
import { explain, memory, using, wasm } from './module.js';
import { openScan, type Scan, type ScanOrder } from './scan.js';

export function workshopMethods(client: Peer<WorkshopClient>) {
  let workshop: threaded.Workshop;
  let pool: threaded.wbg_rayon_PoolBuilder;
  let scan: Scan;

  return {
    openWorkshop(): void {
      wasm.reportPanics();
      workshop = new wasm.Workshop();
    },

    /** The address at which the threads of the pool wait for their work. */
    async preparePool(threads: number): Promise<number> {
      pool = await threaded.initThreadPool(threads);
      return pool.receiver();
    },

    startPool: (): void => pool.build(),

    /** On a thread of the pool. It only ever returns by crashing. */
    joinPool(receiver: number): void {
      try {
        threaded.wbg_rayon_start_worker(receiver);
      } catch (thrown) {
        client.tell('crashed', explain(thrown));
      }
    },

    reserve: (bytes: number): void => wasm.reserve(bytes),
    memoryBytes: (): number => memory.buffer.byteLength,
    shelve: (table: TableId, file: Bytes): void => workshop.shelve(table, file),

    unshelve(tables: TableId[]): void {
      for (const table of tables) workshop.unshelve(table);
    },

    build(ending: string, metrics: string[]): Bytes[] {
      const files = workshop.build(ending, metrics) as Bytes[];
      return moved(files, files);
    },

    unpack(ending: string): Bytes {
      const planes = workshop.unpack(ending) as Bytes;
      return moved(planes, [planes]);
    },

    verify: (ending: string, options: object) => workshop.verify(ending, options),
    checkStudy: (pgn: Bytes, index: number, options: object) => workshop.checkStudy(pgn, index, options),

    sample: (ending: string, filter: object, seed: number) =>
      using(new wasm.SearchScan(ending, filter), (search) => search.sample(workshop, seed)),

    /** The name of the file that the scan writes, if it writes one. */
    openScan(order: ScanOrder): string {
      scan = openScan(order);
      return 'fileName' in scan ? scan.fileName() : '';
    },

    nextBatch() {
      const step = { batch: scan.next(workshop), fraction: scan.fraction() };
      if (step.batch === null) scan.free();
      return step.batch instanceof Uint8Array ? moved(step, [step.batch]) : step;
    },
  };
}

export type WorkshopMethods = ReturnType<typeof workshopMethods>;
