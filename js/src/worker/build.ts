// Work on whole tables, one job at a time. The files that a job reads are loaded before it starts.
import type * as Rust from '../../wasm/threaded/tablebase.js';
import { moved } from '../rpc/peer.js';
import type { Lacking, ScanOrder, SearchFilter, VerifySettings } from '../rpc/protocol.js';
import type { Bytes } from '../util/bytes.js';
import type { TableId } from '../util/table-id.js';
import { using, wasm } from './module.js';

type Scan = Rust.ZugzwangScan | Rust.SearchScan | Rust.FlatScan;

function openScan(order: ScanOrder): Scan {
  if (order.kind === 'zugzwangs') return new wasm.ZugzwangScan(order.ending);
  if (order.kind === 'search') return new wasm.SearchScan(order.ending, order.filter);
  return new wasm.FlatScan(`${order.ending}.${order.metric}`, order.isWhite);
}

let instance: Rust.BuildWorker | undefined;
/** It holds the files that were loaded into this worker. */
export const builder = (): Rust.BuildWorker => (instance ??= new wasm.BuildWorker());

/** A missing table is no failure here, since a failure would end the worker and lose what it has solved. */
function unlessLacking<T>(work: () => T): T | Lacking {
  try {
    return work();
  } catch (thrown) {
    const { code, table } = thrown as { code?: unknown; table?: TableId };
    if (code === 'missing-table' && table) return { lacking: table };
    throw thrown;
  }
}

export function buildMethods() {
  let scan: Scan;
  let solved: Rust.Dtm50 | undefined;
  const dtm50 = (): Rust.Dtm50 => (solved ??= new wasm.Dtm50());

  return {
    load: (table: TableId, file: Bytes): void => builder().load(table, file),

    unload(tables: TableId[]): void {
      for (const table of tables) builder().unload(table);
    },

    build(ending: string, metrics: string[]): Bytes[] {
      const files = builder().build(ending, metrics) as Bytes[];
      return moved(files, files);
    },

    unpack(ending: string): Bytes {
      const planes = builder().unpack(ending) as Bytes;
      return moved(planes, [planes]);
    },

    verify: (ending: string, settings: VerifySettings) => builder().verify(ending, settings),
    dtm50: (fens: string[]) => unlessLacking(() => dtm50().plies(builder(), fens)),
    dtm50Line: (fen: string) => unlessLacking(() => dtm50().line(builder(), fen)),
    sample: (ending: string, filter: SearchFilter, seed: number) =>
      using(new wasm.SearchScan(ending, filter), (search) => search.sample(builder(), seed)),

    /** The name of the file that the scan writes, if it writes one. */
    openScan(order: ScanOrder): string {
      scan = openScan(order);
      return 'fileName' in scan ? scan.fileName() : '';
    },

    nextBatch() {
      const step = { batch: scan.next(builder()), fraction: scan.fraction() };
      if (step.batch === null) scan.free();
      return step.batch instanceof Uint8Array ? moved(step, [step.batch]) : step;
    },

    // Which tables those jobs read. These need no table themselves, so any worker can say.
    tablesToVerify: (ending: string, settings: VerifySettings) => wasm.tablesToVerify(ending, settings),
    tablesToScan: (order: ScanOrder) => using(openScan(order), (opened) => opened.needs()),
  };
}
