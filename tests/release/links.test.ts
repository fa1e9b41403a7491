// Links that people made to a released site, and to its page for iframes, still lead to the same things.
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { recorded } from './fixtures.ts';
import { useOrigins } from './hosts.ts';

const newOrigin = useOrigins();

const ROOK = '4k3/8/3K4/8/8/8/8/7R w - - 0 1';
const IN_LINK = ROOK.replaceAll(' ', '_');
const LIST = `name=Tuesday&positions=${IN_LINK}+Mate%0A8/4k3/4P3/3K4/8/8/8/8_b+Hold`;

/** The heading, the values of the form's fields, and the board's mode and position, as one text. */
function contentOf(page: Page): Promise<string> {
  return page.evaluate(() => {
    const all = <Found extends Element>(selector: string) => [...document.querySelectorAll<Found>(selector)];
    return [
      ...all('h1').map(({ textContent }) => `heading ${textContent}`),
      ...all<HTMLAnchorElement>('a[aria-current=page], a[aria-current=true]').map(({ hash }) => `in ${hash};`),
      ...all<HTMLInputElement>('input, select').map(({ value }) => `field ${value};`),
      ...all<HTMLElementTagNameMap['endgame-board']>('endgame-board').map((board) => `${board.mode} ${board.position}`),
    ].join('\n');
  });
}

const ROUTES: Record<string, string[]> = {
  '': ['in #/explore;'],
  [`?fen=${IN_LINK}`]: [`explore ${ROOK}`],
  [`#/explore?fen=${IN_LINK}`]: [`explore ${ROOK}`],
  [`#/explore?fen=${IN_LINK}&edit=1`]: ['heading Set up a position', `field ${ROOK};`],
  '#/endings': ['in #/endings;'],
  '#/endings/KRvK?metric=dtz': ['in #/endings;', 'field dtz;'],
  '#/train': ['heading Train'],
  '#/train/take-the-opposition': ['heading Take the opposition', 'practice '],
  [`#/train/position?fen=${IN_LINK}&title=Mine`]: ['heading Mine', `practice ${ROOK}`],
  '#/train/drill?ending=KPvK&goal=win&level=hard&seed=1': [`practice ${recorded('links').drill}`],
  '#/train/new-list': ['in #/train;'],
  [`#/train/list?${LIST}`]: ['heading Tuesday'],
  [`#/train/list?${LIST}&number=2`]: ['heading Hold', 'practice 8/4k3/4P3/3K4/8/8/8/8 b'],
  '#/review': ['in #/review;'],
  '#/compose': ['in #/compose/study;'],
  '#/compose/study': ['in #/compose/study;'],
  '#/compose/zugzwangs?ending=KRvKB': ['in #/compose/zugzwangs;', 'field KRvKB;'],
  '#/compose/search': ['in #/compose/search;'],
  '#/compose/export': ['in #/compose/export;'],
  '#/tables': ['in #/tables;'],
};

test("the site's routes", async () => {
  const { page, url, restore } = await newOrigin();
  await restore();
  for (const [route, expected] of Object.entries(ROUTES)) {
    await page.goto(url + route);
    for (const text of expected) await expect.poll(() => contentOf(page), { message: route }).toContain(text);
    expect(await contentOf(page), route).not.toContain('No such page');
  }
});

test('every lesson keeps its id, which links and stored progress hold', async () => {
  const { page, url } = await newOrigin();
  await page.goto(`${url}#/train`);
  const links = () => page.locator('main a').evaluateAll((all) => all.map((link) => link.getAttribute('href')));
  await expect.poll(links).toEqual(expect.arrayContaining(recorded('links').training));
});

test.each(['today/', 'embed/'])('%sembed.html takes its attributes from the query', async (folder) => {
  const { page, url, restore } = await newOrigin();
  await restore();
  await page.goto(`${url}${folder}embed.html?mode=practice&fen=${IN_LINK}&hide-goal&seed=3&lang=de&title=Turm`);
  await expect.poll(() => contentOf(page)).toContain(`practice ${ROOK}`);
  const read = await page.evaluate(() => {
    const board = document.querySelector('endgame-board');
    return [board?.hideGoal, board?.seed, document.documentElement.lang, document.title];
  });
  expect(read).toEqual([true, 3, 'de', 'Turm']);
});
