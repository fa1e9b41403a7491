import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Missing, openTablebase } from 'endgame-tablebase';
import fc from 'fast-check';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { launchChromiumProfile } from '../support/browser.ts';
import { serve } from '../support/server.ts';
import { SEED } from './mutations.ts';
import { startVictim } from './processes.ts';
import { ASKED, hashesIn, KEPT, KILLS, manifestIn, type Sound, soundTables } from './real.ts';
import { serveSite, Tab } from './tab.ts';
import { filesIn, folder, writeMirror } from './toy.ts';

/** Got anew in each round. KRvK is stored from the start and must outlast them all. */
const WORK = ['KQvK', 'KPvK', 'KQvKR'];
const timeout = 120_000 + KILLS * 30_000;

let sound: Sound;

beforeAll(async () => {
  sound = await soundTables();
});

interface Round {
  missing: Missing;
  /** Undefined in the rounds that only find out how long the work takes. */
  killAfterMs: number | undefined;
  index: number;
}

/** Kills builds and downloads in turn, at seeded moments within the time that they take undisturbed. */
async function playRounds(play: (round: Round) => Promise<{ workMs: number; wasCut: boolean }>): Promise<void> {
  const ways = ['build', 'fetch'] as const;
  const durations = { build: 0, fetch: 0 };
  for (const missing of ways) durations[missing] = (await play({ missing, killAfterMs: undefined, index: 0 })).workMs;
  const moments = fc.sample(fc.noBias(fc.nat(999)), { seed: SEED, numRuns: 10 * KILLS });
  let kills = 0;
  for (const moment of moments) {
    const missing = ways[kills % 2] ?? 'build';
    const round = await play({ missing, killAfterMs: (durations[missing] * moment) / 1000, index: kills });
    // A kill that comes after the work is done does not count.
    if (!round.wasCut) durations[missing] *= 0.8;
    else if (++kills === KILLS) break;
  }
  expect(kills).toBe(KILLS);
}

function mirrorFolder(): string {
  const root = folder();
  writeMirror(root, sound.files);
  return root;
}

test(`${KILLS} kills of a process lose no table and give no wrong answer`, { timeout }, async () => {
  const mirror = await serve({ root: mirrorFolder() });
  onTestFinished(mirror.close);
  const options = { dir: folder(), mirror: mirror.url, threads: 1 };
  const first = await openTablebase(options);
  await first.ensure('KRvK');
  await first.close();

  await playRounds(async ({ missing, killAfterMs }) => {
    const victim = startVictim(options, missing, WORK);
    await victim.opened;
    const began = performance.now();
    if (killAfterMs !== undefined) await sleep(killAfterMs).then(victim.kill);
    await victim.ended;
    const workMs = performance.now() - began;

    await (await openTablebase(options)).close();
    const parts = hashesIn(manifestIn(options.dir)).map((hash) => `/parts/${hash}.bin`);
    const files = filesIn(options.dir).filter((file) => !file.startsWith('/downloads/'));
    expect(files).toEqual(['/library.json', '/manifest.json', ...parts]);

    const tablebase = await openTablebase(options);
    try {
      expect((await tablebase.list()).map(({ table }) => table)).toEqual(expect.arrayContaining(victim.said('stored')));
      await tablebase.export();
      expect(await tablebase.probe(KEPT, { missing: 'fail' })).toEqual(sound.answers[KEPT]);
      expect(await tablebase.probe(ASKED)).toEqual(sound.answers[ASKED]);
      await tablebase.remove(WORK);
    } finally {
      await tablebase.close();
    }
    return { workMs, wasCut: !victim.lines.includes('done') };
  });
  expect(filesIn(join(options.dir, 'locks'))).toEqual([]);
});

/** Runs as a page's module or as a worker's, and reports to the console. */
const VICTIM = `
import { openTablebase } from './dist/index.js';
const tablebase = await openTablebase({ mirror: new URL('tables', location.href) });
tablebase.onChange((tables) => tables.forEach((table) => console.log(table)));
console.log('open');
await tablebase.ensure(${JSON.stringify(WORK)}, { missing: location.hash.slice(1) });
console.log('done');`;

test(`${KILLS} kills of a tab or a worker lose no table and give no wrong answer`, { timeout }, async () => {
  const site = await serveSite({
    mounts: { 'tables/': mirrorFolder() },
    pages: {
      'victim.js': VICTIM,
      'tab.html': '<script type="module" src="victim.js"></script>',
      'worker.html': '<script>var worker = new Worker("victim.js" + location.hash, { type: "module" })</script>',
    },
  });
  const context = await launchChromiumProfile(folder());
  onTestFinished(() => context.close());
  const openTab = () => Tab.open(context, site.url, { mirror: 'tables' });
  const first = await openTab();
  await first.probe(KEPT);
  await first.page.close();

  await playRounds(async ({ missing, killAfterMs, index }) => {
    const inWorker = index % 4 >= 2;
    const page = await context.newPage();
    const lines: string[] = [];
    page.on('console', (message) => lines.push(message.text()));
    const said = (line: string) => page.waitForEvent('console', { predicate: (m) => m.text() === line, timeout });
    await Promise.all([said('open'), page.goto(`${site.url}${inWorker ? 'worker' : 'tab'}.html#${missing}`)]);
    const began = performance.now();
    if (killAfterMs !== undefined) await sleep(killAfterMs);
    else if (!lines.includes('done')) await said('done');
    const workMs = performance.now() - began;
    await (inWorker ? page.evaluate('worker.terminate()') : page.close());

    // The victim's locks outlive it by a moment, and an opening that finds it writing does not sweep.
    const tab = await openTab();
    const held = () => tab.page.evaluate(async () => (await navigator.locks.query()).held);
    await expect.poll(held).toEqual([]);
    await tab.page.evaluate('openTablebase().then((opened) => opened.close())');
    expect(await tab.leftovers()).toEqual([]);
    expect(await tab.stored()).toEqual(expect.arrayContaining(lines.filter((line) => /^K\w+\.\w+$/.test(line))));
    await tab.checkWhole();
    expect(await tab.probe(KEPT, 'fail')).toEqual(sound.answers[KEPT]);
    expect(await tab.probe(ASKED)).toEqual(sound.answers[ASKED]);
    await tab.page.evaluate((endings) => tb.remove(endings).then(() => tb.close()), WORK);
    await Promise.all([tab.page.close(), page.close()]);
    return { workMs, wasCut: !lines.includes('done') };
  });
});
