import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { emptyFolder, jsonLines, MATE_IN_TWO, start, tablebase } from './command.ts';

async function stored(dir: string, only: (table: { pinned: boolean }) => boolean = () => true): Promise<string[]> {
  const [tables] = jsonLines(await tablebase(['list', '--json', '--dir', dir]));
  return tables
    .filter(only)
    .map(({ table }: { table: string }) => table)
    .sort();
}

test('--help names every command, and each has help of its own', async () => {
  const { status, stdout } = await tablebase(['--help']);
  const commands = 'probe build stats verify export annotate study zugzwangs search list remove pin unpin archive';
  expect(status).toBe(0);
  for (const command of commands.split(' ')) expect(stdout).toMatch(new RegExp(`^  ${command} `, 'm'));
  expect((await tablebase(['search', '--help'])).stdout).toMatch(/--only-move.*--dir.*--json/s);
});

test.each([
  [['prove'], 2, 'Did you mean probe'],
  [['build'], 2, 'Name an ending'],
  [['build', '--men', '6'], 2, 'from 3 to 5'],
  [['build', '--metrics', 'dtx', 'KQvK'], 2, 'Choose from wdl, dtz, dtm, dtc'],
  [['list', '--threads', '0'], 2, 'whole number'],
  [['probe', '--mirror', 'tables'], 2, 'http or https'],
  [['build', 'KXvK'], 1, 'KXvK'],
  [['annotate', 'absent.pgn'], 1, 'absent.pgn: there is no such file'],
  [['annotate', '.'], 1, 'it is a folder'],
  [['archive', 'import', 'absent'], 1, 'absent: there is no such file'],
])('%j exits with %i and says why', async (args, status, reason) => {
  const outcome = await tablebase([...args, '--dir', emptyFolder()]);
  expect(outcome).toEqual({ status, stdout: '', stderr: expect.stringContaining(reason) });
  expect(outcome.stderr).not.toMatch(/^\s+at /m);
});

test('plans, builds, verifies, pins and removes', async () => {
  const dir = emptyFolder();
  const run = async (...args: string[]) => (await tablebase([...args, '--dir', dir])).stdout;
  expect(await run('build', '--plan', 'KRvK')).toMatch(/build +KRvK\.dtm/);
  expect(await run('build', '--plan', '4k3/8/8/8/8/8/8/R3K3 w Q')).toMatch(/build +KRvK-Q\.wdl/);
  expect(await stored(dir)).toEqual([]);

  expect(await run('build', 'kkr')).toMatch(/^Added 3 tables/);
  expect(await run('build', 'KRvK')).toBe('Every table was already stored.\n');
  expect(await run('list')).toMatch(/KRvK\.dtz +[\d.]+ \w+ +built/);
  expect(await run('verify', '--sample', '400')).toBe('KRvK: ok, 400 positions checked\n');

  await run('pin', 'KRvK', '--metrics', 'dtz');
  expect(await stored(dir, ({ pinned }) => pinned)).toEqual(['KRvK.dtz', 'KRvK.wdl']);
  expect(await run('unpin', 'KRvK')).toMatch(/^Now pinned: 0 tables/);
  expect(await run('remove', 'KRvK', '--metrics', 'dtm')).toMatch(/^Removed 1 table,/);
  expect(await stored(dir)).toEqual(['KRvK.dtz', 'KRvK.wdl']);
});

test('verify exits with 1 for a damaged table, and replaces it', async () => {
  const dir = emptyFolder();
  await tablebase(['build', '--dir', dir, '--metrics', 'dtz', 'KQvK']);
  for (const part of readdirSync(join(dir, 'parts'))) writeFileSync(join(dir, 'parts', part), 'damaged');
  const outcome = await tablebase(['verify', '--json', '--dir', dir, '--sample', '100']);
  expect(jsonLines(outcome)).toMatchObject([{ error: { code: 'corrupt-table' } }]);
  expect(outcome.status).toBe(1);
  expect((await tablebase(['verify', '--dir', dir, '--sample', '100'])).status).toBe(0);
});

test('an archive carries tables to another folder, and a bad one harms nothing', async () => {
  const [from, to, file] = [emptyFolder(), emptyFolder(), join(emptyFolder(), 'my tables')];
  await tablebase(['build', '--dir', from, '--men', '3', '--metrics', 'wdl,dtz']);
  await tablebase(['archive', 'export', '--dir', from, file]);
  expect((await tablebase(['archive', 'import', '--dir', to, file])).stdout).toBe('Imported 10 tables.\n');

  writeFileSync(file, 'not an archive');
  expect((await tablebase(['archive', 'import', '--dir', to, file])).status).toBe(1);
  expect(await stored(to)).toEqual(await stored(from));
  const probed = await tablebase([
    'probe',
    '--json',
    '--dir',
    to,
    '--missing',
    'fail',
    '--metrics',
    'dtz',
    MATE_IN_TWO,
  ]);
  expect(jsonLines(probed)).toMatchObject([{ dtz: 3 }]);
});

test('Ctrl-C stops a build and keeps the tables that were finished', async () => {
  const dir = emptyFolder();
  const { child, sofar, ended } = start(['build', '--dir', dir, '--men', '5']);
  await expect.poll(() => sofar.stderr).toMatch(/\(\d\d+\//);
  child.kill('SIGINT');
  expect(await ended).toEqual({ status: 130, stdout: '', stderr: expect.stringContaining('Stopped.') });
  expect((await stored(dir)).length).toBeGreaterThanOrEqual(9);
  expect((await tablebase(['verify', '--dir', dir, '--sample', '200'])).status).toBe(0);
});
