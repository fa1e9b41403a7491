import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hashesIn, KEPT, manifestIn, openForTest, PAWN_RACE, soundTables } from '../library/real.ts';
import { writeMirror } from '../library/toy.ts';
import { emptyFolder, MATE_IN_TWO, ONLY_A4_WINS, tablebase } from './command.ts';
import { MATED, STALEMATED, serving } from './serving.ts';

/** Six men, of which no table is stored. White wins with the outside pawn. */
const PAWN_ENDING = '8/8/5k1p/8/P4K1P/7P/8/8 w - - 0 1';
const OPENING = 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1';

async function storedTables(): Promise<string> {
  const dir = emptyFolder();
  writeMirror(dir, (await soundTables()).files, 64);
  return dir;
}

test('it answers as tb.fetch does, to a hundred clients at once, and ends on SIGTERM', async () => {
  const dir = await storedTables();
  const [server, own] = [await serving(dir, '--threads', '2'), await openForTest({ dir })];
  const fens = Array.from({ length: 100 }, (_, clock) => PAWN_RACE.replace(' 0 1', ` ${clock} 90`));
  const expected = await Promise.all(fens.map(async (fen) => (await own.fetch(`/standard?fen=${fen}`)).json()));
  expect(await Promise.all(fens.map(server.answer))).toEqual(expected);
  const line = await server.lichess(KEPT, '/mainline');
  expect(line.headers.get('Access-Control-Allow-Origin')).toBe('*');
  expect(await line.json()).toEqual(await (await own.fetch(`/standard/mainline?fen=${KEPT}`)).json());

  const refused = [
    server.lichess('nonsense'),
    server.lichess('1r2k3/8/8/8/8/8/8/1R2K2K w - - 0 1'),
    fetch(`${server.url}/standard`),
    server.lichess(OPENING, '/mainline'),
    fetch(`${server.url}/atomic?fen=${KEPT}`),
    fetch(`${server.url}/cdb.php`, { method: 'POST', body: 'x'.repeat(9000) }),
    server.lichess('8'.repeat(9000)),
  ];
  expect((await Promise.all(refused)).map(({ status }) => status)).toEqual([400, 400, 400, 404, 404, 413, 431]);

  const second = await tablebase(['serve', '--dir', dir, '--threads', '1', '--port', new URL(server.url).port]);
  expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining('another program has that port') });
  server.child.kill('SIGTERM');
  expect(await server.ended).toMatchObject({ status: 0, stderr: '' });
});

test("it answers in chessdb's two forms", async () => {
  const { text, json, url } = await serving(await storedTables());
  expect(await text('queryall', ONLY_A4_WINS)).toBe(
    'move:a2a4,score:24998,rank:2,note:! (W-0000)|move:a2a3,score:0,rank:0,note:? (D-0000)\0',
  );
  expect(await json('queryall', ONLY_A4_WINS, { egtbmetric: 'dtm' })).toEqual({
    status: 'ok',
    moves: [
      { uci: 'a2a4', san: 'a4', score: 29_973, rank: 2, note: '! (W-M-0027)' },
      { uci: 'a2a3', san: 'a3', score: 0, rank: 0, note: '? (D-0000)' },
    ],
  });
  expect(await text('querybest', MATE_IN_TWO)).toBe('egtb:d5c6\0');
  expect(await text('querypv', MATE_IN_TWO)).toBe('score:24998,depth:-2,pv:d5c6\0');
  expect(await json('querypv', MATE_IN_TWO)).toEqual({
    status: 'ok',
    score: 24_998,
    depth: -2,
    pv: ['d5c6'],
    pvSAN: ['Kc6'],
  });
  expect(await json('queryscore', '2k5/7Q/2K5/8/8/8/8/8 b')).toEqual({ status: 'ok', eval: -24_999 });
  expect(await text('queryscore', MATE_IN_TWO.replace(' 0 1', ' 99 90'))).toBe('eval:24998\0');
  expect(await json('querybest', '8/8/8/8/8/1k6/1Q6/7K b')).toEqual({
    status: 'ok',
    search_moves: [{ uci: 'b3b2', san: 'Kxb2' }],
  });

  expect([await text('queryall', MATED), await json('querypv', STALEMATED)]).toEqual([
    'checkmate\0',
    { status: 'stalemate' },
  ]);
  expect([await text('querybest', MATED), await json('queue', MATED)]).toEqual(['nobestmove\0', {}]);
  expect([await text('queryall', 'x'), await text('constructor', KEPT)]).toEqual([
    'invalid board\0',
    'invalid parameters',
  ]);
  const form = new URLSearchParams({ action: 'querybest', board: MATE_IN_TWO });
  expect(await (await fetch(`${url}/cdb.php`, { method: 'POST', body: form })).text()).toBe('egtb:d5c6\0');
});

test('without tables it proves what it can, and says what it cannot', async () => {
  const dir = emptyFolder();
  const { answer, json, text, lichess, sofar } = await serving(dir, '--budget', '0');
  const proved = await answer(ONLY_A4_WINS);
  expect(proved).toMatchObject({ category: 'win', dtz: null, dtm: 27 });
  expect(proved.moves).toMatchObject([
    { uci: 'a2a4', category: 'loss', dtz: null, zeroing: true, conversion: false },
    { uci: 'a2a3', category: 'draw', dtz: 0 },
  ]);
  const { moves } = await answer('k7/7Q/1K6/8/8/8/8/8 w');
  expect(moves[0]).toMatchObject({ checkmate: true, category: 'loss' });
  expect(moves.find(({ san }) => san === 'Qc7')).toMatchObject({ stalemate: true, category: 'draw' });
  expect(await text('queryall', ONLY_A4_WINS)).toMatch(/^move:a2a4,score:24000,rank:2/);
  expect(await json('queryscore', PAWN_ENDING)).toEqual({ status: 'ok', eval: 24_000 });

  expect(await answer(OPENING)).toMatchObject({ category: 'unknown', moves: { length: 20 } });
  expect([await text('queryall', OPENING), await text('queue', OPENING)]).toEqual(['unknown\0', 'ok\0']);
  expect((await json('queryall', OPENING, { showall: 1 })).moves[0]).toMatchObject({ score: '??', rank: 0 });
  expect(await (await lichess(KEPT, '/mainline')).json()).toMatchObject({ winner: 'w', dtz: null });
  expect(sofar.stderr).toContain('would pass the budget');
  expect(await (await openForTest({ dir })).list()).toEqual([]);
});

test('it builds what a question lacks, and what is queued, but nothing under learn=0', async () => {
  const dir = emptyFolder();
  const [{ answer, text, lichess }, own] = [await serving(dir), await openForTest({ dir })];
  const stored = async () => (await own.list()).map(({ table }) => table);
  expect(await text('queryscore', MATE_IN_TWO, { learn: 0 })).toBe('eval:24000\0');
  expect(await stored()).toEqual([]);
  expect(await answer(MATE_IN_TWO)).toMatchObject({ category: 'win', dtz: 3, dtm: 3 });
  expect(await (await lichess(KEPT, '/mainline')).json()).toMatchObject({ winner: 'w' });
  expect(await text('queue', ONLY_A4_WINS)).toBe('ok\0');
  await expect.poll(stored).toContain('KPvK.dtz');
});

test('its folder is a mirror, and nothing else in or around it is served', async () => {
  const dir = await storedTables();
  const { url } = await serving(dir);
  const { answer } = await serving(emptyFolder(), '--mirror', url, '--missing', 'pages');
  expect(await answer(PAWN_RACE)).toMatchObject({ dtm: (await soundTables()).answers[PAWN_RACE]?.dtm });

  const part = `parts/${hashesIn(manifestIn(dir))[0]}.bin`;
  const file = readFileSync(join(dir, part));
  const range = async (Range: string) => {
    const response = await fetch(`${url}/${part}`, { headers: { Range } });
    return [response.status, response.headers.get('Content-Range'), Buffer.from(await response.arrayBuffer())];
  };
  const size = file.length;
  expect(await range('bytes=0-0')).toEqual([206, `bytes 0-0/${size}`, file.subarray(0, 1)]);
  expect(await range('bytes=-4')).toEqual([206, `bytes ${size - 4}-${size - 1}/${size}`, file.subarray(-4)]);
  expect(await range(`bytes=9-${size + 9}`)).toEqual([206, `bytes 9-${size - 1}/${size}`, file.subarray(9)]);
  expect(await range(`bytes=${size}-`)).toEqual([416, `bytes */${size}`, Buffer.alloc(0)]);
  expect(await range('rubbish')).toEqual([200, null, file]);

  const headers = { Origin: url, 'Access-Control-Request-Method': 'GET', 'Access-Control-Request-Headers': 'range' };
  expect(Object.fromEntries((await fetch(`${url}/${part}`, { method: 'OPTIONS', headers })).headers)).toMatchObject({
    'access-control-allow-origin': '*',
    'access-control-allow-headers': 'range',
  });

  const [link, subfolder] = ['a', 'b'].map((digit) => `parts/${digit.repeat(64)}.bin`) as [string, string];
  writeFileSync(join(dir, 'notes.txt'), 'private');
  symlinkSync(join(dir, 'notes.txt'), join(dir, link));
  mkdirSync(join(dir, subfolder));
  for (const path of [
    'notes.txt',
    'library.json',
    'parts/',
    'parts/../notes.txt',
    'parts/..%2Fnotes.txt',
    link,
    subfolder,
  ]) {
    // Unlike fetch, this sends the path as it is written.
    const status = await new Promise((resolve) =>
      get(url, { path: `/${path}` }, (reply) => resolve(reply.resume().statusCode)),
    );
    expect([path, status]).toEqual([path, 404]);
  }
});
