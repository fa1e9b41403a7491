import { readFile } from 'node:fs/promises';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium } from '../support/browser.ts';
import { site } from '../support/paths.ts';
import { type ServerOptions, serve } from '../support/server.ts';

let browser: Browser;

/** One Chromium for the test file that calls this. */
export function useChromium(): void {
  beforeAll(async () => {
    browser = await launchChromium();
  });
  afterAll(() => browser.close());
}

export async function host(options: ServerOptions) {
  const server = await serve(options);
  onTestFinished(() => server.close());
  return server;
}

interface VisitOptions {
  server?: ServerOptions;
  context?: BrowserContextOptions;
  /** Runs before the first page loads. */
  prepare?: (page: Page) => Promise<unknown>;
}

/** A newcomer with empty storage, on a host of their own. Any uncaught error in the page fails the test. */
export async function visit(hash = '', options: VisitOptions = {}) {
  const server = await host({ root: site, isolated: true, ...options.server });
  const context = await browser.newContext({
    viewport: { width: 1280, height: 900 },
    serviceWorkers: 'block',
    ...options.context,
  });
  context.setDefaultTimeout(90_000);
  const page = await context.newPage();
  const errors: Error[] = [];
  context.on('weberror', (error) => errors.push(error.error()));
  onTestFinished(async ({ task }) => {
    if (task.result?.state === 'fail') console.log(await page.locator('main').ariaSnapshot({ timeout: 10_000 }));
    await context.close();
    expect(errors).toEqual([]);
  });
  await options.prepare?.(page);
  await page.goto(server.url + hash);
  return { page, server };
}

export const exploring = (fen: string) => `#/explore?fen=${fen.replaceAll(' ', '_')}`;

export const button = (scope: Page | Locator, name: string) => scope.getByRole('button', { name, exact: true });
export const link = (scope: Page | Locator, name: string | RegExp) => scope.getByRole('link', { name });
export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const fenField = (page: Page) => page.getByRole('textbox', { name: 'FEN', exact: true });
export const headline = (page: Page) => page.locator('[part=headline]');

/** Waits until the element's text holds or matches `text`. */
export const shows = (locator: Locator, text: string | RegExp) =>
  expect.poll(async () => (await locator.allTextContents()).join('\n')).toMatch(text);

/** Like `shows`. On a busy machine the solver's time can run out first, and the board is then asked to go on. */
export async function showsOnceSolved(locator: Locator, text: string | RegExp): Promise<void> {
  const longer = locator.page().getByRole('button', { name: /^Solve for longer/ });
  const read = async () => {
    await longer.evaluateAll((all: HTMLElement[]) => all[0]?.click());
    return (await locator.allTextContents()).join('\n');
  };
  await expect.poll(read).toMatch(text);
}

export const showsFen = (page: Page, fen: string) => expect.poll(() => fenField(page).inputValue()).toBe(fen);

export async function pasteFen(page: Page, fen: string): Promise<void> {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate((text) => navigator.clipboard.writeText(text), fen);
  await fenField(page).focus();
  await page.keyboard.press('ControlOrMeta+a');
  await page.keyboard.press('ControlOrMeta+v');
}

export async function typeMove(page: Page, move: string): Promise<void> {
  await page.getByLabel('Type a move').fill(move);
  await page.getByLabel('Type a move').press('Enter');
}

/** The middle of a square, with White at the bottom. */
export async function centreOf(page: Page, square: string): Promise<[number, number]> {
  const box = await page.locator('cg-board').boundingBox();
  if (!box) throw new Error('No board is visible.');
  const [file, rank] = [square.charCodeAt(0) - 97, Number(square[1])];
  return [box.x + (box.width * (file + 0.5)) / 8, box.y + (box.height * (8.5 - rank)) / 8];
}

export const clickSquare = async (page: Page, square: string) => page.mouse.click(...(await centreOf(page, square)));

export async function downloaded(page: Page, trigger: Locator): Promise<{ name: string; buffer: Buffer }> {
  const [download] = await Promise.all([page.waitForEvent('download'), trigger.click()]);
  return { name: download.suggestedFilename(), buffer: await readFile(await download.path()) };
}

export const upload = (input: Locator, name: string, buffer: Buffer) =>
  input.setInputFiles({ name, buffer, mimeType: 'application/octet-stream' });
