// Proving positions. The worker keeps one prover, and with it the slices that earlier positions needed.
import type * as Rust from '../../wasm/threaded/tablebase.js';
import type { Solution } from '../results.js';
import type { ChoiceSettings, ExplainSettings, ProofSettings } from '../rpc/protocol.js';
import type { TableId } from '../util/table-id.js';
import { builder } from './build.js';
import { wasm } from './module.js';

export function solveMethods() {
  let instance: Rust.SolveWorker | undefined;
  const prover = (): Rust.SolveWorker => (instance ??= wasm.SolveWorker.create());

  return {
    usefulTables: (fen: string, stored: TableId[]) => wasm.usefulTables(fen, stored),
    usefulSmallTables: (fen: string) => wasm.usefulSmallTables(fen),
    solveWithLoaded: (): void => prover().useTables(builder()),

    startSolving: (settings: ProofSettings, choice: ChoiceSettings, known: Solution | null) =>
      prover().start(settings, choice, known),
    startSolvingEach: (fens: string[], rule50: boolean, memoryBytes: number) =>
      prover().startEach(fens, rule50, memoryBytes),
    startExplaining: (fen: string, settings: ExplainSettings) => prover().startExplaining(fen, settings),

    goOnSolving: (deadline: number, isWatched: boolean) => prover().work(deadline, isWatched),
    solution: () => prover().solution(),
    eachBounds: () => prover().eachBounds(),
    explanation: () => prover().explanation(),
    workDone: () => prover().workDone(),
  };
}
