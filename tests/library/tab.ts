import type * as Package from 'endgame-tablebase';
import type { BrowserContext, Page } from 'playwright-core';
import { onTestFinished } from 'vitest';
import { dist } from '../support/paths.ts';
import { type Server, type ServerOptions, serve } from '../support/server.ts';

declare global {
  const openTablebase: typeof Package.openTablebase;
  var tb: Package.Tablebase;
}

const INDEX = `<!doctype html><title>Tables</title><link rel="icon" href="data:,">
<script type="module">import { openTablebase } from './dist/index.js'; Object.assign(window, { openTablebase });</script>`;

/** A site with the package, on an origin of its own. */
export async function serveSite(options: ServerOptions = {}): Promise<Server> {
  const server = await serve({
    ...options,
    mounts: { 'dist/': dist, ...options.mounts },
    pages: { 'index.html': INDEX, ...options.pages },
  });
  onTestFinished(server.close);
  return server;
}

export type Failure = { name: string; code?: string; message: string };

/** A page with an open tablebase in `tb`. */
export class Tab {
  readonly page: Page;

  private constructor(page: Page) {
    this.page = page;
  }

  static async open(context: BrowserContext, url: string, options: Package.OpenOptions = {}): Promise<Tab> {
    const page = await context.newPage();
    await page.goto(url);
    await page.evaluate(async (options) => {
      globalThis.tb = await openTablebase(options);
    }, options);
    return new Tab(page);
  }

  probe(fen: string, missing: Package.Missing = 'auto'): Promise<Package.Answer | Failure> {
    return this.page.evaluate(
      ({ fen, missing }) => tb.probe(fen, { missing }).catch(({ name, code, message }) => ({ name, code, message })),
      { fen, missing },
    );
  }

  list(): Promise<Package.StoredTable[]> {
    return this.page.evaluate(() => tb.list());
  }

  async stored(): Promise<string[]> {
    return (await this.list()).map(({ table }) => table);
  }

  /** Reads every stored byte against its hash, which an export does. */
  async checkWhole(): Promise<void> {
    await this.page.evaluate(() => tb.export().then(() => undefined));
  }

  /** The tables that this tab solves to answer a position. */
  solvedFor(fen: string): Promise<string[]> {
    return this.page.evaluate(async (fen) => {
      const solved = new Set<string>();
      const stop = tb.onQueue(() => {
        for (const job of tb.queue()) if (job.phase === 'solving') for (const table of job.tables) solved.add(table);
      });
      await tb.probe(fen, { missing: 'build' }).finally(stop);
      return [...solved];
    }, fen);
  }

  /** The hashes that have chunks in the database but belong to no table. */
  leftovers(): Promise<string[]> {
    return this.page.evaluate(async () => {
      const result = <T>(request: IDBRequest<T>) =>
        new Promise<T>((resolve) => request.addEventListener('success', () => resolve(request.result)));
      const database = await result(indexedDB.open('endgame-tablebase'));
      const transaction = database.transaction(['tables', 'chunks']);
      const [records, keys] = await Promise.all([
        result<{ parts: { hash: string }[] }[]>(transaction.objectStore('tables').getAll()),
        result(transaction.objectStore('chunks').getAllKeys()),
      ]);
      database.close();
      const listed = new Set(records.flatMap(({ parts }) => parts.map(({ hash }) => hash)));
      return (keys as [string, number][]).map(([hash]) => hash).filter((hash) => !listed.has(hash));
    });
  }

  /** Inverts bytes all through a stored table, but for the start of its header. */
  async damage(table: string): Promise<void> {
    await this.page.evaluate(async (table) => {
      const result = <T>(request: IDBRequest<T>) =>
        new Promise<T>((resolve) => request.addEventListener('success', () => resolve(request.result)));
      const database = await result(indexedDB.open('endgame-tablebase'));
      const transaction = database.transaction(['tables', 'chunks'], 'readwrite');
      const chunks = transaction.objectStore('chunks');
      for (const { hash } of (await result(transaction.objectStore('tables').get(table))).parts) {
        for (const key of await result(chunks.getAllKeys(IDBKeyRange.bound([hash, 0], [hash, Infinity])))) {
          const data = new Uint8Array(await result<ArrayBuffer>(chunks.get(key)));
          chunks.put(data.map((byte, i) => (i % 16 === 15 && i > 200 ? ~byte : byte)).buffer, key);
        }
      }
      await new Promise((resolve) => transaction.addEventListener('complete', resolve));
      database.close();
    }, table);
  }
}
