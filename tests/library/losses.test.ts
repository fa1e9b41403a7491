// Ways in which a store could destroy what is the user's. These tests use the command line and the package alone.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as Package from 'endgame-tablebase';
import { describe, expect, onTestFinished, test } from 'vitest';
import { emptyFolder, jsonLines, tablebase } from '../cli/command.ts';
import { launchChromium } from '../support/browser.ts';
import { dist } from '../support/paths.ts';
import { serveSite, Tab } from './tab.ts';

const LISTS = ['manifest.json', 'library.json'];

function newStore() {
  const dir = emptyFolder();
  const run = (...args: string[]) => tablebase([...args, '--dir', dir, '--threads', '1', '--quiet']);
  const list = async (): Promise<Package.StoredTable[]> => jsonLines(await run('list', '--json'))[0];
  const endings = async (only = (_: Package.StoredTable) => true) => [
    ...new Set((await list()).filter(only).map(({ ending }) => ending)),
  ];
  return {
    dir,
    run,
    list,
    endings,
    pinned: () => endings(({ pinned }) => pinned),
    parts: () => readdirSync(join(dir, 'parts')).sort(),
    read: (name: string) => readFileSync(join(dir, name), 'utf8'),
    write: (name: string, text: string) => writeFileSync(join(dir, name), text),
  };
}

describe('the lists of a folder', () => {
  test('put back from a backup cost no part, even after further writes', async () => {
    const { run, parts, read, write, endings } = newStore();
    await run('build', 'KQvK');
    const backup = LISTS.map(read);
    await run('build', 'KRvK');
    const [newest, all] = [read('manifest.json'), parts()];
    for (const [i, name] of LISTS.entries()) write(name, backup[i] ?? '');

    const { stderr } = await run('list');
    expect(parts()).toEqual(all);
    expect(stderr).toMatch(/3 parts .* does not list/);
    await run('build', 'KBvK');
    await run('remove', 'KBvK');
    expect(parts()).toEqual(all);
    write('manifest.json', newest);
    expect(await endings()).toEqual(['KQvK', 'KRvK']);
    expect(await run('verify', '--missing', 'fail', '--sample', '50')).toMatchObject({ status: 0, stderr: '' });
  });

  test('deleted cost no part, and a message says what to do', async () => {
    const { dir, run, parts } = newStore();
    await run('build', 'KQvK');
    const all = parts();
    for (const name of LISTS) rmSync(join(dir, name));
    const { status, stderr } = await run('list');
    expect([status, parts()]).toEqual([0, all]);
    expect(stderr).toMatch(
      /holds 3 parts.*Nothing was deleted.*restore the newest manifest\.json, or build them again/,
    );
    await run('build', 'KQvK');
    expect((await run('list')).stderr).toBe('');
  });

  test.each([
    ['library.json', '{"name":"My Arduino library"}', false],
    ['library.json', '// Books\n["My System"]', false],
    ['library.json', '[1, 2]', true],
    ['manifest.json', '{"name":"My app","icons":[]}', true],
  ])("are never written over somebody else's %s: %j", async (name, text, isStore) => {
    const { run, read, write } = newStore();
    if (isStore) await run('build', 'KBvK');
    write(name, text);
    const { status, stderr } = await run('build', 'KNvK');
    expect(read(name)).toBe(text);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`${name} is not a list of endgame tables`)]);
  });
});

test.skipIf(process.platform === 'win32').each(['after .bin', 'before manifest.json'])(
  'a process that is suspended %s, and loses its lock, commits nothing stale',
  async (moment) => {
    const { dir, run, endings, pinned } = newStore();
    await run('build', 'KBvK', '--metrics', 'wdl');
    const command = [join(dist, 'cli.js'), 'build', 'KQvK', '--dir', dir, '--threads', '1', '--quiet'];
    const sleeper = spawn(process.execPath, ['--import', new URL('suspend.js', import.meta.url).href, ...command], {
      env: { ...process.env, SUSPEND: moment },
    });
    onTestFinished(() => void sleeper.kill('SIGKILL'));
    const ended = once(sleeper, 'close');
    await once(sleeper.stderr, 'data');
    // Ageing its locks spares the test the minute that they take to lapse.
    for (const lock of readdirSync(join(dir, 'locks'))) utimesSync(join(dir, 'locks', lock), 1000, 1000);

    await run('build', 'KRvK');
    await run('pin', 'KRvK');
    sleeper.kill('SIGCONT');
    const exit = await ended;
    expect([await endings(), await pinned()]).toEqual([['KBvK', 'KQvK', 'KRvK'], ['KRvK']]);
    expect(exit).toEqual([0, null]);
    expect((await run('verify', '--missing', 'fail', '--sample', '50', 'KQvK', 'KRvK')).status).toBe(0);
  },
);

describe('a tab that is frozen until its lock has lapsed', () => {
  /** Stops the tab before its next transaction of this kind, in a request that the server does not answer. */
  function freezeBefore({ store, mode }: { store: string; mode: string }): void {
    const { transaction } = IDBDatabase.prototype;
    const open = new Set<IDBTransaction>();
    IDBDatabase.prototype.transaction = function (...args) {
      if ([...args[0]].includes(store) && args[1] === mode) {
        IDBDatabase.prototype.transaction = transaction;
        // One that was left open would hold the other tab up for a minute, until the browser ended it.
        for (const earlier of open) void (async () => earlier.commit())().catch(() => 'It is ending already.');
        const request = new XMLHttpRequest();
        request.open('GET', 'frozen', false);
        request.send();
      }
      const started = transaction.apply(this, args);
      started.addEventListener('complete', () => open.delete(started));
      open.add(started);
      return started;
    };
  }

  test.each([
    ['saves a pin', { store: 'meta', mode: 'readwrite' }, "tb.pin('KBvK')", ['KBvK', 'KRvK']],
    ['sweeps', { store: 'parts', mode: 'readonly' }, "tb.remove('KBvK')", ['KRvK']],
  ])('and then %s erases nothing of the other tab', async (_, moment, work, pins) => {
    let thaw: (() => void) | undefined;
    const site = await serveSite({
      fault: ({ url }) => url === '/frozen' && new Promise((resolve) => (thaw = () => resolve(false))),
    });
    // Over plain http there are no Web Locks, and a lock lapses unless it is renewed.
    const browser = await launchChromium(['--host-resolver-rules=MAP club.test 127.0.0.1', '--no-proxy-server']);
    onTestFinished(() => browser.close());
    const context = await browser.newContext();
    const url = `http://club.test:${site.port}`;
    const [frozen, other] = [await Tab.open(context, url), await Tab.open(context, url)];
    await other.page.evaluate("tb.ensure('KBvK.wdl')");
    // The other tab's clock is put forward, so that the test need not wait for the lock to lapse.
    await other.page.evaluate('{ const { now } = Date; Date.now = () => now() + 60_000 }');

    await frozen.page.evaluate(freezeBefore, moment);
    const working = frozen.page.evaluate(work);
    await expect.poll(() => thaw).toBeDefined();
    await other.page.evaluate("tb.ensure('KRvK').then(() => tb.pin('KRvK'))");
    thaw?.();
    await working;
    await other.checkWhole();
    const pinned = (await other.list()).filter((table) => table.pinned).map(({ ending }) => ending);
    expect([...new Set(pinned)]).toEqual(pins);
  });
});

describe('what the user pinned stays pinned, with all that it needs', () => {
  test.each([
    ['pin KPvK, pin KQvK, unpin KPvK', ['KQvK']],
    ['pin KQvK, pin KQvKR, unpin KQvKR', ['KQvK']],
    ['pin KPvK, unpin KQvK', ['KBvK', 'KNvK', 'KPvK', 'KQvK', 'KRvK']],
    ['pin KRvK.dtm, pin KPvK, unpin KPvK', ['KRvK']],
  ])('%s', async (commands, expected) => {
    const { run, pinned } = newStore();
    await run('build', 'KPvK', '--metrics', 'dtm');
    for (const command of commands.split(', ')) await run(...command.split(' '));
    expect(await pinned()).toEqual(expected);
    await run('unpin', '4');
    expect(await pinned()).toEqual([]);
  });

  test('also in a store that has no record of what was pinned by name', async () => {
    const { run, pinned, read, write } = newStore();
    await run('build', 'KPvK', '--metrics', 'wdl');
    write('library.json', JSON.stringify({ ...JSON.parse(read('library.json')), pins: ['KQvK.wdl', 'KQvK.dtz'] }));
    await run('pin', 'KPvK');
    await run('unpin', 'KPvK');
    expect(await pinned()).toEqual(['KQvK']);
  });
});
