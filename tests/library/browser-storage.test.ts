import type { Browser, BrowserContext } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium, launchChromiumProfile } from '../support/browser.ts';
import { ASKED, KEPT, PAWN_RACE, type Sound, soundTables } from './real.ts';
import { serveSite, Tab } from './tab.ts';
import { folder, writeMirror } from './toy.ts';

/** A name for loopback that the browser does not count as secure, as with a site on plain http. */
const PLAIN_HOST = 'club.test';

let browser: Browser;
let sound: Sound;

beforeAll(async () => {
  sound = await soundTables();
  browser = await launchChromium([`--host-resolver-rules=MAP ${PLAIN_HOST} 127.0.0.1`, '--no-proxy-server']);
});
afterAll(() => browser?.close());

async function visit({ host = '127.0.0.1', context: given }: { host?: string; context?: BrowserContext } = {}) {
  const tables = folder();
  writeMirror(tables, sound.files);
  const site = await serveSite({ mounts: { 'tables/': tables } });
  const context = given ?? (await browser.newContext());
  onTestFinished(() => context.close());
  const origin = `http://${host}:${site.port}`;
  const openTab = (budgetBytes?: number) => Tab.open(context, origin, { mirror: 'tables', budgetBytes });
  return { site, context, origin, openTab };
}

test.each([
  ['127.0.0.1', true],
  [PLAIN_HOST, false],
])('two tabs on %s build each table once, and see what the other does', async (host, isSecure) => {
  const { openTab } = await visit({ host });
  const [a, b] = [await openTab(), await openTab()];
  expect(await a.page.evaluate(() => ['locks' in navigator, 'subtle' in crypto])).toEqual([isSecure, isSecure]);
  const solved = await Promise.all([a.solvedFor(ASKED), b.solvedFor(ASKED)]);
  expect(solved.flat().sort()).toEqual((await a.stored()).sort());
  expect(await b.probe(ASKED, 'fail')).toEqual(sound.answers[ASKED]);

  const heard = await b.page.evaluateHandle(() => {
    const tables: string[] = [];
    tb.onChange((changed) => tables.push(...changed));
    return tables;
  });
  await a.page.evaluate(() => tb.remove('KQvKR'));
  await expect.poll(() => heard.jsonValue()).toContain('KQvKR.wdl');
  expect(await b.probe(ASKED, 'fail')).toMatchObject({ code: 'missing-table' });
  expect(await a.probe(ASKED, 'fetch')).toEqual(sound.answers[ASKED]);
  expect(await b.stored()).toContain('KQvKR.dtm');
});

test('a full quota is a clear error, tables can still be read and removed, and a retry works', async () => {
  const profile = folder();
  const earlier = await visit({ context: await launchChromiumProfile(profile) });
  const { origin } = earlier;
  const first = await earlier.openTab();
  await first.page.evaluate(() => tb.ensure(['KRvK', 'KQvK']).then(() => tb.pin(['KRvK', 'KQvK'])));
  const before = await first.stored();
  // A running Chromium remembers for a while that there was room.
  await earlier.context.close();
  const context = await launchChromiumProfile(profile);
  onTestFinished(() => context.close());
  const devtools = await context.newCDPSession(await context.newPage());
  await devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize: 1 });
  const tab = await Tab.open(context, origin, { mirror: 'tables', budgetBytes: 1e9 });
  expect(await tab.probe(ASKED, 'fetch')).toMatchObject({ code: 'quota' });
  expect(await tab.stored()).toEqual(before);
  await tab.checkWhole();
  expect(await tab.probe(KEPT, 'fail')).toEqual(sound.answers[KEPT]);
  await tab.page.evaluate(() => tb.remove('KQvK'));
  expect(await tab.stored()).not.toContain('KQvK.wdl');
  await devtools.send('Storage.overrideQuotaForOrigin', { origin });
  expect(await tab.probe(ASKED, 'fetch')).toEqual(sound.answers[ASKED]);
});

test('the budget evicts distances first and spares pins, and pinning asks for persistent storage', async () => {
  const { context, openTab } = await visit();
  await context.addInitScript(() => {
    navigator.storage.persist = async () => !!Object.assign(window, { asked: true });
  });
  const first = await openTab();
  const { budgetBytes, quotaBytes } = await first.page.evaluate(() => tb.storage());
  expect(budgetBytes).toBeCloseTo((quotaBytes ?? 0) / 2, -7);
  await first.probe(KEPT);
  await first.probe(ASKED);
  await first.page.evaluate(() => tb.pin('KRvK'));
  expect(await first.page.evaluate('window.asked')).toBe(true);
  const before = await first.list();
  await first.page.evaluate(() => tb.close());

  const budget = before.reduce((total, { bytes }) => total + bytes, 0);
  const tab = await openTab(budget);
  await tab.page.evaluate((fen) => tb.wdl(fen), PAWN_RACE);
  const after = await tab.stored();
  const evicted = before.filter(({ table }) => !after.includes(table));
  expect(evicted).not.toEqual([]);
  expect(evicted.filter(({ metric, pinned }) => pinned || metric === 'wdl')).toEqual([]);
  expect((await tab.page.evaluate(() => tb.storage())).usedBytes).toBeLessThanOrEqual(budget);
  expect(await tab.leftovers()).toEqual([]);
});

test.each([
  ['absent', () => void Object.defineProperty(window, 'indexedDB', { value: undefined })],
  [
    'forbidden',
    () => {
      indexedDB.open = () => {
        throw new DOMException('Denied.', 'SecurityError');
      };
    },
  ],
])('where IndexedDB is %s it works in memory, and says so', async (_, disable) => {
  const { context, openTab } = await visit();
  await context.addInitScript(disable);
  const tab = await openTab();
  expect(await tab.probe(KEPT, 'build')).toEqual(sound.answers[KEPT]);
  expect(await tab.page.evaluate(() => tb.storage())).toMatchObject({
    kind: 'memory',
    notice: expect.stringContaining('kept in memory'),
  });
});

test('a database of a newer version is left alone', async () => {
  const { openTab } = await visit();
  const old = await openTab();
  await old.page.evaluate(
    () => new Promise((resolve) => indexedDB.open('endgame-tablebase', 2).addEventListener('success', resolve)),
  );
  const tab = await openTab();
  expect((await tab.page.evaluate(() => tb.storage())).notice).toMatch(/Upgrade/);
  expect(await tab.probe(KEPT)).toEqual(sound.answers[KEPT]);
  expect(await tab.page.evaluate(() => indexedDB.databases())).toEqual([{ name: 'endgame-tablebase', version: 2 }]);
});

test("the site's data may be cleared while it is open, even during a download", async () => {
  const { site, context, origin, openTab } = await visit();
  const tab = await openTab();
  const devtools = await context.newCDPSession(tab.page);
  const clear = () => devtools.send('Storage.clearDataForOrigin', { origin, storageTypes: 'all' });
  await tab.probe(KEPT);
  await clear();
  expect(await tab.stored()).toEqual([]);
  expect(await tab.probe(KEPT)).toEqual(sound.answers[KEPT]);

  let requests = 0;
  site.options.fault = async () => ++requests === 4 && !(await clear());
  expect(await tab.probe(ASKED, 'fetch')).toEqual(sound.answers[ASKED]);
  expect(requests).toBeGreaterThan(4);
  await tab.checkWhole();
});

test.each(['fetch', 'build'] as const)('a damaged block is found, and `%s` replaces its table', async (missing) => {
  const { openTab } = await visit();
  const first = await openTab();
  await first.probe(ASKED, 'fetch');
  for (const table of ['KQvKR.wdl', 'KQvKR.dtm']) await first.damage(table);
  const tab = await openTab();
  expect(await tab.probe(ASKED, missing)).toEqual(sound.answers[ASKED]);
  await tab.checkWhole();
});

test('an export carries tables to a browser with empty storage', async () => {
  const from = await (await visit()).openTab();
  await from.probe(KEPT);
  const bytes = await from.page.evaluate(async () => [...new Uint8Array(await (await tb.export()).arrayBuffer())]);
  const to = await (await visit()).openTab();
  await to.page.evaluate((bytes) => tb.import(new File([new Uint8Array(bytes)], 'tables')), bytes);
  expect(await to.stored()).toEqual(await from.stored());
  expect(await to.probe(KEPT, 'fail')).toEqual(sound.answers[KEPT]);
});
