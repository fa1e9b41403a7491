// One script serves as desk, as workshop and as thread of a pool. The client's first calls decide which.
import { Peer, type Port } from '../channel/peer.js';
import { type DeskClient, HELLO, type Setup, type WorkshopClient } from '../channel/protocol.js';
import { type DeskMethods, deskMethods } from './desk.js';
import { explain, instantiate } from './module.js';
import { type ReadFile, SyzygyBlocks } from './syzygy.js';
import { type WorkshopMethods, workshopMethods } from './workshop.js';

export type WorkerMethods = DeskMethods & WorkshopMethods & { instantiate(setup: Setup): Promise<void> };

export function serve(port: Port, readFile: ReadFile): void {
  const methods = {};
  const client = new Peer<DeskClient & WorkshopClient>(port, methods, explain);
  const syzygy = new SyzygyBlocks(readFile);
  Object.assign(methods, {
    ...deskMethods(client, syzygy),
    ...workshopMethods(client),
    instantiate: (setup) =>
      instantiate(setup, {
        progress: (isCompressing, fraction) => client.tell('progress', isCompressing, fraction),
        read: (file, offset, buffer) => syzygy.read(file, offset, buffer),
      }),
  } satisfies WorkerMethods);
  port.post(HELLO, []);
}
