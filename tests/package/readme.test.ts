// The README's examples, run as a reader would run them, against the packed package.
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../support/browser.ts';
import { root } from '../support/paths.ts';
import { serve } from '../support/server.ts';
import { sharedTables } from '../support/tables.ts';
import { Project } from './project.ts';

const readme = readFileSync(join(root, 'README.md'), 'utf8');
const examples = (language: string) =>
  [...readme.matchAll(new RegExp(`^\`\`\`${language}\\n(.*?)^\`\`\``, 'gms'))].map(([, code]) => code as string);

let project: Project;
let cache: string;
beforeAll(async () => {
  project = await Project.withPackedPackage();
  // The default folder of tables is the one that the tests share, which spares building them again.
  cache = join(project.path, 'cache');
  mkdirSync(cache);
  symlinkSync(await sharedTables([]), join(cache, 'endgame-tablebase'), 'junction');
});
afterAll(() => project.remove());

test('there are examples to run', () => {
  expect([examples('js').length, examples('html').length]).not.toContain(0);
});

test.each(examples('js'))('script %$ prints what its comments say', { timeout: 900_000 }, async (code) => {
  const promised = [...code.matchAll(/console\.log\(.*\); +\/\/ (.*)/g)].map(([, line]) => line);
  expect(promised, 'an example says in a comment what it prints').not.toEqual([]);
  expect(promised, 'each console.log has such a comment').toHaveLength(code.split('console.log').length - 1);
  expect((await project.node(code, { XDG_CACHE_HOME: cache })).trimEnd().split('\n')).toEqual(promised);
});

test.each(examples('html'))('page %$ shows a board that is ready to play', async (code) => {
  const cdn = await serve({ root: project.installed, cors: true });
  const local = code.replace(/https:\/\/[^"]*endgame-tablebase[^/"]*\//g, cdn.url);
  expect(local).not.toMatch(/="https?:\/\/(?!127\.0\.0\.1)/);
  const host = await serve({ pages: { 'index.html': `<!doctype html>${local}` } });
  const browser = await launchChromium();
  onTestFinished(async () => void (await Promise.all([browser.close(), cdn.close(), host.close()])));
  const page = await browser.newPage();
  await page.goto(host.url);
  await expect.poll(() => page.locator('endgame-board').first().ariaSnapshot()).toMatch(/to play and|mates in/);
});
