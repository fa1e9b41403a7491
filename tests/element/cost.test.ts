import { expect, onTestFinished, test } from 'vitest';
import { embedSizes } from '../../bench/size.ts';
import { rangeHost } from '../library/range-host.ts';
import { axeViolations } from '../support/browser.ts';
import { dist } from '../support/paths.ts';
import { serve } from '../support/server.ts';
import { sharedTables } from '../support/tables.ts';
import { FENS, hostPage, tag, useHost, type Visit } from './host.ts';

const host = useHost();

const configure = (options: string) =>
  `<script type="module">import { configureBoards } from '${host.cdn.url}element.js'; configureBoards(${options});</script>`;

const stored = (visit: Visit) => visit.tablebase<{ table: string; origin: string }[]>('list()');

test('a board does nothing until it scrolls into view', async () => {
  const visit = await host.visit(`<div style="height: 3000px"></div>${tag(FENS.race)}`);
  await visit.part('frame').waitFor();
  await visit.page.waitForLoadState('networkidle');
  expect(host.cdn.requests.filter((path) => /wasm|worker/.test(path))).toEqual([]);
  expect(await visit.run('indexedDB.databases()')).toEqual([]);
  await visit.board.scrollIntoViewIfNeeded();
  await visit.shows('headline', 'White mates in');
});

test('twenty boards share one tablebase', async () => {
  const fens = [FENS.race, FENS.promotion, FENS.opposition, FENS.cornered];
  const tags = Array.from({ length: 20 }, (_, n) => tag(fens[n % 4] ?? '', n % 5 ? '' : 'mode="practice"'));
  const visit = await host.visit(
    `<div style="display: grid; grid-template-columns: repeat(5, 1fr)">${tags.join('')}</div>`,
    {
      viewport: { width: 1600, height: 3200 },
    },
  );
  const headlines = () => visit.page.locator('[part=headline]').allTextContents();
  const explored = [/^White mates in \d+$/, /^White mates in 2$/, /^Draw$/, /^White mates in 1$/];
  const expected = tags.map((_, n) => expect.stringMatching((n % 5 && explored[n % 4]) || /to play and (win|draw)$/));
  await expect.poll(headlines).toEqual(expected);
  expect(host.cdn.requests.filter((path) => path.endsWith('.wasm'))).toEqual(['/plain.wasm']);
  // These are the files that the limit of 350 KiB is measured on.
  expect([...embedSizes(dist).keys()]).toEqual(expect.arrayContaining(host.cdn.requests.map((path) => path.slice(1))));
  expect(visit.page.workers().length).toBeLessThanOrEqual(2);

  await visit.page.locator('[part=input]').last().fill('Rh6');
  await visit.page.keyboard.press('Enter');
  await expect.poll(headlines).toEqual([...expected.slice(0, -1), 'Checkmate. White wins']);
});

test('a five-man build waits for a click that says its cost, shows its progress and can be cancelled', async () => {
  const visit = await host.visit(tag(FENS.lucena, 'metric="dtz"'));
  const build = visit.button(/^Build them here \(about \d+ (s|min), [\d.]+ MB\)$/);
  await build.waitFor();
  expect([await stored(visit), await visit.heard('endgame-progress')]).toEqual([[], []]);

  await build.click();
  await expect
    .poll(() => visit.part('progress').textContent())
    .toMatch(/^Getting ready: (solving|compressing).*about \d+ \w+ left/);
  await visit.type('Rd1');
  await visit.reaches('Rd1+');
  await visit.button('Cancel').click();
  await build.waitFor();
  await expect.poll(() => visit.tablebase('queue()')).toEqual([]);
  expect(await visit.heard('endgame-error')).toEqual([]);
});

test('one click serves the verdict, the distances and every board', async () => {
  const visit = await host.visit(configure('{ askAbove: { seconds: 0 } }') + tag(FENS.cornered).repeat(2), {
    viewport: { width: 900, height: 1400 },
  });
  const headlines = () => visit.page.locator('[part=headline]').allTextContents();
  await visit.button(/^Build/).click();
  await expect.poll(headlines).toEqual(['White mates in 1', 'White mates in 1']);
  expect((await visit.heard('endgame-answer'))[0]).toMatchObject({ answer: { category: 'win' }, complete: false });
});

test('`mirror` is live, and a download says its size', async () => {
  const mirror = await serve({ root: await sharedTables(['KRvK']), cors: true });
  onTestFinished(() => mirror.close());
  const visit = await host.visit(configure('{ askAbove: { seconds: 0, bytes: 0 } }') + tag(FENS.cornered));
  await visit.button(/^Build/).waitFor();
  await visit.set({ mirror: mirror.url });
  await visit.button(/^Download them \([\d.]+ MB\)$/).waitFor();
  await visit.set({ 'accept-cost': '' });
  await visit.shows('headline', 'White mates in 1');
  expect(new Set((await stored(visit)).map(({ origin }) => origin))).toEqual(new Set(['fetched']));
});

test('one click downloads what the button says, and gives the distances too', async () => {
  host.site.options.mounts = { 'tables/': await sharedTables(['KRvKP']) };
  const board = tag('6KR/8/1k6/1p6/8/8/8/8 w', 'mirror="tables/"');
  const visit = await host.visit(configure('{ askAbove: { seconds: 0, bytes: 0 } }') + board);
  const label = await visit.button(/^Download/).textContent();
  await visit.button(/^Download/).click();
  await visit.shows('headline', 'White mates in');
  const tables = await visit.tablebase<{ bytes: number }[]>('list()');
  const megabytes = tables.reduce((sum, { bytes }) => sum + bytes, 0) / 1e6;
  expect(label).toBe(`Download them (${megabytes.toFixed(1)} MB)`);
});

test('a mirror is read by the page with no question, and DTZ is shown while a DTM that it lacks is offered', async () => {
  const ranges = rangeHost();
  let hasDtm = true;
  const mirror = await serve({
    root: await sharedTables(['KRvKP']),
    cors: true,
    fault(request, response, file) {
      if (hasDtm || !request.url?.includes('manifest.json')) return ranges.fault(request, response, file);
      const manifest = JSON.parse(String(file));
      const tables = manifest.tables.filter(({ table }: { table: string }) => !table.endsWith('.dtm'));
      return !!response.end(JSON.stringify({ ...manifest, tables }));
    },
  });
  onTestFinished(() => mirror.close());
  const page = configure('{ askAbove: { seconds: 0 } }') + tag('6KR/8/1k6/1p6/8/8/8/8 w', `mirror="${mirror.url}"`);
  const visit = await host.visit(page);
  await visit.shows('headline', 'White mates in');
  expect((await stored(visit)).map(({ table }) => table)).not.toContain('KRvKP.dtm');
  expect(await visit.tablebase('storage()')).toMatchObject({
    partial: expect.arrayContaining([expect.objectContaining({ table: 'KRvKP.dtm' })]),
  });

  hasDtm = false;
  const second = await host.visit(page);
  await second.shows('verdict', 'White winsDTZ');
  await second.shows('cost', 'Distances need further tables.');
  await second.button('Play the best move').click();
  await expect.poll(() => second.run('board.ply')).toBe(1);
});

test('axe finds nothing while a download is under way', async () => {
  const stall = (request: { url?: string }) => request.url?.includes('/parts/');
  const mirror = await serve({ root: await sharedTables(['KRvK']), cors: true, fault: stall });
  onTestFinished(() => mirror.close());
  const board = tag(FENS.cornered, `mirror="${mirror.url}"`);
  const visit = await host.visit(configure('{ askAbove: { seconds: 0, bytes: 0 } }') + board);
  await visit.button(/^Download/).click();
  await visit.shows('progress', 'waiting for the mirror');
  expect(await axeViolations(visit.page)).toEqual([]);
});

test.each([
  ['a small table is built', '/parts/', FENS.cornered, 'White mates in 1'],
  ['a position is solved', '/parts/', '7k/5K2/R7/8/8/8/P7/r7 w', 'White mates in 1'],
  ['a position is solved', '/manifest.json', '7k/5K2/R7/8/8/8/P7/r7 w', 'White mates in 1'],
])('%s while a mirror stalls on %s', async (_, path, fen, headline) => {
  const stall = (request: { url?: string }) => request.url?.includes(path);
  const mirror = await serve({ root: await sharedTables(['KRPvKR'], ['wdl', 'dtz']), cors: true, fault: stall });
  onTestFinished(() => mirror.close());
  const page = hostPage(host.cdn, tag(fen, `mirror="${mirror.url}"`));
  // No request ever fails, so the answer cannot have waited for that.
  const neverGiveUp =
    '<script>const real = fetch; fetch = (url, init) => real(url, { ...init, signal: null })</script>';
  const visit = await host.visit(page + neverGiveUp);
  await visit.shows('headline', headline);
  expect(mirror.requests).toContainEqual(expect.stringContaining(path));
});

test('a download that fails does not turn into a build that nobody agreed to', async () => {
  const mirror = await serve({
    root: await sharedTables(['KRvK']),
    cors: true,
    fault: (request, response) => !!request.url?.includes('/parts/') && !!response.writeHead(404).end(),
  });
  onTestFinished(() => mirror.close());
  const visit = await host.visit(
    configure('{ askAbove: { seconds: 0, bytes: 0 } }') + tag(FENS.cornered, `mirror="${mirror.url}"`),
  );
  await visit.button(/^Download/).click();
  await visit.button(/^Build/).waitFor();
  expect(await stored(visit)).toEqual([]);
  await visit.button(/^Build/).click();
  await visit.shows('headline', 'White mates in 1');
});

test('a module that fails to load is reported, and trying again works', async () => {
  host.cdn.options.fault = (request, response) => !!request.url?.endsWith('.wasm') && !!response.writeHead(503).end();
  const visit = await host.visit(tag(FENS.cornered));
  await visit.part('error').waitFor();
  host.cdn.options.fault = undefined;
  await visit.button('Try again').click();
  await visit.shows('headline', 'White mates in 1');
});
