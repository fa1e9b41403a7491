// What bots and GUIs expect of the engine and of the server.
import { expect, test } from 'vitest';
import { openForTest } from '../library/real.ts';
import { sharedTables } from '../support/tables.ts';
import { emptyFolder, jsonLines, tablebase } from './command.ts';
import { serving } from './serving.ts';
import { GO, searches, TOY_ENGINE } from './uci-session.ts';

test("the engine declares the options of lichess-bot's default configuration, and the other engine's", async () => {
  const { stdout } = await tablebase(['uci', '--dir', await sharedTables([]), '--engine', TOY_ENGINE], 'uci\n');
  const names = [...stdout.matchAll(/^option name (.+?) type/gm)].map(([, name]) => name);
  const wanted = ['Move Overhead', 'Threads', 'Hash', 'SyzygyPath', 'UCI_ShowWDL', 'Syzygy50MoveRule', 'Toy Level'];
  expect(names).toEqual(expect.arrayContaining(wanted));
  expect([new Set(names).size, stdout.endsWith('uciok\n')]).toEqual([names.length, true]);
});

test('all lines have one depth and a score, and the chances and the 50-move rule are as set', async () => {
  const late = 'position fen 8/8/8/4k3/8/8/8/R3K3 w - - 98 90';
  const [race, opening, withRule, without] = await searches(await sharedTables(['3']), [
    ...['setoption name MultiPV value 3', 'setoption name UCI_ShowWDL value true'],
    ...['position fen 8/8/8/8/8/8/P1k5/K7 w', GO, 'position startpos', 'go movetime 3000'],
    ...[late, GO, 'setoption name Syzygy50MoveRule value false', GO],
  ]);
  expect(new Set(race.lines.map(({ depth }) => depth)).size).toBe(1);
  expect(race.text).toMatch(/mate 14 wdl 1000 0 0 .*\n.*cp 0 wdl 0 1000 0 /);
  expect(opening.lines.map(({ score }) => score)).toEqual(Array(3).fill({ cp: 10 }));
  expect(opening.text).toMatch(/only counts the material/);
  expect(opening.text).not.toContain('wdl');
  expect([withRule.lines[0].score, without.lines[0].score]).toEqual([{ cp: 1 }, { mate: expect.any(Number) }]);
});

test("the moves that are ruled out fill up the other engine's lines", async () => {
  const [{ lines }] = await searches(emptyFolder(), [
    ...[`setoption name Engine value ${TOY_ENGINE}`, 'setoption name MultiPV value 2'],
    ...['setoption name Hash value 1', 'setoption name Missing value fail'],
    // With so little memory it proves only that Bxa4 cannot lose. Be6 is stalemate.
    ...['position fen 7k/3B4/6K1/8/p7/N7/8/8 w', `${GO} searchmoves d7a4 d7e6`],
  ]);
  expect(lines.slice(-2)).toMatchObject([
    { multipv: 1, depth: 2, pv: ['d7a4'] },
    { multipv: 2, depth: 2, pv: ['d7e6'], score: { cp: 0 } },
  ]);
});

test('the server has the habits of Lichess and of chessdb', async () => {
  const { url } = await serving(await sharedTables(['3']), '--seconds', '200');
  const get = async (path: string) => (await fetch(url + path, { headers: { 'user-agent': 'curl' } })).json();
  const locked = await get('/standard?fen=4k3/8/8/1p1p1p2/1P1P1P2/8/8/4K3_w');
  expect([locked.category, locked.dtc, locked.moves[0].dtc]).toEqual(['draw', 0, 0]);
  expect(await get('/standard?dtc=always&fen=k6R/8/1K6/8/8/8/8/8_b')).toMatchObject({ dtc: -1 });
  expect(await get('/standard?fen=4k3/8/8/8/8/8/8/1R2K3_w_B_-')).toMatchObject({ category: 'win' });

  const chessdb = (action: string, board: string) => get(`/cdb.php?json=1&action=${action}&board=${board}`);
  const rook = '8/8/8/4k3/8/8/8/R3K3_w_-_-';
  expect(await chessdb('queryscore', `${rook}_99_90`)).toEqual(await chessdb('queryscore', rook));
  expect(await chessdb('store', rook)).toEqual({});
  const { moves } = await chessdb('queryall', '8/8/8/8/8/1k6/P7/7K_b');
  expect(moves.filter(({ rank }) => rank === 2)).toEqual([moves[0]]);
  expect(moves[0].san).toBe('Kxa2');
});

test('the mirror knows ETag, If-Range and a long suffix', async () => {
  const { url } = await serving(await sharedTables(['3']));
  const manifest = await (await fetch(`${url}/manifest.json`)).text();
  const get = (headers = {}) => fetch(`${url}/parts/${/[0-9a-f]{64}/.exec(manifest)[0]}.bin`, { headers });
  const whole = await get();
  const [tag, size] = [whole.headers.get('etag'), (await whole.arrayBuffer()).byteLength];
  const statuses = [
    { 'if-none-match': tag },
    { range: 'bytes=0-1', 'if-range': tag },
    { range: 'bytes=0-1', 'if-range': '"x"' },
  ];
  expect(await Promise.all(statuses.map(async (headers) => (await get(headers)).status))).toEqual([304, 206, 200]);
  const end = await get({ range: 'bytes=-99999999' });
  expect([end.status, end.headers.get('content-range')]).toEqual([206, `bytes 0-${size - 1}/${size}`]);
});

test('no more memory is advised where none would help, and no message shows a raw limit', async () => {
  const dir = await sharedTables([]);
  const stopOf = async (fen: string, memory: string) =>
    jsonLines(await tablebase(['solve', '--json', '--dir', dir, '--memory', memory, fen]))[0].stopped;
  const [open, locked] = ['4k3/pppppppp/8/8/8/8/PPPPPPPP/4K3 w', '4k3/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/8/4K3 w'];
  expect([await stopOf(open, '32'), await stopOf(open, '512')]).toEqual(['too-complex', 'too-complex']);
  expect([await stopOf(locked, '32'), await stopOf(locked, '512')]).toEqual(['memory', null]);
  const { stderr } = await tablebase(['study', '--dir', dir, '--game', '2', '-'], '1. e4 *');
  expect(stderr).toContain('The PGN has only one game.');
  const refusal = (await openForTest({ dir })).checkStudy('1. e4 *', { game: -1 });
  await expect(refusal).rejects.toThrow(/a whole number, \d or more/);
});
