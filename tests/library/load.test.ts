import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { tablebase as command } from '../cli/command.ts';
import { launchChromiumProfile } from '../support/browser.ts';
import { reference, root } from '../support/paths.ts';
import { ASKED, KEPT, openForTest, soundTables } from './real.ts';
import { serveSite, Tab } from './tab.ts';
import { folder, toyFile, writeMirror } from './toy.ts';

/** Runs a script that uses the package, with few files allowed open. It must print nothing but JSON. */
async function runScript(script: string, args: string[], env = {}) {
  const node = [process.execPath, '--input-type=module', '--eval', script, ...args];
  const options = { cwd: root, env: { ...process.env, ...env } };
  const { stdout, stderr } = await promisify(execFile)(
    'sh',
    ['-c', 'ulimit -n 128 && exec "$@"', 'sh', ...node],
    options,
  );
  expect(stderr).toBe('');
  return JSON.parse(stdout);
}

test.skipIf(process.platform === 'win32')('1,000 probes at once read no more than the same in turn', async () => {
  const dir = folder();
  writeMirror(dir, (await soundTables()).files);
  const script = `
    import files from 'node:fs/promises';
    import { syncBuiltinESMExports } from 'node:module';
    let opened = 0;
    const { open } = files;
    files.open = (path, flags) => (path.includes('parts') && opened++, open(path, flags));
    syncBuiltinESMExports();
    const { openTablebase } = await import('endgame-tablebase');
    const tb = await openTablebase({ dir: process.argv[1] });
    const { signal } = new AbortController();
    const fens = Array.from({ length: 1000 }, (_, i) => '7r/6k1/8/8/8/8/1K6/' + ['Q7', '1Q6', '2Q5', '3Q4'][i % 4] + ' b');
    const probe = async (fen) => (await tb.probe(fen, { missing: 'fail', signal })).dtm;
    const answers = [];
    if (process.argv[2] === 'at once') answers.push(...(await Promise.all(fens.map(probe))));
    else for (const fen of fens) answers.push(await probe(fen));
    console.log(JSON.stringify({ opened, answers }));`;
  const inTurn = await runScript(script, [dir, 'in turn']);
  expect(inTurn.opened).toBeGreaterThan(0);
  expect(await runScript(script, [dir, 'at once'])).toEqual(inTurn);
});

test.skipIf(process.platform === 'win32')('a large export goes through a file that ends with the process', async () => {
  const [dir, temporary] = [folder(), folder()];
  writeMirror(
    dir,
    Object.fromEntries(['wdl', 'dtz', 'dtm'].map((metric) => [`Big.${metric}`, toyFile(`Big.${metric}`)])),
    64,
  );
  const script = `
    import { createHash } from 'node:crypto';
    import { readdirSync } from 'node:fs';
    import { openTablebase } from 'endgame-tablebase';
    const blob = await (await openTablebase({ dir: process.argv[1] })).export();
    const hash = createHash('sha256').update(new Uint8Array(await blob.arrayBuffer())).digest('hex');
    console.log(JSON.stringify({ hash, files: readdirSync(process.env.TMPDIR).length }));`;
  const hash = createHash('sha256');
  for await (const piece of (await openForTest({ dir })).exportStream()) {
    expect(piece.length).toBeLessThanOrEqual(4 * 2 ** 20);
    hash.update(piece);
  }
  expect(await runScript(script, [dir], { TMPDIR: temporary })).toEqual({ hash: hash.digest('hex'), files: 1 });
  expect(readdirSync(temporary)).toEqual([]);
});

test("once the browser's quota is full, removing some tables lets the next build through", async () => {
  const [tables, sound] = [folder(), await soundTables()];
  writeMirror(tables, sound.files, 64);
  const site = await serveSite({ mounts: { 'tables/': tables } });
  const context = await launchChromiumProfile(folder());
  onTestFinished(() => context.close());
  const devtools = await context.newCDPSession(await context.newPage());
  await devtools.send('Storage.overrideQuotaForOrigin', { origin: new URL(site.url).origin, quotaSize: 1_500_000 });
  const tab = await Tab.open(context, site.url, { mirror: 'tables', budgetBytes: 1e9 });
  await tab.probe(ASKED, 'fetch');
  const filling = "tb.pin('KRvKP').then(() => tb.ensure('KRvKP', { missing: 'fetch' })).catch((error) => error.code)";
  expect(await tab.page.evaluate(filling)).toBe('quota');

  await tab.page.evaluate("tb.remove(['KRvKP', 'KRvK', 'KRvKR', 'KRvKB', 'KRvKN', 'KQvKR.dtz'])");
  const kept = await tab.stored();
  expect(kept).toContain('KQvKR.dtm');
  expect(await tab.probe(KEPT, 'build')).toEqual(sound.answers[KEPT]);
  expect(await tab.stored()).toEqual(expect.arrayContaining(kept));
  await tab.checkWhole();
});

test('a folder that holds no Syzygy files is reported', async () => {
  const empty = folder();
  writeFileSync(join(empty, 'checksum.md5'), '');
  symlinkSync(empty, join(empty, 'circle'));
  const { status, stderr } = await command(['list', '--dir', folder(), '--syzygy', empty]);
  expect([status, stderr]).toEqual([0, expect.stringContaining(`${empty} holds no Syzygy files`)]);
});

test.skipIf(!reference)('Syzygy files are found in subfolders (skipped without $TABLEBASE_REFERENCE)', async () => {
  const [flat, nested] = [join(reference ?? '', 'syzygy'), folder()];
  const names = readdirSync(flat).filter((name) => /\.rtb[wz]$/.test(name));
  for (const name of names) {
    const subfolder = join(nested, '3-4-5', name.endsWith('w') ? 'wdl' : 'dtz');
    mkdirSync(subfolder, { recursive: true });
    symlinkSync(join(flat, name), join(subfolder, name));
  }
  const tablebase = await openForTest({ dir: folder() });
  expect((await tablebase.addSyzygy(nested)).sort()).toEqual(names.sort());
  expect(await tablebase.probe('1k6/8/1K6/8/8/8/2Q5/3r4 w', { missing: 'fail' })).toMatchObject({
    category: 'win',
    dtz: 1,
  });
});
