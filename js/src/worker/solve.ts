// Proving positions. The worker keeps one prover, and with it the slices that earlier positions needed.
import type * as Rust from '../../wasm/threaded/tablebase.js';
import type { Solution, Work } from '../results.js';
import type { SolveSettings } from '../rpc/protocol.js';
import type { TableId } from '../util/table-id.js';
import { builder } from './build.js';
import { using, wasm } from './module.js';

export function solveMethods() {
  let instance: Rust.SolveWorker | undefined;
  const prover = (): Rust.SolveWorker => (instance ??= wasm.SolveWorker.create());

  return {
    usefulTables: (fen: string, stored: TableId[]) => wasm.usefulTables(fen, stored),
    usefulSmallTables: (fen: string) => wasm.usefulSmallTables(fen),
    solveWithLoaded: (): void => prover().useTables(builder()),

    startSolving(fen: string, settings: SolveSettings): Solution {
      prover().start(fen, settings);
      return prover().solution() as Solution;
    },

    /** Works for some milliseconds, or on one large slice. */
    goOnSolving: (deadline: number) => ({
      hasMore: prover().work(deadline),
      solution: prover().solution() as Solution,
    }),

    workDone: () => prover().workDone() as Work[],

    /** The answer when there is no time at all. It leaves the worker's own prover alone. */
    solveInNoTime: (fen: string, settings: SolveSettings) =>
      using(wasm.SolveWorker.create(), (hurried) => {
        hurried.start(fen, settings);
        while (hurried.work(0));
        return hurried.solution() as Solution;
      }),
  };
}
