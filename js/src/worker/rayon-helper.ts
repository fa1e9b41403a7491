// Takes the place of wasm-bindgen-rayon's helper when bundling. `WorkerHandle` starts the threads itself, so that it
// hears of their errors and can end each of them, in the browser and under Node alike.
import type { wbg_rayon_PoolBuilder as PoolBuilder } from '../../wasm/threaded/tablebase.js';

export async function startWorkers(_module: unknown, _memory: unknown, builder: PoolBuilder): Promise<PoolBuilder> {
  return builder;
}
