import type { FlatScan, SearchScan, ZugzwangScan } from '../../wasm/threaded/tablebase.js';
import { wasm } from './module.js';

/** A pass over a whole table. */
export type ScanOrder =
  | { kind: 'zugzwangs'; ending: string }
  | { kind: 'search'; ending: string; filter: object }
  | { kind: 'flat'; table: string; isWhite: boolean };

export type Scan = ZugzwangScan | SearchScan | FlatScan;

export function openScan(order: ScanOrder): Scan {
  switch (order.kind) {
    case 'zugzwangs':
      return new wasm.ZugzwangScan(order.ending);
    case 'search':
      return new wasm.SearchScan(order.ending, order.filter);
    case 'flat':
      return new wasm.FlatScan(order.table, order.isWhite);
  }
}
