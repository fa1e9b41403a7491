// The manual's HTML, CSS and browser scripts work in Chromium, against the packed package.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FENS, tag, useHost } from '../element/host.ts';
import { examplesIn, quotedIn, TABLES } from './manual.ts';

const dist = join(process.env.TABLEBASE_PACKED_PROJECT as string, 'node_modules', 'endgame-tablebase', 'dist');
const host = useHost(dist);

test.each(examplesIn('html'))('$place shows boards that are ready, and no error', async ({ code }) => {
  const local = code.replaceAll('https://cdn.example/endgame-tablebase/dist/', host.cdn.url);
  expect(local).not.toMatch(/="https?:\/\/(?!127\.0\.0\.1)/);
  const { page } = await host.visit(local);
  const scope = code.includes('<iframe') ? page.frameLocator('iframe') : page;
  const boards = scope.locator('endgame-board:not([diagram])');
  await boards.first().waitFor();
  for (const board of await boards.all()) {
    await board.scrollIntoViewIfNeeded();
    await expect.poll(() => board.ariaSnapshot()).toMatch(/to play and|mates in|wins|Draw|setzt in/);
    expect(await board.locator('[part~=error]').allTextContents()).toEqual([]);
  }
});

test.each(examplesIn('css'))('$place styles a board', async ({ code }) => {
  const visit = await host.visit(`<style>${code}</style>${tag(FENS.promotion)}`);
  await visit.shows('headline', 'White mates in 2');
  const style = (selector: string, name: string) =>
    visit.board.locator(selector).evaluate((found, name) => getComputedStyle(found).getPropertyValue(name), name);
  expect(await style('[part~=moves]', 'display')).toBe('none');
  expect(await style('[part~=headline]', 'font-family')).toBe('Georgia, serif');
  expect(await style('piece.white.king', 'background-image')).toContain('/pieces/wK.svg');
});

test.each(examplesIn('js').filter(({ code }) => code.includes('endgame-tablebase/element')))(
  '$place runs in a page',
  async ({ code }) => {
    const script = `${code.replace('endgame-tablebase/element', `${host.cdn.url}element.js`)}\ndocument.title = 'The end';`;
    const { page } = await host.visit(`<script type="module">${script}</script>`);
    await expect.poll(() => page.title()).toBe('The end');
  },
);

test('the board has every CSS variable that the manual names', () => {
  const scripts = readdirSync(dist).filter((name) => /^(element|browser)\b.*\.js$/.test(name));
  const source = scripts.map((name) => readFileSync(join(dist, name), 'utf8')).join();
  const row = TABLES.find(({ section }) => section === 'Styling')?.rows.find(([kind]) => kind.startsWith('Variables'));
  const names = quotedIn(row?.[1] ?? '');
  expect(names).toContain('dark-square');
  expect(names.filter((name) => !source.includes(`--endgame-${name}`))).toEqual([]);
});
