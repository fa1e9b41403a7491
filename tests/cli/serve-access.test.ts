// Who may make the server work. Every request goes to a real server on loopback, whatever name it gives as `Host`.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { KEPT, manifestIn } from '../library/real.ts';
import { launchChromium } from '../support/browser.ts';
import { serve } from '../support/server.ts';
import { sharedTables } from '../support/tables.ts';
import { emptyFolder, MATE_IN_TWO, ONLY_A4_WINS, tablebase } from './command.ts';
import { serving } from './serving.ts';
import { copyOfTables } from './stored-tables.ts';

type Headers = Record<string, string>;

/** No table covers it, so only `solve` could answer. */
const SIX_MEN = '8/8/5k2/1p6/P4K1P/7P/8/8 w - - 0 1';
const OTHER = 'https://other.example';
const BROWSER = { 'User-Agent': 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0' };
const FROM_PAGES: Record<string, Headers> = {
  'a script': { Origin: OTHER, 'Sec-Fetch-Site': 'cross-site' },
  'an image or a frame': { 'Sec-Fetch-Site': 'cross-site' },
  'a sandboxed frame': { Origin: 'null' },
  'another port of an allowed name': { Origin: 'http://localhost:5174', 'Sec-Fetch-Site': 'same-site' },
  'an image that an allowed site shows': { Referer: 'http://localhost:5173/', 'Sec-Fetch-Site': 'cross-site' },
  'a prefetch or a redirected address bar': { 'Sec-Fetch-Site': 'none' },
  'an image over plain http': { Referer: `${OTHER}/` },
  'an image over plain http that hides its page': BROWSER,
};

const query = (params: Headers) => new URLSearchParams(params).toString();
const standard = (fen: string) => `/standard?${query({ fen })}`;
const questionsAbout = (fen: string): string[] => [
  standard(fen),
  `${standard(fen)}&dtc=always`,
  `/standard/mainline?${query({ fen })}`,
  ...['queryall', 'querybest', 'queue'].map((action) => `/cdb.php?${query({ action, board: fen })}`),
  `/cdb.php?${query({ action: 'queryall', board: fen, learn: '0', egtbmetric: 'dtm' })}`,
];
const tablesIn = (dir: string) => manifestIn(dir).tables.map(({ table }) => table);

/** Unlike `fetch`, this sends the given headers and no others. */
function send(url: string, headers: Headers, method = 'GET', body = '') {
  return new Promise<{ status: number | undefined; body: string }>((resolve, reject) => {
    request(url, { headers, method }, async (reply) => resolve({ status: reply.statusCode, body: await text(reply) }))
      .on('error', reject)
      .end(body);
  });
}

async function site(options: Parameters<typeof serve>[0]) {
  const server = await serve(options);
  onTestFinished(server.close);
  return server;
}

test('a page gets what is stored, and starts no build, download or proof by any route', async () => {
  const [dir, mirror] = [await copyOfTables('KQvK'), await site({ root: await sharedTables(['3']) })];
  const before = tablesIn(dir);
  const { url, child, ended } = await serving(dir, '--mirror', mirror.url, '--allow-origin', 'http://localhost:5173');
  const lacking = [...questionsAbout(KEPT), ...questionsAbout(SIX_MEN).filter((path) => !path.includes('mainline'))];
  const form = { 'Content-Type': 'application/x-www-form-urlencoded' };
  for (const [sender, headers] of Object.entries(FROM_PAGES)) {
    for (const path of [...questionsAbout(MATE_IN_TWO), '/manifest.json']) {
      expect((await send(url + path, headers)).status, `${sender}: ${path}`).toBe(200);
    }
    for (const path of lacking) {
      const refused = { status: 403, body: expect.stringContaining('--allow-origin') };
      expect(await send(url + path, headers), `${sender}: ${path}`).toEqual(refused);
    }
    const posted = await send(
      `${url}/cdb.php`,
      { ...headers, ...form },
      'POST',
      query({ action: 'queue', board: KEPT }),
    );
    expect([posted.status, (await send(url + standard(KEPT), headers, 'HEAD')).status], sender).toEqual([403, 403]);
  }
  const page = { Origin: OTHER };
  expect(await send(url + standard(MATE_IN_TWO), page)).toEqual(await send(url + standard(MATE_IN_TWO), {}));
  expect((await send(url + standard('nonsense'), page)).status).toBe(400);
  expect([mirror.requests, tablesIn(dir)]).toEqual([[], before]);

  // The refusals have left nothing behind that a program would get in place of its answer.
  expect(JSON.parse((await send(url + standard(KEPT), {})).body)).toMatchObject({ dtm: expect.any(Number) });
  expect(mirror.requests).toContain('/manifest.json');
  child.kill();
  expect((await ended).stderr).toMatch(/^A request was refused.*--allow-origin https:\/\/other.example.\n$/);
});

test('a page has no damaged table built again', async () => {
  const dir = await copyOfTables('KQvK');
  for (const path of readdirSync(join(dir, 'parts')).map((name) => join(dir, 'parts', name))) {
    writeFileSync(path, readFileSync(path).fill(7, 16));
  }
  const { url } = await serving(dir);
  const ask = (headers: Headers) => send(url + standard(MATE_IN_TWO), headers);
  expect((await ask({ Origin: OTHER })).status).toBe(403);
  expect(tablesIn(dir)).not.toContain('KQvK.wdl');
  expect(JSON.parse((await ask({})).body)).toMatchObject({ category: 'win', dtm: 3 });
});

test('programs and allowed pages start work, under the names that the server knows', async () => {
  const options = ['--allow-origin', 'HTTP://localhost:5173/', '--allow-origin', 'https://chess.example:443'];
  const dir = await copyOfTables('KQvK');
  const { url } = await serving(dir, '--missing', 'fail', '--allow-host', 'Chess.example', ...options);
  const allowed: Headers[] = [
    {},
    { 'User-Agent': 'python-requests/2.34.0' },
    { 'User-Agent': 'Mozilla/5.0 (Windows NT 10.0; en-US) WindowsPowerShell/5.1' },
    { ...BROWSER, Origin: 'http://localhost:5173', 'Sec-Fetch-Site': 'cross-site' },
    { ...BROWSER, Referer: 'https://chess.example/board', 'Sec-Fetch-Site': 'same-origin' },
    { ...BROWSER, Referer: 'https://chess.example/board', Host: 'chess.example' },
    ...['localhost:9000', 'tables.localhost', '192.0.2.7:9000', '[::1]:9000', 'chess.example'].map((Host) => ({
      Host,
    })),
  ];
  for (const headers of allowed) {
    const proved = { status: 200, body: expect.stringContaining('"category":"win"') };
    expect(await send(url + standard(ONLY_A4_WINS), headers), JSON.stringify(headers)).toEqual(proved);
  }
  for (const name of ['rebound.example', '127.0.0.1.rebound.example', 'notlocalhost']) {
    const headers = { Host: `${name}:9000` };
    for (const path of questionsAbout(ONLY_A4_WINS)) {
      const refused = { status: 403, body: expect.stringContaining(`--allow-host ${name}`) };
      expect(await send(url + path, headers)).toEqual(refused);
    }
    expect((await send(`${url}/manifest.json`, headers)).status).toBe(200);
  }
});

test('"*" allows every page, and a value that is no origin or name is refused', async () => {
  const { url } = await serving(emptyFolder(), '--missing', 'fail', '--allow-origin', '*');
  for (const headers of Object.values(FROM_PAGES)) {
    expect((await send(url + standard(ONLY_A4_WINS), headers)).status).toBe(200);
  }
  for (const [option, value, expected] of [
    ['--allow-origin', 'localhost:5173', 'an origin'],
    ['--allow-origin', 'https://chess.example/board', 'an origin'],
    ['--allow-host', 'chess.example:9000', 'a host name'],
  ] as const) {
    const outcome = await tablebase(['serve', '--port', '0', option, value]);
    expect(outcome).toMatchObject({ status: 2, stderr: expect.stringContaining(`It must be ${expected}`) });
  }
});

test('in Chromium only the allowed origin gets a table built', async () => {
  const pages = { 'index.html': '<!doctype html><meta name="referrer" content="no-referrer"><body>' };
  const [dir, own, other] = [await copyOfTables('KQvK'), await site({ pages }), await site({ pages })];
  const before = tablesIn(dir);
  const { url } = await serving(dir, '--allow-origin', own.url, '--allow-host', 'tables.test');
  // Both names lead to loopback. Under them Chromium sends no `Sec-Fetch-Site`, as to any plain http address.
  const browser = await launchChromium(['--host-resolver-rules=MAP *.test 127.0.0.1', '--no-proxy-server']);
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const fetched = (address: string) =>
    page.evaluate(async (address) => (await fetch(address)).text(), address) as Promise<string>;
  const named = (name: string) => url.replace('127.0.0.1', name);

  await page.goto(other.url);
  expect(await fetched(url + standard(MATE_IN_TWO))).toContain('"dtm":3');
  expect(await fetched(url + standard(KEPT))).toContain(`--allow-origin ${other.url.slice(0, -1)}`);
  for (const base of [url, named('tables.test')]) {
    const address = base + standard(KEPT);
    const form = `<iframe name="out"></iframe><form method="post" target="out" action="${base}/cdb.php">
      <input name="action" value="queue"><input name="board" value="${KEPT}"></form>
      <script>document.forms[0].submit()</script>`;
    for (const html of [
      `<iframe src="${address}"></iframe>`,
      `<iframe sandbox="allow-scripts" srcdoc="<script>fetch('${address}')</script>"></iframe>`,
      `<script>fetch('${address}', { mode: 'no-cors', headers: { 'User-Agent': 'curl' } })</script>`,
      `<img src="${address}">`,
      form,
    ]) {
      await page.goto(other.url);
      const answered = page.waitForResponse((response) => response.url().startsWith(base));
      await page.setContent(`<meta name="referrer" content="no-referrer">${html}`);
      expect((await answered).status(), html).toBe(403);
    }
  }
  await page.goto(`${named('rebound.test')}/`);
  expect(await fetched(standard(KEPT))).toContain('--allow-host rebound.test');
  expect(tablesIn(dir)).toEqual(before);

  await page.goto(own.url);
  expect(await fetched(url + standard(KEPT))).toContain('"category":"win"');
  expect(tablesIn(dir)).toContain('KRvK.dtm');
});
