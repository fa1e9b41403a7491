// What a client of the Lichess server sees. The values are those of that server's documentation and tests.
import { decode } from 'cborg';
import { type Answer, type Mainline, openTablebase, type Tablebase } from 'endgame-tablebase';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sharedTables } from '../support/tables.ts';

let tb: Tablebase;
beforeAll(async () => {
  tb = await openTablebase({ dir: await sharedTables(['KQvK']) });
});
afterAll(() => tb.close());

const url = (fen: string, path = '', more = {}) => `/standard${path}?${new URLSearchParams({ fen, ...more })}`;
const ask = async (fen: string, more = {}): Promise<Answer> => (await tb.fetch(url(fen, '', more))).json();
/** What is known with no time for a proof. */
const askAtOnce = async (fen: string): Promise<Answer> => (await tb.fetch(url(fen), { seconds: 0 })).json();
const line = async (fen: string): Promise<Mainline> => (await tb.fetch(url(fen, '/mainline'))).json();
const sans = (moves: { san: string }[]) => moves.map(({ san }) => san).join(' ');

test.each([
  ['7k/7p/1R6/6P1/P7/5n2/4r3/7K b - - 0 41', 'win', 'Rh2#', 'loss'],
  ['8/4K2k/5Q1P/6P1/8/8/q7/8 w - - 99 148', 'win', 'Qg7#', 'loss'],
  ['8/4K2k/5Q1P/6P1/8/8/q7/8 w - - 100 148', 'cursed-win', 'Qg7#', 'blessed-loss'],
])('%s has no table, but its best move decides it', async (fen, category, san, after) => {
  const { moves, ...answer } = await askAtOnce(fen);
  expect([answer.category, moves[0]?.san, moves[0]?.category]).toEqual([category, san, after]);
  expect(moves.at(-1)?.category).toBe('unknown');
});

test('unknown moves come before a known draw', async () => {
  const { category, moves } = await askAtOnce('1b5k/8/8/8/3n4/4B3/8/2B1K1B1 w');
  expect([category, moves[0]?.category]).toEqual(['unknown', 'unknown']);
  expect(moves.at(-1)).toMatchObject({ san: 'Bxd4+', category: 'draw' });
});

test('mate ends the game whatever the clock', async () => {
  const mated = 'k7/1Q6/1K6/8/8/8/8/8 b - - 120 90';
  expect(await ask(mated)).toMatchObject({ category: 'loss', checkmate: true, dtz: -1, moves: [] });
  expect(await line(mated)).toMatchObject({ winner: 'w', mainline: [] });
  expect(await tb.solve(mated)).toMatchObject({ category: 'loss' });
});

test('DTC is given when the query asks for it, in moves', async () => {
  const fen = '2k5/7Q/8/3K4/8/8/8/8 w';
  expect((await ask(fen)).dtc).toBeNull();
  const { dtc, moves } = await ask(fen, { dtc: 'always' });
  expect([dtc, moves[0]?.dtc, (await tb.probe(fen, { metrics: ['dtc'] })).dtc]).toEqual([2, -1, 3]);
  expect((await tb.fetch(url(fen, '', { dtc: 'sometimes' }))).status).toBe(400);
});

test('equal moves are in the order of that server', async () => {
  // Stalemate comes first among the draws, then the end by insufficient material, the stronger promotion first.
  expect(sans((await ask('8/k1P5/2K5/8/8/8/8/8 w')).moves.filter(({ zeroing }) => zeroing))).toBe(
    'c8=R c8=Q c8=B c8=N+',
  );
  const { moves } = await ask('3k4/3r4/8/8/8/8/3R4/3K4 w');
  expect(moves[0]).toMatchObject({ san: 'Rxd7+', category: 'draw' });
});

test("the main line is the one in that server's documentation", async () => {
  const { mainline, ...rest } = await line('4k3/6KP/8/8/8/8/7p/8_w_-_-_0_1');
  expect(rest).toEqual({ winner: 'w', dtz: 1, precise_dtz: 1 });
  expect(sans(mainline)).toBe('h8=Q+ Kd7 Qxh2 Kc6 Qe5 Kb6 Kf6 Ka6 Qb2 Ka5 Ke5 Ka4 Kd4 Ka5 Kc5 Ka4 Qa2#');
  const cursed = await line('8/8/8/4k3/8/8/8/KQ6 w - - 96 70');
  expect([cursed.mainline.length, cursed.winner]).toEqual([4, null]);
});

test("it takes fetch's own options, and answers in CBOR where that is preferred", async () => {
  const address = url('2k5/7Q/8/3K4/8/8/8/8 w');
  const json = await (await tb.fetch(address, { priority: 'low', signal: null, cache: 'no-store' })).json();
  for (const priority of ['high', 'auto'] as const) expect((await tb.fetch(address, { priority })).ok).toBe(true);
  await expect(tb.fetch(address, { priority: 'soon' as never })).rejects.toMatchObject({ code: 'unsupported' });

  const cbor = await tb.fetch(address, { headers: { Accept: 'application/json;q=0.5, application/cbor' } });
  expect(cbor.headers.get('content-type')).toBe('application/cbor');
  expect(decode(new Uint8Array(await cbor.arrayBuffer()))).toEqual(json);
  const answerTo = async (rights: string) => (await tb.fetch(url(`4k3/8/8/8/8/8/8/1R1K4 w ${rights}`))).json();
  expect(await answerTo('B')).toEqual(await answerTo('-'));
});
