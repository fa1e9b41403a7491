import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { availableParallelism } from 'node:os';
import { getRequestListener } from '@hono/node-server';
import { messageOf, TablebaseError } from '../../errors.js';
import type { Metric } from '../../node.js';
import { usualFolder } from '../../store/folder.js';
import { MIB } from '../../util/bytes.js';
import { Answers } from '../answers/answers.js';
import { printable } from '../format.js';
import type { Settings } from '../session.js';
import { createApp, MOST_REQUEST_BYTES } from './app.js';

const MOST_CONNECTIONS = 2048;
/** The main thread cannot keep more busy, and each holds 64 MiB of pages. */
const MOST_READERS = 8;
/** The time that a client has to send its request, and that it may then be silent or not read. */
const REQUEST_MS = 10_000;
const IDLE_MS = 60_000;

export interface ServeSettings extends Settings {
  host: string;
  port: number;
  seconds: number;
  /** In MiB. */
  budget: number;
  metrics?: Metric[];
  allowOrigin?: string[];
  allowHost?: string[];
}

const REASONS: Record<string, string> = {
  EADDRINUSE: 'another program has that port. Choose one with --port',
  EACCES: 'permission is denied',
  EADDRNOTAVAIL: 'this machine does not have that address',
};

/** Serves until Ctrl-C or SIGTERM. */
export async function serve(settings: ServeSettings): Promise<void> {
  const { host, port, seconds, dir: folder = usualFolder() } = settings;
  const note = (text: string): void => console.error(printable(text));
  const readers = Math.min(settings.threads ?? availableParallelism(), MOST_READERS);
  const answers = await Answers.open({ ...settings, budgetBytes: settings.budget * MIB, readers, note });
  const metrics = [...new Set<Metric>(['dtz', ...(settings.metrics ?? ['dtm'])])];
  const allowed = { origins: settings.allowOrigin ?? [], hosts: [host.toLowerCase(), ...(settings.allowHost ?? [])] };
  const app = createApp(answers, { folder, seconds, metrics, allowed, note });
  const limits = { maxHeaderSize: MOST_REQUEST_BYTES, requestTimeout: REQUEST_MS, connectionsCheckingInterval: 2000 };
  const respond = getRequestListener(app.fetch);
  const server = createServer({ ...limits, keepAliveTimeout: IDLE_MS }, (request, response) => {
    // Middleware would copy each response to add these, which costs more than a kept answer does.
    response.setHeader('Access-Control-Allow-Origin', '*');
    response.setHeader('Access-Control-Expose-Headers', 'Content-Range, ETag, Retry-After');
    void respond(request, response);
  });
  server.maxConnections = MOST_CONNECTIONS;
  server.timeout = IDLE_MS + 1000 * seconds;
  try {
    await once(server.listen(port, host), 'listening').catch((cause) => {
      const reason = REASONS[cause.code] ?? messageOf(cause);
      throw new TablebaseError('network', `Cannot listen on ${host}, port ${port}: ${reason}.`, { cause });
    });
    const stopped = Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
    const bound = server.address() as AddressInfo;
    const url = `http://${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`;
    console.log(settings.json ? JSON.stringify({ url }) : url);
    await stopped;
  } finally {
    server.close();
    server.closeAllConnections();
    await answers.close();
  }
}
