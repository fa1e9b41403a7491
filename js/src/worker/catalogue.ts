// What a desk answers with no table.
import type { Bytes } from '../channel/protocol.js';
import type { TableId } from '../library/types.js';
import { using, wasm } from './module.js';
import { openScan, type ScanOrder } from './scan.js';

const distinct = (tables: TableId[]): TableId[] => [...new Set(tables)];

export const catalogue = {
  canonical: (ending: string) => wasm.canonicalEnding(ending),
  endings: (men: number) => wasm.allEndings(men),
  endingsReached: (endings: string[]) => wasm.endingsReached(endings),
  facts: (tables: readonly TableId[]) => tables.map((table) => wasm.tableFacts(table)),
  check: (file: Bytes) => wasm.checkFile(file),
  describe: (fen: string) => wasm.describe(fen),
  parseMove: (fen: string, text: string) => wasm.parseMove(fen, text),
  startPositions: (pgn: Bytes) => using(new wasm.Games(pgn), (games) => games.startPositions()),

  tablesToRead: (tables: TableId[]) => distinct(tables.flatMap((table) => wasm.tableNeeds(table))),
  tablesToProbe: (fen: string, options: object) => wasm.tablesTouched(fen, options),
  tablesToVerify: (ending: string, options: object) => wasm.tablesToVerify(ending, options),
  tablesToScan: (order: ScanOrder) => using(openScan(order), (scan) => scan.needs()),
  tablesToAnnotate: (pgn: Bytes, options: object) => using(new wasm.Games(pgn), (games) => games.needs(options)),
  tablesForStudy: (pgn: Bytes, index: number, options: object) => wasm.studyNeeds(pgn, index, options),
  bitbaseEndings: (endings: string[]) => distinct(endings.flatMap((ending) => wasm.Bitbase.endings(ending))),
};
