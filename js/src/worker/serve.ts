// One script serves every worker: the one that probes, those that build, and the threads that help them.
import * as threaded from '../../wasm/threaded/tablebase.js';
import { Peer, type Port } from '../rpc/peer.js';
import { HELLO, type Setup, type WorkerEvents } from '../rpc/protocol.js';
import { buildMethods } from './build.js';
import { explain, growToMaximum, type Host, instantiate, memory, wasm, watch } from './module.js';
import { nameMethods } from './names.js';
import { probeMethods } from './probe.js';
import { solveMethods } from './solve.js';

function methodsFor(tell: Peer<WorkerEvents>['tell'], readPath: Host['readPath']) {
  let threads: threaded.wbg_rayon_PoolBuilder;
  return {
    ...nameMethods,
    ...probeMethods((tables) => tell('used', tables)),
    ...buildMethods(),
    ...solveMethods(),

    instantiate: (setup: Setup) =>
      instantiate(setup, {
        progress: (isCompressing, fraction) => tell('progress', isCompressing, fraction),
        readPath,
      }),
    watch,
    reportPanics: (): void => wasm.reportPanics(),
    reserve: (bytes: number): void => wasm.reserve(bytes),
    growToMaximum,
    memoryBytes: (): number => memory.buffer.byteLength,

    /** Gives the address at which the helper threads wait for their work. */
    async prepareThreads(count: number): Promise<number> {
      threads = await threaded.initThreadPool(count);
      return threads.receiver();
    },
    startThreads: (): void => threads.build(),

    /** Makes this worker a helper thread. It only ever returns by crashing. */
    help(receiver: number): void {
      try {
        threaded.wbg_rayon_start_worker(receiver);
      } catch (thrown) {
        tell('crashed', explain(thrown));
      }
    },
  };
}

export type WorkerMethods = ReturnType<typeof methodsFor>;

export function serve(port: Port, readPath?: Host['readPath']): void {
  const methods = methodsFor((...event) => caller.tell(...event), readPath);
  const caller: Peer<WorkerEvents> = new Peer(port, methods, new AbortController(), explain);
  port.post(HELLO, []);
}
