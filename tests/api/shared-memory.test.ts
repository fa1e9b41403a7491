// Safari traps if a shared memory grows while other threads run. So none may grow once its threads have started.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import type { Solution } from 'endgame-tablebase';
import { expect, onTestFinished, test, vi } from 'vitest';
import { nodePlatform } from '../../js/src/platform/node.ts';
import { BuildPool } from '../../js/src/pool/build-pool.ts';
import { manifestIn, openForTest } from '../library/real.ts';
import { dist } from '../support/paths.ts';
import { serve } from '../support/server.ts';
import { sharedTables } from '../support/tables.ts';
import { launchWebKit, webkitPath } from '../support/webkit.ts';
import { chromium, node, runIn, type Script } from './places.ts';

const MIB = 2 ** 20;
const browser = chromium();
const LESSON = '8/8/4k3/4p3/4P3/3PK3/8/8 w';

type Message = { target?: unknown; args?: { memory?: WebAssembly.Memory }[] };
type Post = (message: Message, ...rest: unknown[]) => void;

/**
 * Makes `postMessage` note the size of each shared memory as it is first handed to a helper thread. The result gives
 * each memory's pages then and now, and whether it could still grow. It closes over nothing, so a page can run it.
 */
function watchMemories(prototype: { postMessage: Post }) {
  const sizes = new Map<WebAssembly.Memory, number | undefined>();
  const post = prototype.postMessage;
  prototype.postMessage = function (message, ...rest) {
    const memory = message.args?.[0]?.memory;
    // The first worker to get a memory is the one that prepares it.
    if (memory) sizes.set(memory, sizes.has(memory) ? (sizes.get(memory) ?? memory.grow(0)) : undefined);
    post.call(this, message, ...rest);
  };
  return () => {
    prototype.postMessage = post;
    return [...sizes].map(([memory, atStart]) => {
      const atEnd = memory.grow(0);
      try {
        return { atStart, atEnd, canGrow: memory.grow(1) > 0 };
      } catch {
        return { atStart, atEnd, canGrow: false };
      }
    });
  };
}

function expectFixed(memories: ReturnType<ReturnType<typeof watchMemories>>, count: number): void {
  expect(memories).toEqual(memories.map(({ atEnd }) => ({ atStart: atEnd, atEnd, canGrow: false })));
  expect(memories.length).toBeGreaterThanOrEqual(count);
}

/** Builds and an analysis, which share a worker, and a proof that needs more than the worker of the last one has. */
const growingJobs: Script<unknown[], string> = async (tb, _tools, fen) => {
  await tb.ensure('KPvK');
  const { ok } = await tb.verify('KPvK', { sample: 100 });
  const small = await tb.solve(fen, { memoryBytes: 1000, moves: 'best' });
  const large = await tb.solve(fen, { memoryBytes: 100 * 2 ** 20, moves: 'best', seconds: Infinity });
  return [ok, small.exact, large.category, tb.threads];
};

test('no shared memory grows after its threads have started, under Node', async () => {
  const memories = watchMemories(Worker.prototype as never);
  expect(await node.run(growingJobs, LESSON)).toEqual([true, false, 'draw', 2]);
  expectFixed(memories(), 3);
});

test('no shared memory grows after its threads have started, in an isolated page', () =>
  browser.withPage({ isolated: true }, async (page) => {
    await page.evaluate(`void (globalThis.memories = (${watchMemories})(Worker.prototype))`);
    expect(await runIn(page, growingJobs, LESSON)).toEqual([true, false, 'draw', 2]);
    expectFixed(await page.evaluate('memories()'), 3);
  }));

test.skipIf(!webkitPath)('nor in WebKit (skipped without WebKitWebDriver)', async () => {
  const server = await serve({ root: dist, pages: { 'index.html': '<!doctype html>' }, isolated: true });
  onTestFinished(server.close);
  // Safari gives an isolated page SharedArrayBuffer, but WebKitGTK has to be asked to.
  const webkit = await launchWebKit({ JSC_useSharedArrayBuffer: '1' });
  onTestFinished(webkit.close);
  await webkit.goto(server.url);
  await webkit.evaluate(`void (globalThis.memories = (${watchMemories})(Worker.prototype))`);
  await webkit.evaluate(`void import('${server.url}index.js')
    .then(({ openTablebase }) => openTablebase({ threads: 2 }))
    .then((tb) => (${growingJobs})(tb, {}, '${LESSON}'))
    .catch(String)
    .then((outcome) => { globalThis.outcome = outcome; })`);
  await expect.poll(() => webkit.evaluate('globalThis.outcome')).toBeTruthy();
  expect(await webkit.evaluate('outcome')).toEqual([true, false, 'draw', 2]);
  expectFixed(await webkit.evaluate('memories()'), 3);
});

test('a memory of more than 2 GiB can be had', () =>
  node.run(async (tb) => {
    await tb.solve(LESSON, { memoryBytes: 3072 * MIB, seconds: 0 });
    expect([tb.threads, tb.peakMemoryBytes > 3072 * MIB]).toEqual([2, true]);
  }));

test('a build that outgrows its estimate starts again in a larger memory, and gives the same file', async () => {
  const dir = await sharedTables(['KQvKR'], ['dtz']);
  const fileOf = (name: string) => {
    const parts = manifestIn(dir).tables.find(({ table }) => table === name)?.parts ?? [];
    return new Uint8Array(Buffer.concat(parts.map(({ hash }) => readFileSync(join(dir, 'parts', `${hash}.bin`)))));
  };
  const urls = { worker: join(dist, 'node-worker.js'), threaded: join(dist, 'threaded.wasm') };
  const pool = new BuildPool(nodePlatform({ urls }), 2);
  onTestFinished(() => pool.close());
  const memories = watchMemories(Worker.prototype as never);
  const [file = new Uint8Array()] = await pool.build('KQvKR', ['dtz'], {
    // A large job would be given more than it asks for.
    kind: 'solve',
    isBuild: true,
    tables: ['KQvK.wdl', 'KRvK.wdl'],
    load: async (table) => fileOf(table),
    bytes: 7 * MIB,
    onProgress: () => {},
    signal: new AbortController().signal,
  });
  expect([Buffer.compare(file, fileOf('KQvKR.dtz')), pool.threads]).toEqual([0, 2]);
  expectFixed(memories(), 2);
});

/** Once `isTime` says so, one call of `method` is replaced by one that allocates more than the worker has. */
function exhaustOnce(method: string, isTime: () => boolean) {
  const post = Worker.prototype.postMessage;
  const state = { hasHappened: false };
  const spy = vi.spyOn(Worker.prototype, 'postMessage').mockImplementation(function (this: Worker, message, transfer) {
    if (state.hasHappened || message.target !== method || !isTime()) return post.call(this, message, transfer);
    state.hasHappened = true;
    const file = new Uint8Array(200 * MIB);
    post.call(this, { ...message, target: 'load', args: ['KQvK.wdl', file] }, [file.buffer]);
  });
  onTestFinished(() => spy.mockRestore());
  return state;
}

test('a scan that runs out of memory half way gives each batch once', async () => {
  const tb = await openForTest({ dir: await sharedTables(['KQvKR'], ['dtz']), threads: 2 });
  const flat = async () => Buffer.from(await (await tb.exportFlat('KQvKR', { metric: 'wdl' })).arrayBuffer());
  const expected = await flat();
  const { peakMemoryBytes } = tb;
  let batches = 0;
  const exhaustion = exhaustOnce('nextBatch', () => ++batches === 2);
  expect([(await flat()).equals(expected), exhaustion.hasHappened]).toEqual([true, true]);
  // The worker that failed had been kept from the first scan, so its size was not to blame.
  expect(tb.peakMemoryBytes).toBe(peakMemoryBytes);
});

test('a proof that runs out of memory half way goes on, and no bound that was told is taken back', () =>
  node.run(async (tb) => {
    const states: Solution[] = [];
    const exhaustion = exhaustOnce('goOnSolving', () => states.length > 1);
    const onBounds = (state: Solution) => states.push(state);
    const result = await tb.solve(LESSON, { memoryBytes: 100 * MIB, moves: 'best', seconds: Infinity, onBounds });
    expect([result.category, exhaustion.hasHappened]).toEqual(['draw', true]);
    const bounds = states.map((state) => [state, ...state.moves].map(({ least, most }) => `${least} ${most}`).join());
    expect(bounds).toEqual([...new Set(bounds)]);
  }));
