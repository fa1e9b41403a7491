import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { openTablebase, type Progress } from 'endgame-tablebase';
import { describe, expect, onTestFinished, test } from 'vitest';
import { dist, reference, root, scratchFolder } from '../support/paths.ts';
import { serve } from '../support/server.ts';
import { chromium, node, runIn, type Script } from './places.ts';

const browser = chromium();
const ROOK = '8/8/8/4k3/8/8/8/KR6 w';

function folder(): string {
  const { path, remove } = scratchFolder();
  onTestFinished(remove);
  return path;
}

const threadsUsed: Script<unknown, string> = async (tb, _tools, fen) => [await tb.wdl(fen), tb.threads];

test('tables have the same bytes in both modules, and on any number of threads', async () => {
  const hash: Script<string, undefined> = async (tb) => {
    await tb.ensure(['KPvK', 'KQvKR.dtz']);
    const digest = await crypto.subtle.digest('SHA-256', await (await tb.export()).arrayBuffer());
    return `${tb.threads} ${new Uint8Array(digest).join('.')}`;
  };
  const alone = await browser.plain.run(hash);
  expect(await browser.isolated.run(hash)).toBe(alone.replace(/^1/, '2'));
  expect(await node.run(hash, undefined, { threads: 3 })).toBe(alone.replace(/^1/, '3'));
  // With this many, the small tables are built side by side.
  expect(await node.run(hash, undefined, { threads: 8 })).toBe(alone.replace(/^1/, '8'));
});

// A new process starts with V8's baseline compiler, in which a parked thread once never woke: see scripts/waits.js.
test('the pool starts in every new Node process', async () => {
  const script = `
    const { openTablebase } = await import('endgame-tablebase');
    const tb = await openTablebase({ dir: process.argv[1], threads: 3 });
    console.log(await tb.wdl('8/8/8/4k3/8/8/8/KQ6 w'), tb.threads);`;
  for (let round = 0; round < 6; round++) {
    const folder = scratchFolder();
    const args = ['--input-type=module', '--eval', script, folder.path];
    const { stdout } = await promisify(execFile)(process.execPath, args, { cwd: root, timeout: 60_000 });
    folder.remove();
    expect(stdout.trim()).toBe('win 3');
  }
});

describe('cancelling', () => {
  const cancel: Script<string[], 'signal' | 'cancel' | 'close'> = async (tb, { ending }, how) => {
    const stop = new AbortController();
    const onProgress = ({ table, phase }: Progress) => {
      if (phase !== 'solving' || !table.startsWith('KBBvKN')) return;
      ({ signal: () => stop.abort('any reason'), cancel: () => tb.cancel(table), close: () => tb.close() })[how]();
    };
    const outcome = await ending(tb.ensure('KBBvKN.wdl', { signal: stop.signal, onProgress }));
    if (how === 'close') return [outcome];
    const endings = (await tb.list()).map((stored) => stored.ending).sort();
    return [outcome, endings.join(), await tb.wdl('8/8/8/4k3/8/8/8/KR6 w')];
  };
  const CANCELLED = expect.stringMatching(/^AbortError: /);

  test.each([
    { ...node, how: 'cancel' as const },
    { ...browser.isolated, how: 'signal' as const },
    { ...browser.plain, how: 'signal' as const },
  ])('in $name keeps the finished tables, and the next build works', async ({ run, how }) => {
    expect(await run(cancel, how)).toEqual([CANCELLED, 'KBBvK,KBvK,KBvKN,KNvK', 'win']);
  });

  test('by closing ends every worker', async () => {
    await browser.withPage({ isolated: true }, async (page) => {
      expect(await runIn(page, cancel, 'close')).toEqual([CANCELLED]);
      await expect.poll(() => page.workers().length).toBe(0);
    });
  });
});

describe('a crash rejects the call, and the next one works', () => {
  /** The real worker, but that it traps as a panic does, on whichever thread first reports progress. */
  const PANICKING = `
    Object.defineProperty(globalThis, 'tablebaseHost', {
      set(host) {
        this.sabotaged = { ...host, progress() {
          host.panicked('panicked at slice.rs');
          throw new WebAssembly.RuntimeError('unreachable');
        } };
      },
      get() { return this.sabotaged },
    });`;

  test.each([true, false])('after a panic, with isolation: %s', async (isolated) => {
    const sound = readFileSync(join(dist, 'worker.js'), 'utf8');
    const pages = { 'index.html': '<!doctype html>', 'own.js': PANICKING + sound };
    await browser.withPage({ isolated, pages }, async (page) => {
      await page.exposeFunction('mend', () => {
        pages['own.js'] = sound;
      });
      const twice: Script<string[], string> = async (tb, { ending }, fen) => {
        const first = await ending(tb.wdl(fen));
        await Reflect.get(globalThis, 'mend')();
        return [first, await tb.wdl(fen)];
      };
      const outcomes = await runIn(page, twice, ROOK, { urls: { worker: 'own.js' } });
      expect(outcomes).toEqual(['internal: The tablebase failed: panicked at slice.rs', 'win']);
    });
  });

  const cramped = chromium(['--js-flags=--wasm-max-mem-pages=768']);

  test.each([cramped.isolated, cramped.plain])('when $name has only 48 MiB', async ({ run }) => {
    const outcomes = await run(
      async (tb, { ending }, fen) => [await ending(tb.ensure('KRBvKR.dtz')), await tb.wdl(fen)],
      ROOK,
    );
    expect(outcomes).toEqual([expect.stringMatching(/^out-of-memory: /), 'win']);
  });
});

describe('loading', () => {
  test.each([true, false])('works from another origin, with isolation: %s', async (isolated) => {
    const cdn = await serve({ root: dist, cors: true });
    onTestFinished(cdn.close);
    const place = browser.place('', { isolated }, `${cdn.url}index.js`);
    expect(await place.run(threadsUsed, ROOK)).toEqual(['win', isolated ? 2 : 1]);
    expect(cdn.requests.filter((path) => path.endsWith('.wasm'))).toEqual(
      isolated ? ['/plain.wasm', '/threaded.wasm'] : ['/plain.wasm'],
    );
  });

  test('has threads where only the page carries the isolation headers', async () => {
    const place = browser.place('', {
      isolated: true,
      fault: ({ url }, response) => void (url !== '/' && response.removeHeader('Cross-Origin-Embedder-Policy')),
    });
    expect(await place.run(threadsUsed, ROOK)).toEqual(['win', 2]);
  });

  test('falls back to one thread without the threaded module', async () => {
    expect(await browser.isolated.run(threadsUsed, ROOK, { urls: { threaded: 'nowhere.wasm' } })).toEqual(['win', 1]);
  });

  test.each(['plain', 'worker'])('names a %s file that is not there', async (file) => {
    const options = { urls: { [file]: 'nowhere' } };
    await expect(browser.plain.run(threadsUsed, ROOK, options)).rejects.toThrow(/Could not .*nowhere/);
    await expect(openTablebase({ dir: folder(), ...options })).rejects.toThrow(/Could not .*nowhere/);
  });

  test.each([{ threads: 0 }, { threads: '2' }, { budgetBytes: -1 }, { dir: 5 }, { mirror: {} }])(
    'refuses %o',
    (options) =>
      expect(openTablebase(options as never)).rejects.toMatchObject({
        code: 'unsupported',
        message: expect.stringContaining(`${Object.keys(options)} must be`),
      }),
  );
});

describe('under Node', () => {
  test('a process ends by itself, with no close and a stream left open', async () => {
    const script = `
      import { openTablebase } from 'endgame-tablebase';
      const tb = await openTablebase({ dir: process.argv[1], threads: 2 });
      await tb.search('KRvK').next();
      console.log(await tb.wdl('8/8/8/4k3/8/8/8/KQ6 w'), tb.threads);`;
    const output = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, folder()], {
      cwd: root,
    });
    expect(output).toEqual({ stdout: 'win 2\n', stderr: '' });
  });

  async function damagedFolder(): Promise<string> {
    const dir = folder();
    await node.run((tb) => tb.ensure('KRvK.wdl'), undefined, { dir });
    const [part = ''] = readdirSync(join(dir, 'parts')).map((name) => join(dir, 'parts', name));
    // The first bytes say what the file is. Nothing after them is left sound.
    writeFileSync(
      part,
      readFileSync(part).map((byte, index) => (index < 32 ? byte : ~byte)),
    );
    return dir;
  }

  test('a damaged table is built again, for a probe and for a stream', async () => {
    expect(await node.run((tb) => tb.wdl(ROOK), undefined, { dir: await damagedFolder() })).toBe('win');
    const wins: Script<unknown[], undefined> = (tb, { all }) => all(tb.search('KRvK', { outcome: 'win', limit: 5 }));
    expect(await node.run(wins, undefined, { dir: await damagedFolder() })).toHaveLength(5);
  });

  test('a damaged table is reported where nothing may be built', async () => {
    const probe = node.run((tb) => tb.wdl(ROOK, { missing: 'fail' }), undefined, { dir: await damagedFolder() });
    await expect(probe).rejects.toMatchObject({ code: 'corrupt-table', table: 'KRvK.wdl' });
  });
});

describe.skipIf(!reference)('Syzygy files (skipped without $TABLEBASE_REFERENCE)', () => {
  const files = join(reference ?? '', 'syzygy');
  const answer: Script<unknown, undefined> = async (tb) => {
    const picked = globalThis.document?.querySelector('input')?.files;
    if (picked) await tb.addSyzygy(picked);
    const fen = '1k6/8/1K6/8/8/8/2Q5/3r4 w';
    const { category, dtz, dtm } = await tb.probe(fen);
    return { category, dtz, dtm, planned: (await tb.plan(fen)).missing, stored: await tb.list() };
  };
  const UNBUILT = { category: 'win', dtz: 1, dtm: null, planned: [], stored: [] };

  test('answer under Node with nothing built', async () => {
    expect(await node.run(answer, undefined, { syzygy: files })).toEqual(UNBUILT);
  });

  test('answer in a page with nothing built', async () => {
    await browser.withPage({ pages: { 'index.html': '<input type="file" multiple>' } }, async (page) => {
      await page.setInputFiles(
        'input',
        readdirSync(files).map((name) => join(files, name)),
      );
      expect(await runIn(page, answer)).toEqual(UNBUILT);
    });
  });
});
