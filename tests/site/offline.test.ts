import { execFile } from 'node:child_process';
import { createHash, randomUUID } from 'node:crypto';
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { root, scratchFolder, site } from '../support/paths.ts';
import type { Fault } from '../support/server.ts';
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

/** A host that adds a different line to every copy of the page, hides `index.html` and rewrites the icons. */
const altersFiles: Fault = ({ url = '' }, response, file) => {
  if (url.endsWith('/index.html')) response.writeHead(308, { Location: './' }).end();
  else if (url.endsWith('/')) {
    const line = `<script>document.body.dataset.visit = '${randomUUID()}'</script>`;
    response.writeHead(200, { 'Content-Type': 'text/html' }).end(String(file).replace('</body>', `${line}</body>`));
  } else if (url.endsWith('.svg')) response.writeHead(200, { 'Content-Type': 'image/svg+xml' }).end(`${file}\n`);
  return response.writableEnded;
};

test('on a host that alters the page and the icons, the site still works offline', async () => {
  const { page, server } = await visit('#/train', { context, server: { fault: altersFiles } });
  await installed(page);
  await server.close();
  await page.reload();
  expect(await page.locator('body').getAttribute('data-visit')).toHaveLength(36);
  await page.goto(server.url + exploring('4k3/8/3K4/8/8/8/8/7R w'));
  await shows(headline(page), 'White mates in 2');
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

/** A later version of the site that has none of today's WebAssembly modules, as after a change to the crate. */
function withOtherModules(): string {
  const { path, remove } = scratchFolder();
  onTestFinished(remove);
  cpSync(site, path, { recursive: true });
  const renamed = (text: string) => text.replace(/(-[\w-]{8})\.wasm/g, '$1-later.wasm');
  const hash = (text: string) => createHash('sha256').update(text).digest('base64');
  let worker = renamed(readFileSync(join(path, 'sw.js'), 'utf8'));
  for (const name of readdirSync(join(path, 'assets'))) {
    const file = join(path, 'assets', name);
    if (name.endsWith('.wasm')) renameSync(file, join(path, 'assets', renamed(name)));
    if (!name.endsWith('.js')) continue;
    const text = readFileSync(file, 'utf8');
    writeFileSync(file, renamed(text));
    worker = worker.replace(hash(text), hash(renamed(text)));
  }
  writeFileSync(join(path, 'sw.js'), worker);
  return path;
}

test('an update that is taken in one tab lets the others finish their work', async () => {
  const { page, server } = await visit('#/tables', { context });
  await installed(page);
  const [typing, building] = [await page.context().newPage(), await page.context().newPage()];
  await typing.goto(`${server.url}#/compose/study`);
  await building.goto(`${server.url}#/tables`);
  const study = '[FEN "8/8/8/8/8/8/P1k5/K7 w - - 0 1"] 1. a4 1-0';
  await typing.getByLabel('A study as PGN').fill(study);
  let reloads = 0;
  for (const other of [typing, building]) other.on('load', () => reloads++);

  server.options.root = withOtherModules();
  await page.reload();
  await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  await button(page, 'Reload').waitFor();
  await building.goto(`${server.url}#/compose/zugzwangs?ending=KRvKB`);
  await button(building, 'Find zugzwangs').click();
  await Promise.all([page.waitForEvent('load'), button(page, 'Reload').click()]);

  await expect.poll(() => typing.getByLabel('A study as PGN').inputValue()).toBe(study);
  await shows(region(building, 'Positions found'), /^5 mutual zugzwangs/);
  // This tab has not yet loaded the module that checks studies, and the server no longer has it.
  await button(typing, 'Check the study').click();
  await shows(typing.locator('main'), 'Sound: White can win');
  expect(reloads).toBe(0);
  await Promise.all([typing.waitForEvent('load'), button(typing, 'Reload').click()]);

  // The old files go once a tab is alone.
  await Promise.all([typing.close(), building.close()]);
  await page.reload();
  await expect.poll(() => page.evaluate(async () => (await caches.keys()).length)).toBe(1);
});
