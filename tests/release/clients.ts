// Opens a tablebase of any build, a release's or today's, under Node or in a tab.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Library from 'endgame-tablebase';
import type { BrowserContext, Page } from 'playwright-core';
import { type Server, type ServerOptions, serve } from '../support/server.ts';

/** A script may be sent to a page as text, so it can use nothing but its arguments. */
export type Script<Result, Input> = (tb: Library.Tablebase, input: Input) => Promise<Result>;

export interface Client {
  run<Result, Input = undefined>(script: Script<Result, Input>, input?: Input): Promise<Result>;
}

export const close = (client: Client) => client.run((tb) => tb.close());

export async function openInNode(dist: string, options: Library.OpenOptions): Promise<Client> {
  const { openTablebase }: typeof Library = await import(pathToFileURL(join(dist, 'node.js')).href);
  const tb = await openTablebase(options);
  return { run: (script, input) => script(tb, input as never) };
}

/** An origin with an empty page at `blank.html`, and whatever else the options add. */
export function serveOrigin(options: ServerOptions): Promise<Server> {
  return serve({ ...options, pages: { 'blank.html': '<!doctype html><link rel="icon" href="data:,">' } });
}

export async function blankPage(context: BrowserContext, origin: Server): Promise<Page> {
  const page = await context.newPage();
  await page.goto(`${origin.url}blank.html`);
  return page;
}

/** `folder` is where the page's origin serves the build's `dist/`. */
export async function openInTab(page: Page, folder: string, options: Library.OpenOptions = {}): Promise<Client> {
  await page.evaluate(`import('/${folder}index.js').then(async ({ openTablebase }) => {
    window.tb = await openTablebase(${JSON.stringify(options)});
  })`);
  return { run: (script, input) => page.evaluate(`(${script})(tb, ${JSON.stringify(input)})`) };
}
