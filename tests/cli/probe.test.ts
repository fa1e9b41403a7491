import { join } from 'node:path';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { reference } from '../support/paths.ts';
import { serve } from '../support/server.ts';
import { sharedTables } from '../support/tables.ts';
import { emptyFolder, jsonLines, MATE_IN_TWO, ONLY_A4_WINS, start, tablebase } from './command.ts';

let dir: string;
beforeAll(async () => {
  dir = await sharedTables(['KQvK', 'KRvK', 'KPvK']);
});

test('builds what it needs, with progress on standard error, and answers in words', async () => {
  const { status, stdout, stderr } = await tablebase(['probe', '--dir', emptyFolder(), ONLY_A4_WINS]);
  expect(status).toBe(0);
  expect(stdout).toContain('White to move. White mates in 14 (in plies: DTZ 1, DTM 27).');
  expect(stdout).toMatch(/Move +Result +DTZ +DTM\n +! +a4 +win +\d+ +26\n +\? +a3 +draw\n/);
  expect(stderr).toMatch(/\d+% KPvK\.\w+/);
});

test('in a draw, only a move that draws alone is marked with !', async () => {
  const marks = async (fen: string) => (await tablebase(['probe', '--dir', dir, fen])).stdout.match(/[!*](?= )/g);
  expect(await marks('k7/8/8/8/8/8/P7/K7 b')).toBeNull();
  expect(await marks('8/4k3/4P3/4K3/8/8/8/8 b')).toEqual(['!']);
});

test('takes a FEN without quotes', async () => {
  const words = [...MATE_IN_TWO.split(' '), ...ONLY_A4_WINS.split(' ').slice(0, 2)];
  expect(jsonLines(await tablebase(['probe', '--json', '--dir', dir, ...words]))).toMatchObject([
    { dtm: 3 },
    { dtm: 27 },
  ]);
});

test('--no-rule50 and --metrics change the answer', async () => {
  const late = MATE_IN_TWO.replace('0 1', '99 80');
  expect((await tablebase(['probe', '--dir', dir, late])).stdout).toContain('drawn by the 50-move rule');
  const free = await tablebase(['--json', '--dir', dir, 'probe', '--no-rule50', '--metrics', 'DTM,dtc', late]);
  expect(jsonLines(free)).toMatchObject([{ category: 'win', dtm: 3, dtc: 3 }]);
});

test('gives a line for each FEN of a Windows file, carries on past bad ones, and exits with 1', async () => {
  const lines = [MATE_IN_TWO, '', 'no FEN', '8/8/8/8/8/8/8/Kk5Q w', 'x'.repeat(200_000), ONLY_A4_WINS, ''];
  const outcome = await tablebase(
    ['probe', '--json', '--dir', dir],
    Buffer.from(`\ufeff${lines.join('\r\n')}`, 'utf16le'),
  );
  const results = jsonLines(outcome).map((line) => line.error?.code ?? line.dtm);
  expect(results).toEqual([3, 'invalid-fen', 'illegal-position', 'invalid-fen', 27]);
  expect(outcome.status).toBe(1);
});

test('says so when the input is empty', async () => {
  const outcome = await tablebase(['probe', '--json', '--dir', dir], '\n');
  expect(outcome).toEqual({ status: 0, stdout: '', stderr: 'The input held no FEN.\n' });
});

test('names a bad line on standard error, without its control characters', async () => {
  const { status, stdout, stderr } = await tablebase(['probe', '--dir', dir], 'red\x1b[31m\n');
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toContain('red [31m: ');
  expect(stderr).not.toContain('\x1b');
});

test('answers each line before the next is sent, and stops on Ctrl-C while it waits', async () => {
  const { child, sofar, ended } = start(['probe', '--json', '--dir', dir]);
  child.stdin.write(`${MATE_IN_TWO}\n`);
  await expect.poll(() => sofar.stdout).toContain('"dtm":3');
  child.kill('SIGINT');
  expect((await ended).status).toBe(130);
});

test('--missing fail builds nothing, and --mirror fetches from a folder that build left', async () => {
  const [built, own] = [emptyFolder(), emptyFolder()];
  const probe = async (...args: string[]) =>
    jsonLines(await tablebase(['probe', '--json', '--dir', own, ...args, ONLY_A4_WINS]));
  expect(await probe('--missing', 'fail')).toMatchObject([{ error: { code: 'missing-table' } }]);

  await tablebase(['build', '--dir', built, 'KPvK']);
  const mirror = await serve({ root: built });
  onTestFinished(mirror.close);
  expect(await probe('--missing', 'fetch', '--mirror', mirror.url)).toMatchObject([{ dtm: 27 }]);
  const promoting = await tablebase(['probe', '--json', '--dir', built, '--missing', 'fail', '8/1P6/8/8/8/k7/8/K7 w']);
  expect(jsonLines(promoting)).toMatchObject([{ category: 'win', dtz: 1 }]);
});

test('--syzygy answers with no table of our own', async ({ skip }) => {
  if (!reference) return skip('TABLEBASE_REFERENCE is not set');
  const args = ['--json', '--dir', emptyFolder(), '--missing', 'fail', '--syzygy', join(reference, 'syzygy')];
  const [answer] = jsonLines(await tablebase(['probe', ...args, '--metrics', 'dtz', ONLY_A4_WINS]));
  expect([answer.category, answer.moves[0].san]).toEqual(['win', 'a4']);
});
