import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { lookup } from 'mrmime';

/** Sees each request first, with the file that would be sent. Returns true if it has answered, or means never to. */
export type Fault = (
  request: IncomingMessage,
  response: ServerResponse,
  file: Buffer | undefined,
) => boolean | undefined | Promise<boolean | undefined>;

/** Read at each request, so a test may change them as it goes, through `server.options`. */
export interface ServerOptions {
  /** The folder served at `base`. */
  root?: string;
  /** A sub-path such as `/chess/`, under which everything is served. */
  base?: string;
  /** More folders by their path under `base`, such as `{ 'tables/': folder }`. */
  mounts?: Record<string, string>;
  /** Files given as text, by their path under `base`, such as `{ 'index.html': '<!doctype html>' }`. */
  pages?: Record<string, string>;
  /** Sends COOP and COEP, which turn threads on. */
  isolated?: boolean;
  /** Lets other origins read the files, as a CDN does. */
  cors?: boolean;
  headers?: Record<string, string>;
  fault?: Fault;
  /** A free one by default. Give that of a stopped server to bring its origin back. */
  port?: number;
}

export interface Server {
  /** With the base, so it ends in a slash. */
  url: string;
  port: number;
  options: ServerOptions;
  /** The path of every request so far. */
  requests: string[];
  close(): Promise<void>;
}

const ISOLATION = { 'Cross-Origin-Opener-Policy': 'same-origin', 'Cross-Origin-Embedder-Policy': 'require-corp' };
const CORS = {
  'Access-Control-Allow-Origin': '*',
  'Access-Control-Expose-Headers': '*',
  'Cross-Origin-Resource-Policy': 'cross-origin',
};

async function read(path: string, { root, base = '/', mounts, pages }: ServerOptions): Promise<Buffer | undefined> {
  if (!path.startsWith(base)) return undefined;
  const name = path.slice(base.length);
  const page = pages?.[name];
  if (page !== undefined) return Buffer.from(page);
  const [prefix, folder] = Object.entries(mounts ?? {}).find(([mount]) => name.startsWith(mount)) ?? ['', root];
  if (!folder) return undefined;
  return readFile(join(folder, name.slice(prefix.length))).catch(() => undefined);
}

/** A static host on loopback. Two of them are two origins. */
export async function serve(options: ServerOptions): Promise<Server> {
  const requests: string[] = [];
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url ?? '/', 'http://127.0.0.1');
    requests.push(pathname);
    const path = pathname.endsWith('/') ? `${pathname}index.html` : pathname;
    const file = await read(path, options);
    const headers = { ...(options.isolated && ISOLATION), ...(options.cors && CORS), ...options.headers };
    for (const [name, value] of Object.entries({ 'Cache-Control': 'no-store', ...headers })) {
      response.setHeader(name, value);
    }
    if (await options.fault?.(request, response, file)) return;
    const type = lookup(path) ?? 'application/octet-stream';
    const charset = type.startsWith('text/') ? '; charset=utf-8' : '';
    if (file) response.writeHead(200, { 'Content-Type': type + charset, 'Content-Length': file.length }).end(file);
    else response.writeHead(404).end('Not found');
  });
  await once(server.listen(options.port ?? 0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { url: `http://127.0.0.1:${port}${options.base ?? '/'}`, port, options, requests, close };
}
