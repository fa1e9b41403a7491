import { join } from 'node:path';
import { promisify } from 'node:util';
import type { Browser } from 'playwright-core';
import { build, createServer } from 'vite';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import webpack from 'webpack';
import { launchChromium } from '../support/browser.ts';
import { type ServerOptions, serve } from '../support/server.ts';
import { ANSWER, FEN, Project, program } from './project.ts';

const REPORT = 'window.result = result;';
const OPTIONS = '{ threads: 2 }';
const html = (scripts: string) =>
  `<!doctype html><link rel="icon" href="data:,">${scripts}<endgame-board fen="${FEN}"></endgame-board>`;

let project: Project;
let browser: Browser;
beforeAll(async () => {
  project = await Project.withPackedPackage();
  project.write('main.js', `import 'endgame-tablebase/element';\n${program('endgame-tablebase', REPORT, OPTIONS)}`);
  project.write('index.html', html('<script type="module" src="./main.js"></script>'));
  browser = await launchChromium();
});
afterAll(async () => {
  await browser.close();
  project.remove();
});

async function host(options: ServerOptions): Promise<string> {
  const server = await serve(options);
  onTestFinished(server.close);
  return server.url;
}

/** Opens the page with empty storage, and waits for both the library and the board to answer. */
async function expectAnswers(url: string, threads: number): Promise<void> {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const crashed = new Promise((_, reject) => page.on('pageerror', reject));
  await page.goto(url);
  const board = page.getByText('White mates in 2').first();
  const answered = [
    page.waitForFunction('window.result', null, { timeout: 60_000 }),
    board.waitFor({ timeout: 60_000 }),
  ];
  await Promise.race([Promise.all(answered), crashed]);
  expect(await page.evaluate('window.result')).toEqual({ ...ANSWER, threads });
}

const HOSTS = [
  { isolated: false, threads: 1 },
  { isolated: true, threads: 2 },
];

test.each(HOSTS)('a plain script from another origin, isolated: $isolated', async ({ isolated, threads }) => {
  const cdn = await host({ root: project.installed, base: '/endgame-tablebase/', cors: true });
  const page = html(`<script type="module" src="${cdn}dist/element.js"></script>
    <script type="module">${program(`${cdn}dist/index.js`, REPORT, OPTIONS)}</script>`);
  await expectAnswers(await host({ pages: { 'index.html': page }, isolated }), threads);
});

describe('Vite with no settings', () => {
  const settings = () => ({ root: project.path, configFile: false, logLevel: 'error' }) as const;

  test('dev server', async () => {
    const server = await createServer({ ...settings(), server: { host: '127.0.0.1', port: 0 } });
    onTestFinished(() => server.close());
    await server.listen();
    await expectAnswers(server.resolvedUrls?.local[0] ?? '', 1);
  });

  test('build', async () => {
    await build(settings());
    for (const { isolated, threads } of HOSTS) {
      await expectAnswers(await host({ root: join(project.path, 'dist'), isolated }), threads);
    }
  });
});

test('webpack 5 with no settings', async () => {
  const path = join(project.path, 'packed');
  const compile = promisify<webpack.Configuration, webpack.Stats | undefined>(webpack);
  const stats = await compile({ mode: 'production', context: project.path, entry: './main.js', output: { path } });
  const { errors, warnings } = stats?.toJson('errors-warnings') ?? {};
  // It advises against any asset above 244 KiB.
  expect([errors, warnings?.filter(({ message }) => !/size limit|performance/.test(message))]).toEqual([[], []]);
  const pages = { 'index.html': html('<script defer src="main.js"></script>') };
  for (const { isolated, threads } of HOSTS) await expectAnswers(await host({ root: path, pages, isolated }), threads);
});
