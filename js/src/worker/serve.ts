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
  return {
    ...nameMethods,
    ...probeMethods(tell),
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

    startThreads: (helpers: number): void => threaded.startThreads(helpers),

    /** Makes this worker a helper thread. It only ever returns by crashing. */
    help(): void {
      try {
        threaded.help();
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
