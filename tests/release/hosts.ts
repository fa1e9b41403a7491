// Folders, origins and tablebases that last for one test.
import { cpSync } from 'node:fs';
import type { OpenOptions } from 'endgame-tablebase';
import type { Browser } from 'playwright-core';
import { afterAll, onTestFinished } from 'vitest';
import { launchChromium } from '../support/browser.ts';
import { dist, scratchFolder, site } from '../support/paths.ts';
import { serve } from '../support/server.ts';
import { blankPage, close, openInNode, serveOrigin } from './clients.ts';
import { restoreDatabase } from './database.ts';
import { fixture, recorded } from './fixtures.ts';

export function emptyFolder(): string {
  const { path, remove } = scratchFolder();
  onTestFinished(remove);
  return path;
}

/** A copy of a folder of tables that a release wrote. */
export function copyOfFixture(name: string): string {
  const dir = emptyFolder();
  cpSync(fixture(name), dir, { recursive: true });
  return dir;
}

export async function mirrorOf(root: string): Promise<string> {
  const server = await serve({ root, cors: true });
  onTestFinished(server.close);
  return server.url;
}

export async function nodeClient(options: OpenOptions) {
  const client = await openInNode(dist, options);
  onTestFinished(() => close(client));
  return client;
}

/** Starts one Chromium for the test file. Each call of the result gives a new origin, with today's site at its root. */
export function useOrigins() {
  let browser: Promise<Browser> | undefined;
  afterAll(async () => (await browser)?.close());

  return async () => {
    browser ??= launchChromium();
    const mounts = { 'today/': dist, 'fixtures/': fixture('') };
    const server = await serveOrigin({ root: site, isolated: true, mounts });
    const context = await (await browser).newContext({ serviceWorkers: 'block', reducedMotion: 'reduce' });
    context.setDefaultTimeout(90_000);
    onTestFinished(() => context.close().then(server.close));
    const page = await blankPage(context, server);
    return {
      url: server.url,
      page,
      newPage: () => blankPage(context, server),
      /** Gives the origin a database that a release wrote. */
      restore: (name = 'database') => restoreDatabase(page, recorded(name), '/fixtures/archive.tables'),
    };
  };
}
