import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { sharedTables } from '../support/tables.ts';
import { emptyFolder, jsonLines, MATE_IN_TWO, ONLY_A4_WINS, start, tablebase } from './command.ts';

let dir: string;
beforeAll(async () => {
  dir = await sharedTables(['KQvK', 'KRvK', 'KPvK']);
});

const game = (fen: string, moves: string) => `[White "Réti"]\r\n[FEN "${fen}"]\r\n\r\n${moves}\r\n\r\n`;
const SPOILED = game(ONLY_A4_WINS, '1. a3 { too timid } Kc3 1/2-1/2');

test('stats gives the counts as a table and as JSON', async () => {
  const { stdout } = await tablebase(['stats', '--dir', dir, 'kpk']);
  expect(stdout).toMatch(/^KPvK, DTZ\n.*White +62,480 \(76\.5%\) +19,184 \(23\.5%\)/s);
  const [{ white }] = jsonLines(await tablebase(['stats', '--json', '--dir', dir, '--metric', 'dtm', 'KRvK']));
  expect(Object.keys(white.win).at(-1)).toBe('31');
});

test('annotate says first what it needs, and prints only PGN', async () => {
  const { status, stdout, stderr } = await tablebase(
    ['annotate', '--dir', emptyFolder(), '-'],
    Buffer.from(SPOILED, 'latin1'),
  );
  expect(status).toBe(0);
  expect(stderr).toMatch(/^The games need .*KPvK\.wdl.*1 move changed the result/s);
  expect(stdout).toMatch(/^\[.*Réti.*too\stimid.*\(1\.\sa4\)/s);
});

test('annotate goes on past a broken game, and can write over its input', async () => {
  const file = join(emptyFolder(), 'games.pgn');
  writeFileSync(file, game(ONLY_A4_WINS, '1. a5 *') + SPOILED);
  const outcome = await tablebase(['annotate', '--json', '--dir', dir, file, '--out', file]);
  expect(jsonLines(outcome)).toMatchObject([{ error: { move: '1. a5' } }, { mistakes: [{ best: { san: 'a4' } }] }]);
  expect([outcome.status, outcome.stderr]).toEqual([1, expect.stringContaining('Game 1')]);
  expect(readFileSync(file, 'utf8')).toMatch(/1\. a5.*\(1\.\sa4\)/s);
});

test('study reports on each study of a file', async () => {
  const studies = game(ONLY_A4_WINS, '1. a4 1-0') + game(MATE_IN_TWO, '1. Kc6 1-0');
  const reports = jsonLines(await tablebase(['study', '--json', '--dir', dir, '-'], studies));
  expect(reports).toMatchObject([{ sound: true }, { sound: false, holds: true }]);
  expect((await tablebase(['study', '--dir', dir, '--game', '2', '-'], studies)).stdout).toMatch(
    /1\. Kc6 +also .*\(cook\)/,
  );
});

test('study follows a long detour, and says so where it cannot decide', async () => {
  const detour = game('8/6k1/8/8/2P2K2/8/8/8 b - - 0 1', '1... Kf6 2. c5 Ke7 3. Ke5 Kd7 4. Kd5 Kc7 1/2-1/2');
  expect(jsonLines(await tablebase(['study', '--json', '--dir', dir, '-'], detour))).toMatchObject([{ sound: true }]);

  const hard = game('8/5pk1/r5p1/8/8/6P1/1R3PK1/8 w - - 0 1', '1. Rb7 1/2-1/2');
  const flags = ['study', '--dir', dir, '--seconds', '0'];
  expect(jsonLines(await tablebase([...flags, '--json', '-'], hard))).toMatchObject([{ sound: null, holds: null }]);
  expect((await tablebase([...flags, '-'], hard)).stdout).toMatch(
    /Not decided: .*Rb7 +not proved; not checked: .*Rb8/s,
  );
});

test('study goes on past one that it cannot check, and takes the side and the length of a mate', async () => {
  const helpmate = `[Stipulation "h#2"]\r\n${game(MATE_IN_TWO, '1. Kc6 1-0')}`;
  const outcome = await tablebase(['study', '--json', '--dir', dir, '-'], helpmate + game(ONLY_A4_WINS, '1. a4 *'));
  expect(jsonLines(outcome)).toMatchObject([{ error: { message: expect.stringContaining('"h#2"') } }, { sound: true }]);
  expect(outcome.status).toBe(1);
  const given = await tablebase(['study', '--json', '--dir', dir, '--mate-in', '2', '-'], helpmate);
  expect(jsonLines(given)).toMatchObject([{ sound: true, side: 'white' }]);
  const black = await tablebase(['study', '--json', '--dir', dir, '--side', 'black', '--aim', 'draw', '-'], helpmate);
  expect(jsonLines(black)).toMatchObject([{ holds: false, side: 'black' }]);
});

test('zugzwangs and search print EPD that probe reads back', async () => {
  const zugzwangs = await tablebase(['zugzwangs', '--dir', dir, 'KPvK']);
  expect([zugzwangs.stdout.trim().split('\n').length, zugzwangs.stderr]).toEqual([
    80,
    expect.stringContaining('80 mutual'),
  ]);

  const filter = ['--outcome', 'win', '--distance', '9-21', '--squares', 'ka8', '--only-move', '--limit', '3'];
  const { stdout } = await tablebase(['search', '--dir', dir, 'KPvK', ...filter]);
  expect(stdout).toMatch(/^(k.*\n){3}$/);
  for (const { dtm, moves } of jsonLines(await tablebase(['probe', '--json', '--dir', dir], stdout))) {
    expect(dtm).toSatisfy((plies: number) => plies >= 9 && plies <= 21);
    expect(moves.filter(({ outcome }: { outcome: string }) => outcome === 'win')).toHaveLength(1);
  }
});

test('ends quietly when its reader does, as under `| head`', async () => {
  const { child, ended } = start(['search', '--quiet', '--dir', dir, 'KPvK']);
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await ended).toMatchObject({ status: 0, stderr: '' });
});

test('export writes a NumPy file for each side to move', async () => {
  const out = join(emptyFolder(), 'new');
  const written = jsonLines(
    await tablebase(['export', '--json', '--dir', dir, 'KRvK', '--metric', 'dtm', '--out', out]),
  );
  expect(written.map(({ file }) => file)).toEqual(['white', 'black'].map((side) => join(out, `KRvK.dtm.${side}.npy`)));
  const file = readFileSync(written[0].file);
  const values = new Int16Array(Uint8Array.from(file.subarray(10 + file.readUInt16LE(8))).buffer);
  expect([values.length, values.reduce((most, value) => Math.max(most, value))]).toEqual([10 * 64 * 64, 16]);
});
