import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { root, scratchFolder } from '../support/paths.ts';
import { sharedTables } from '../support/tables.ts';
import { button, exploring, headline, link, region, shows, useChromium, visit } from './visit.ts';

useChromium();

const context = { serviceWorkers: 'allow' } as const;
const ROOK_AGAINST_BISHOP = exploring('6k1/5R2/6K1/8/8/8/8/6b1 w - - 0 1');

const installed = (page: Page) => shows(page.locator('footer'), 'Works offline');
const script = (page: Page) => page.locator('script[src]').getAttribute('src');

/** The site as `--tables` builds it, which also serves as a later version of it. */
const withMirror = scratchFolder();
beforeAll(async () => {
  const vite = join(root, 'node_modules', 'vite', 'bin', 'vite.js');
  const args = [vite, 'build', '--config', join(root, 'www', 'vite.config.ts'), '--outDir', withMirror.path];
  const env = { ...process.env, NODE_ENV: 'production', TABLEBASE_SITE_MIRROR: 'tables/' };
  await promisify(execFile)(process.execPath, args, { env });
});
afterAll(() => withMirror.remove());

test('after one visit the site builds a new ending with no server, having asked no other origin', async () => {
  const origins = new Set<string>();
  const { page, server } = await visit('', {
    context,
    prepare: async (page) => page.context().on('request', (request) => origins.add(new URL(request.url()).origin)),
  });
  await installed(page);
  const session = await page.context().newCDPSession(page);
  const { installabilityErrors } = await session.send('Page.getInstallabilityErrors');
  expect(installabilityErrors.filter(({ errorId }) => errorId !== 'in-incognito')).toEqual([]);

  await server.close();
  await page.reload();
  await page.goto(server.url + ROOK_AGAINST_BISHOP);
  await shows(headline(page), /White mates in \d+/);
  await page.goto(`${server.url}#/compose/zugzwangs?ending=KRvKB`);
  await button(page, 'Find zugzwangs').click();
  await shows(region(page, 'Positions found'), /^5 mutual zugzwangsDownload/);
  expect([...origins]).toEqual([new URL(server.url).origin]);
});

test('under a sub-path on a host with no headers, the service worker turns threads on', async () => {
  const { page } = await visit(ROOK_AGAINST_BISHOP, { context, server: { isolated: false, base: '/club/endgames/' } });
  await page.waitForFunction(() => crossOriginIsolated);
  const cores = await page.evaluate(() => navigator.hardwareConcurrency);
  await shows(page.locator('footer'), new RegExp(`\\b${cores} thread`));
  await shows(headline(page), /White mates in \d+/);
});

test('a site built with tables fetches from its own mirror', async () => {
  const mounts = { 'tables/': await sharedTables(['three']) };
  const { page } = await visit('', { server: { root: withMirror.path, base: '/club/', mounts } });
  await shows(headline(page), /White mates in \d+/);
  await link(page.getByRole('navigation'), 'Tables').click();
  await shows(region(page, 'On this device'), /KPvK.*fetched/);
  expect(await region(page, 'On this device').textContent()).not.toContain('built');
});

test('an update arrives whole or not at all, and keeps the stored tables', async () => {
  const { page, server } = await visit('', { context });
  await installed(page);
  await shows(headline(page), 'White mates');
  await link(page.getByRole('navigation'), 'Tables').click();
  const old = await script(page);
  const oldPage = await (await fetch(server.url)).text();
  const update = () =>
    page.evaluate(async () => {
      const registration = await navigator.serviceWorker.ready;
      await registration.update();
      const worker = registration.installing;
      while (worker?.state === 'installing') await new Promise((done) => worker.addEventListener('statechange', done));
      return worker?.state;
    });

  // A deployment that is half copied: the new service worker, with the old page.
  Object.assign(server.options, { root: withMirror.path, pages: { 'index.html': oldPage } });
  expect(await update()).toBe('redundant');
  server.options.pages = {};
  expect(await update()).toBe('installed');
  await page.reload();
  expect(await script(page)).toBe(old);

  await Promise.all([page.waitForEvent('load'), button(page, 'Reload').click()]);
  expect(await script(page)).not.toBe(old);
  await shows(region(page, 'On this device'), /KPvK.*built/);
});
