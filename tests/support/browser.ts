import { createRequire } from 'node:module';
import type { AxeResults } from 'axe-core';
import { type Browser, type BrowserContext, chromium, type Page } from 'playwright-core';
import type { Browser as PuppeteerBrowser } from 'puppeteer-core';
import { findBrowser } from '../../scripts/browsers.js';

const launchOptions = (args: string[]) => ({
  // Without one, Playwright uses its own download.
  executablePath: findBrowser('chromium'),
  args: ['--disable-gpu', '--disable-quic', ...args],
});

/**
 * Headless Chromium. Each `newContext()` or `newPage()` has empty storage of its own, held in memory. The headless shell
 * is preferred, since the whole browser spends a second on the toolbars of each new window.
 */
export function launchChromium(args: string[] = []): Promise<Browser> {
  return chromium.launch({ ...launchOptions(args), executablePath: findBrowser('shell') ?? findBrowser('chromium') });
}

/** Chromium with a profile on disk, as a visitor has: storage outlives the browser, and the quota is a real one. */
export function launchChromiumProfile(folder: string, args: string[] = []): Promise<BrowserContext> {
  return chromium.launchPersistentContext(folder, launchOptions(args));
}

/** `undefined` where Firefox is not installed. */
export const firefoxPath = findBrowser('firefox');

/** Through Puppeteer, since Playwright drives only its own builds of Firefox. */
export async function launchFirefox(): Promise<PuppeteerBrowser> {
  const { launch } = await import('puppeteer-core');
  return launch({ browser: 'firefox', executablePath: firefoxPath, timeout: 120_000 });
}

/** What axe finds wrong with the page, a line for each element. */
export async function axeViolations(page: Page): Promise<string[]> {
  await page.evaluate(createRequire(import.meta.url)('axe-core').source);
  const { violations } = await page.evaluate<AxeResults>('axe.run()');
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.target} ${node.failureSummary}`));
}
