import { join } from 'node:path';
import { expect, test } from 'vitest';
import { axeViolations } from '../support/browser.ts';
import { SCENES } from './scenes.ts';
import { useChromium, visit } from './visit.ts';

useChromium();

/** A folder to fill with a picture of every page, at both widths and in both themes. */
const pictures = process.env.TABLEBASE_SCREENSHOTS;

const LOOKS = [
  { width: 1280, colorScheme: 'light', audited: true },
  { width: 390, colorScheme: 'dark', audited: true },
  { width: 390, colorScheme: 'light', audited: false },
  { width: 1280, colorScheme: 'dark', audited: false },
] as const;

const sectionOf = (hash: string) => hash.split(/[/?]/)[1];
const SECTIONS = [...new Set(Object.values(SCENES).map(({ hash }) => sectionOf(hash)))];

test.each(SECTIONS)('%s: axe finds nothing, and no page is wider than the window', async (section) => {
  const { page, server } = await visit('#/nowhere');
  const faults: string[] = [];
  for (const [scene, { hash, fill }] of Object.entries(SCENES)) {
    if (sectionOf(hash) !== section) continue;
    await page.goto(server.url + hash);
    await fill(page);
    for (const { width, colorScheme, audited } of LOOKS.filter(({ audited }) => audited || pictures)) {
      const name = `${scene}-${width}-${colorScheme}`;
      await page.setViewportSize({ width, height: 860 });
      await page.emulateMedia({ colorScheme });
      if (audited) faults.push(...(await axeViolations(page)).map((violation) => `${name}: ${violation}`));
      if (await page.evaluate(() => document.documentElement.scrollWidth > innerWidth))
        faults.push(`${name}: too wide`);
      if (pictures) await page.screenshot({ path: join(pictures, `${name}.png`), fullPage: true });
    }
  }
  expect(faults).toEqual([]);
});
