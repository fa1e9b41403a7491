import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Browser } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../support/browser.ts';
import { type Fault, serve } from '../support/server.ts';
import { sharedTables } from '../support/tables.ts';
import { ASKED, KEPT, manifestIn, PAWN_RACE, type Sound, soundTables } from './real.ts';
import { serveSite, Tab } from './tab.ts';
import { folder, writeMirror } from './toy.ts';

let browser: Browser;
let sound: Sound;

beforeAll(async () => {
  sound = await soundTables();
  browser = await launchChromium();
});
afterAll(() => browser?.close());

/** Empty storage, and a mirror on another origin. */
async function visit(root: string) {
  const mirror = await serve({ root, cors: true });
  const site = await serveSite();
  const context = await browser.newContext();
  onTestFinished(async () => {
    await context.close();
    await mirror.close();
  });
  const openTab = () => Tab.open(context, site.url, { mirror: mirror.url });
  return { mirror, openTab, tab: await openTab() };
}

async function visitSmallMirror() {
  const root = folder();
  const parts = writeMirror(root, sound.files);
  return { root, parts, ...(await visit(root)) };
}

/** Each table that was fetched is one that the probe asks for when it has read nothing yet. */
async function expectOnlyTouchedTables(root: string, fen: string, metrics: ('dtz' | 'dtm')[]) {
  const { mirror, tab } = await visit(root);
  const probe = (missing: 'auto' | 'fail') =>
    tab.page.evaluate(({ fen, metrics, missing }) => tb.probe(fen, { metrics, missing }).catch((error) => error.code), {
      fen,
      metrics,
      missing,
    });
  const answer = await probe('auto');
  const stored = await tab.list();
  expect(new Set(stored.map(({ origin }) => origin))).toEqual(new Set(['fetched']));
  const { tables } = manifestIn(root);
  const fetched = mirror.requests
    .filter((path) => path !== '/manifest.json')
    .map((path) => tables.find(({ parts }) => parts.some(({ hash }) => path.includes(hash)))?.table);
  expect(fetched[0]).toMatch(/\.wdl$/);
  expect(new Set(fetched)).toEqual(new Set(stored.map(({ table }) => table)));
  for (const { table } of stored) {
    // Reopened, since with pages in hand a probe may settle a position by another move that is as good.
    await tab.page.evaluate(
      async ({ table, mirror }) => {
        await tb.remove(table);
        await tb.close();
        globalThis.tb = await openTablebase({ mirror });
      },
      { table, mirror: mirror.url },
    );
    expect(await probe('fail'), table).toBe('missing-table');
    expect(await probe('auto')).toEqual(answer);
  }
  return { answer, stored: stored.map(({ table }) => table) };
}

test('a pawn ending is answered from just the tables that it touches', async () => {
  const root = folder();
  writeMirror(root, sound.files);
  const { answer, stored } = await expectOnlyTouchedTables(root, PAWN_RACE, ['dtz', 'dtm']);
  expect(answer).toEqual(sound.answers[PAWN_RACE]);
  expect(stored).not.toContain('KQvKR.wdl');
});

test('KRPvKR is answered without building, from just the tables that it touches', { timeout: 900_000 }, async () => {
  const root = await sharedTables(['KRPvKR'], ['wdl', 'dtz']);
  const { answer, stored } = await expectOnlyTouchedTables(root, '1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1', ['dtz']);
  expect(answer.category).toBe('win');
  expect(stored.filter((table) => table.indexOf('.') > 5)).toEqual(['KRPvKR.dtz', 'KRPvKR.wdl']);
});

const status =
  (code: number): Fault =>
  (_, response) =>
    !!response.writeHead(code).end();

const webPage: Fault = (_, response) =>
  !!response.writeHead(200, { 'Content-Type': 'text/html' }).end('<!DOCTYPE html><title>Sign in</title>');

const noCors: Fault = (_, response) => {
  response.removeHeader('Access-Control-Allow-Origin');
  return false;
};

const brokenOff: Fault = (_, response, file = Buffer.alloc(0)) => {
  response.writeHead(200, { 'Content-Length': file.length }).write(file.subarray(0, 100), () => response.destroy());
  return true;
};

const FAULTS: [string, Fault, string, RegExp][] = [
  ['404', status(404), 'network', /status 404/],
  ['429', status(429), 'network', /status 429/],
  ['500', status(500), 'network', /status 500/],
  ['a web page', webPage, 'network', /web page/],
  ['no CORS header', noCors, 'network', /CORS/],
  ['a broken connection', brokenOff, 'network', /broke off|cannot be reached/],
  ['a short part', (_, response, file) => !!response.end(file?.subarray(1)), 'network', /cut short/],
  ['an altered part', (_, response, file) => !!response.end(file?.reverse()), 'corrupt-table', /does not match/],
];

test.each(FAULTS)('%s is a clear error that loses nothing, and a retry works', async (_, fault, code, message) => {
  const { mirror, tab } = await visitSmallMirror();
  await tab.probe(KEPT, 'fetch');
  const before = await tab.stored();
  mirror.options.fault = (request, ...rest) => request.url !== '/manifest.json' && fault(request, ...rest);
  expect(await tab.probe(ASKED, 'fetch')).toMatchObject({ code, message: expect.stringMatching(message) });
  expect(await tab.stored()).toEqual(before);
  await tab.checkWhole();
  mirror.options.fault = undefined;
  expect(await tab.probe(ASKED, 'fetch')).toEqual(sound.answers[ASKED]);
});

test.each([
  ['404', status(404)],
  ['a web page', webPage],
  ['no CORS header', noCors],
])('`auto` builds when even the manifest gives %s', async (_, fault) => {
  const { mirror, tab } = await visitSmallMirror();
  mirror.options.fault = fault;
  expect(await tab.probe(KEPT)).toEqual(sound.answers[KEPT]);
  expect(new Set((await tab.list()).map(({ origin }) => origin))).toEqual(new Set(['built']));
});

test('a stall is a clear error, and the retry resumes in a new tab', async () => {
  const { mirror, tab, openTab, parts } = await visitSmallMirror();
  const [first, second] = parts['KQvKR.dtm'] ?? [];
  await tab.page.clock.install();
  mirror.options.fault = (request, response) => request.url === second && (response.write('x') || true);
  const outcome = tab.probe(ASKED, 'fetch');
  for (const attempts of [1, 2]) {
    await expect.poll(() => mirror.requests.filter((path) => path === second).length).toBe(attempts);
    await expect.poll(() => tab.page.evaluate(() => tb.queue().length)).toBe(1);
    await tab.page.clock.fastForward(10_000);
  }
  expect(await outcome).toMatchObject({ code: 'network', message: expect.stringContaining('stalled') });
  await tab.page.close();
  mirror.options.fault = undefined;
  expect(await (await openTab()).probe(ASKED, 'fetch')).toEqual(sound.answers[ASKED]);
  expect(mirror.requests.filter((path) => path === first)).toHaveLength(1);
});

test('Retry-After is honoured across origins', async () => {
  const { mirror, tab } = await visitSmallMirror();
  const times: number[] = [];
  mirror.options.fault = (_, response) =>
    times.push(Date.now()) === 1 && !!response.writeHead(429, { 'Retry-After': '1' }).end();
  expect(await tab.probe(KEPT, 'fetch')).toEqual(sound.answers[KEPT]);
  expect((times[1] ?? 0) - (times[0] ?? 0)).toBeGreaterThanOrEqual(1000);
});

test('a mirror that is rebuilt during a download still gives the right answer', async () => {
  const { root, mirror, tab, parts } = await visitSmallMirror();
  mirror.options.fault = (request, response) => {
    if (request.url !== parts['KQvKR.dtm']?.[1]) return false;
    rmSync(join(root, 'parts'), { recursive: true });
    writeMirror(root, sound.files, 2);
    return !!response.writeHead(404).end();
  };
  expect(await tab.probe(ASKED, 'fetch')).toEqual(sound.answers[ASKED]);
  expect(mirror.requests.filter((path) => path === '/manifest.json').length).toBeGreaterThan(1);
});
