import { expect, onTestFinished, test } from 'vitest';
import { axeViolations } from '../support/browser.ts';
import { serve } from '../support/server.ts';
import { sharedTables } from '../support/tables.ts';
import { FENS, tag, useHost, type Visit } from './host.ts';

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
  expect(visit.page.workers().length).toBeLessThanOrEqual(2);

  await visit.page.locator('[part=input]').last().fill('Rh6');
  await visit.page.keyboard.press('Enter');
  await expect.poll(headlines).toEqual([...expected.slice(0, -1), 'Checkmate. White wins']);
});

test('a five-man build waits for a click that says its cost, shows its progress and can be cancelled', async () => {
  const visit = await host.visit(tag(FENS.lucena));
  const build = visit.button(/^Build them here \(about \d+ (s|min), [\d.]+ MB\)$/);
  await build.waitFor();
  expect([await stored(visit), await visit.heard('endgame-progress')]).toEqual([[], []]);

  await build.click();
  await expect
    .poll(() => visit.part('progress').textContent())
    .toMatch(/^K\w+.*: (solving|compressing).*about \d+ \w+ left/);
  await visit.type('Rd1');
  await visit.reaches('Rd1+');
  await visit.button('Cancel').click();
  await build.waitFor();
  await expect.poll(() => visit.tablebase('queue()')).toEqual([]);
  expect(await visit.heard('endgame-error')).toEqual([]);
});

test('the verdict does not wait for costly distances, and one click serves every board', async () => {
  const visit = await host.visit(configure('{ askAbove: { seconds: 0 } }') + tag(FENS.cornered).repeat(2), {
    viewport: { width: 900, height: 1400 },
  });
  const headlines = () => visit.page.locator('[part=headline]').allTextContents();
  await visit.button(/^Build/).click();
  await expect.poll(headlines).toEqual(['White wins', 'White wins']);
  await visit.shows('cost', 'Distances need further tables.');
  await visit.button(/^Build/).click();
  await expect.poll(headlines).toEqual(['White mates in 1', 'White mates in 1']);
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

test('axe finds nothing while a download is under way', async () => {
  const stall = (request: { url?: string }) => request.url?.includes('/parts/');
  const mirror = await serve({ root: await sharedTables(['KRvK']), cors: true, fault: stall });
  onTestFinished(() => mirror.close());
  const visit = await host.visit(tag(FENS.cornered, `mirror="${mirror.url}"`));
  await visit.shows('progress', 'downloading');
  expect(await axeViolations(visit.page)).toEqual([]);
});

test('a download that fails does not turn into a build that nobody agreed to', async () => {
  const mirror = await serve({
    root: await sharedTables(['KRvK']),
    cors: true,
    fault: (request, response) => !!request.url?.includes('/parts/') && !!response.writeHead(404).end(),
  });
  onTestFinished(() => mirror.close());
  const visit = await host.visit(
    configure('{ askAbove: { seconds: 0 } }') + tag(FENS.cornered, `mirror="${mirror.url}"`),
  );
  await visit.button(/^Download/).click();
  await visit.button(/^Build/).waitFor();
  expect(await stored(visit)).toEqual([]);
  await visit.button(/^Build/).click();
  await visit.shows('headline', 'White wins');
});

test('a module that fails to load is reported, and trying again works', async () => {
  host.cdn.options.fault = (request, response) => !!request.url?.endsWith('.wasm') && !!response.writeHead(503).end();
  const visit = await host.visit(tag(FENS.cornered));
  await visit.part('error').waitFor();
  host.cdn.options.fault = undefined;
  await visit.button('Try again').click();
  await visit.shows('headline', 'White mates in 1');
});
