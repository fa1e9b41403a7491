// Nothing enters the visitor's store from a source that the visitor did not choose, and what is wrong in it is found.
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { folder } from '../library/toy.ts';
import { forgedMirror, ROOK_AGAINST_BISHOP } from '../support/forgery.ts';
import { linkTables, sharedTables } from '../support/tables.ts';
import { button, exploring, headline, host, region, shows, useChromium, visit } from './visit.ts';

useChromium();

const stored = (page: Page) => region(page, 'On this device');
const outcome = (page: Page) => page.locator('.toasts');
const inLink = (fen: string) => fen.replaceAll(' ', '_');
const embedding = (fen: string, mirror: string) => `embed/embed.html?fen=${inLink(fen)}&mirror=${mirror}`;

/** How much the origin's database holds, read without the package. */
const recordsIn = (page: Page) =>
  page.evaluate(async () => {
    const result = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await result(indexedDB.open('endgame-tablebase'));
    const count = (name: string) => result(database.transaction(name).objectStore(name).count());
    return Promise.all(['tables', 'chunks', 'downloads'].map(count)).finally(() => database.close());
  });

async function get(page: Page, ending: string, way: string): Promise<void> {
  await page.getByLabel('Which').selectOption('one');
  await page.getByLabel('Ending', { exact: true }).fill(ending);
  await button(page, way).click();
  await shows(outcome(page), new RegExp(`${ending}.*(ready|kept offline)`));
}

test('a link shows its board from its mirror, and leaves nothing of that mirror in the store', async () => {
  const mirror = await host({ root: await forgedMirror(), cors: true });
  const { page, server } = await visit(embedding(ROOK_AGAINST_BISHOP, mirror.url));
  await shows(headline(page), /White mates in \d+/);
  expect(await recordsIn(page)).toEqual([0, 0, 0]);

  await page.goto(server.url + exploring(ROOK_AGAINST_BISHOP));
  await shows(headline(page), /^Draw/);
});

test('what a link’s mirror lacks is built, and not from that mirror’s tables', async () => {
  const mirror = await host({ root: await forgedMirror(), cors: true });
  const { page, server } = await visit(`${embedding('8/8/8/1k6/2p5/8/8/5K1R w', mirror.url)}&accept-cost`);
  await shows(headline(page), /White mates in \d+/);
  expect(mirror.requests.filter((path) => path.startsWith('/parts/'))).toEqual([]);

  await page.goto(`${server.url}#/tables`);
  await shows(stored(page), /KRvKB.*built on this device.*KRvKP/);
  expect(await stored(page).textContent()).not.toContain('fetched');
  await button(page, 'Verify KRvKB').click();
  await shows(outcome(page), 'KRvKB is sound');
});

test('a link reads five men by the page, and leaves the pages of the visitor’s own mirror alone', async () => {
  const [own, foreign] = [await sharedTables(['KRvKB']), await forgedMirror()];
  const [ownMirror, linkMirror] = [await host({ root: own, cors: true }), await host({ root: foreign, cors: true })];
  const { page, server } = await visit('#/tables');
  const bishops = '8/8/8/8/8/1K6/3BB3/1k5n w - - 0 1';
  await sharedTables(['KBBvKN']);
  const readPages = `import('./embed/index.js').then(async ({ openTablebase }) => {
    const tb = await openTablebase({ mirror: '${ownMirror.url}?token=secret' });
    await tb.probe('${ROOK_AGAINST_BISHOP}', { missing: 'pages' }).finally(tb.close);
  })`;
  await page.evaluate(readPages);
  const before = await recordsIn(page);

  await page.goto(server.url + embedding(ROOK_AGAINST_BISHOP, linkMirror.url));
  await shows(headline(page), /White mates in \d+/);
  await page.goto(server.url + embedding(bishops, ownMirror.url));
  await shows(headline(page), /White mates in \d+/);
  expect(await recordsIn(page)).toEqual(before);

  await page.goto(`${server.url}#/tables`);
  await shows(region(page, 'Partly read'), new RegExp(`KRvKB.*WDL · read from ${ownMirror.url}(?!\\?)`));
});

test('a link whose mirror has no DTM shows DTZ, and one whose mirror is silent builds what is cheap', async () => {
  const root = folder();
  await sharedTables(['KRPvKR'], ['wdl', 'dtz']);
  await linkTables(root, /\.(wdl|dtz)$/);
  const mirror = await host({ root, cors: true });
  const { page, server } = await visit(embedding('1K1k4/1P6/8/8/8/8/r7/2R5 w', mirror.url));
  await shows(page.locator('[part=verdict]'), /White wins.*DTZ \d+/);
  expect(await recordsIn(page)).toEqual([0, 0, 0]);

  mirror.options.fault = () => true;
  await page.goto(server.url + embedding('8/k1P5/2K5/8/8/8/8/8 w', mirror.url));
  await shows(headline(page), 'White mates in 2');
});

test('no address of the site, and no lesson, can name a mirror', async () => {
  const mirror = await host({ root: await forgedMirror(), cors: true });
  const pgn = `[FEN "${ROOK_AGAINST_BISHOP}"] [Mirror "${mirror.url}"] { [%mirror ${mirror.url}] } *`;
  const query = new URLSearchParams({ fen: inLink(ROOK_AGAINST_BISHOP), mirror: mirror.url, pgn });
  const { page, server } = await visit(`?mirror=${mirror.url}#/explore?${query}`);
  await shows(headline(page), /^Draw/);
  await page.goto(`${server.url}embed/embed.html?${new URLSearchParams({ pgn })}`);
  await shows(headline(page), /^Draw/);
  expect(mirror.requests).toEqual([]);
});

test('Verify removes a wrong table with what was built from it, and the mirror is not used again', async () => {
  const mirror = await host({ root: await forgedMirror(), cors: true });
  const { page, server } = await visit('#/tables');
  await page.getByLabel('Address').fill(mirror.url);
  await button(page, 'Set the mirror').click();
  await get(page, 'KRvKB', 'Fetch');
  await get(page, 'KRvKP', 'Keep offline');

  await button(page, 'Verify KRvKB').click();
  await shows(outcome(page), `wrong values in KRvKB.wdl (fetched from ${mirror.url})`);
  await shows(outcome(page), 'KRvKB.dtm, KRvKB.dtz, KRvKP.dtm, KRvKP.dtz and KRvKP.wdl.');
  await expect.poll(() => stored(page).textContent()).not.toMatch(/KRvK[BP]/);

  await page.goto(server.url + exploring(ROOK_AGAINST_BISHOP));
  await page.reload();
  await shows(headline(page), /^Draw/);
});

test('Verify reports the damaged DTM of a pinned ending, and gets it again', async () => {
  const { page } = await visit('#/tables');
  await get(page, 'KRvK', 'Keep offline');
  await page.evaluate(async () => {
    const result = <T>(request: IDBRequest<T>) =>
      new Promise<T>((resolve) => request.addEventListener('success', () => resolve(request.result)));
    const database = await result(indexedDB.open('endgame-tablebase'));
    const transaction = database.transaction(['tables', 'chunks'], 'readwrite');
    const key = [(await result(transaction.objectStore('tables').get('KRvK.dtm'))).parts[0].hash, 0];
    const chunk = new Uint8Array(await result(transaction.objectStore('chunks').get(key)));
    chunk[chunk.length - 5] ^= 1;
    await result(transaction.objectStore('chunks').put(chunk.buffer, key));
    database.close();
  });

  await button(page, 'Verify KRvK').click();
  await shows(outcome(page).locator('.problem'), 'Found damage in KRvK.dtm, and got a new copy.');
  await shows(stored(page), /KRvK.*DTM, DTZ, WDL/);
  await page.getByRole('button', { name: 'Pin KRvK', pressed: true }).waitFor();
  await button(page, 'Verify KRvK').click();
  await shows(outcome(page), 'KRvK is sound');
});
