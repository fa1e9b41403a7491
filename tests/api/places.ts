// Runs the same script against the package under Node and in Chromium.
import * as library from 'endgame-tablebase';
import type { Browser, Page } from 'playwright-core';
import { afterAll } from 'vitest';
import { launchChromium } from '../support/browser.ts';
import { dist, scratchFolder } from '../support/paths.ts';
import { type ServerOptions, serve } from '../support/server.ts';

/** A script cannot close over anything, since it may be sent to a page. */
export type Script<T, Input> = (tb: library.Tablebase, tools: Tools, input: Input) => Promise<T>;

export interface Tools {
  /** How a promise ends: `resolved`, or the code or name of its error, a colon and the message. */
  ending(work: Promise<unknown>): Promise<string>;
  all<T>(items: AsyncIterable<T>): Promise<T[]>;
}

export interface Place {
  name: string;
  /** On a new tablebase with empty storage. */
  run<T, Input = undefined>(script: Script<T, Input>, input?: Input, options?: library.OpenOptions): Promise<T>;
}

const tools = (): Tools => ({
  ending: (work) =>
    work.then(
      () => 'resolved',
      (error) => `${error.name === 'TablebaseError' ? error.code : error.name}: ${error.message}`,
    ),
  async all(items) {
    const all = [];
    for await (const item of items) all.push(item);
    return all;
  },
});

export const node: Place = {
  name: 'Node',
  async run(script, input, options) {
    const folder = scratchFolder();
    const tb = await library.openTablebase({ dir: folder.path, threads: 2, ...options });
    try {
      return await script(tb, tools(), input as never);
    } finally {
      await tb.close();
      folder.remove();
    }
  },
};

/** Call it at the top of a test file, which then shares one browser. */
export function chromium(flags: string[] = []) {
  let browser: Promise<Browser> | undefined;
  afterAll(async () => (await browser)?.close());

  async function withPage<T>(options: ServerOptions, use: (page: Page) => Promise<T>): Promise<T> {
    browser ??= launchChromium(flags);
    const server = await serve({ root: dist, pages: { 'index.html': '<!doctype html>' }, ...options });
    const page = await (await browser).newPage();
    try {
      await page.goto(server.url);
      return await use(page);
    } finally {
      await page.close();
      await server.close();
    }
  }

  const place = (name: string, server: ServerOptions, entry = './index.js'): Place => ({
    name,
    run: (script, input, options) => withPage(server, (page) => runIn(page, script, input, options, entry)),
  });

  return {
    withPage,
    place,
    isolated: place('an isolated page', { isolated: true }),
    plain: place('a page with no isolation', {}),
  };
}

export function runIn<T, Input>(
  page: Page,
  script: Script<T, Input>,
  input?: Input,
  options?: library.OpenOptions,
  entry = './index.js',
): Promise<T> {
  return page.evaluate(`import(${JSON.stringify(entry)})
    .then(({ openTablebase }) => openTablebase(${JSON.stringify({ threads: 2, ...options })}))
    .then((tb) => (${script})(tb, (${tools})(), ${JSON.stringify(input)}))`);
}
