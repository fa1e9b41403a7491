import { beforeAll, describe, expect, test } from 'vitest';
import { jsonLines, tablebase } from '../cli/command.ts';
import { serve } from '../support/server.ts';
import { sharedTables } from '../support/tables.ts';
import { chromium, node } from './places.ts';

/** Qc7+ mates in three plies. With only two left on the clock, White has to take the rook first. */
const at = (clock: number) => `1k6/8/1K6/8/8/8/2Q5/3r4 w - - ${clock} 90`;
const browser = chromium();

let dir: string;
beforeAll(async () => {
  dir = await sharedTables(['KQvKR']);
});

describe.each([node, browser.plain])('in $name', ({ run }) => {
  test('DTM50 is DTM until the clock forbids that mate, and then orders the moves and gives a line', async (context) => {
    const mirror = await serve({ root: dir, headers: { 'Access-Control-Allow-Origin': '*' } });
    context.onTestFinished(mirror.close);
    const got = await run(
      async (tb, _tools, fens) => ({
        answers: await Promise.all(fens.map((fen) => tb.probe(fen, { metrics: ['dtm50'] }))),
        free: await tb.probe(fens[1] ?? '', { metrics: ['dtm', 'dtm50'], rule50: false }),
        line: await tb.mainline(fens[1] ?? '', { metric: 'dtm50' }),
        pgn: await tb.mainlinePgn(fens[1] ?? '', { metric: 'dtm50' }),
        drawn: await tb.mainline(fens[2] ?? '', { metric: 'dtm50' }),
      }),
      [97, 98, 100].map(at),
      { mirror: mirror.url },
    );
    const [inTime, late, drawn] = got.answers;
    expect(inTime).toMatchObject({ dtm50: 3, dtm: null });
    expect(inTime?.moves[0]).toMatchObject({ san: 'Qc7+', dtm50: -2, note: '!' });
    expect(late?.dtm50).toBe(5);
    expect(late?.moves[0]).toMatchObject({ san: 'Qxd1', dtm50: -4, note: '!' });
    expect(late?.moves.find(({ san }) => san === 'Qc7+')?.dtm50).toBe(0);
    expect(drawn).toMatchObject({ category: 'cursed-win', dtm50: 0 });
    expect([got.free.dtm, got.free.dtm50, got.free.moves[0]?.san]).toEqual([3, 5, 'Qc7+']);
    expect(got.line.mainline.map(({ dtm50 }) => dtm50)).toEqual([-4, 3, -2, 1, null]);
    expect([got.line.winner, got.drawn.winner, got.drawn.mainline]).toEqual(['w', null, []]);
    expect(got.pgn).toMatch(/90\. Qxd1 .*# 1-0/s);
  });
});

test('the command line gives it with its line', async () => {
  const probe = (...more: string[]) => tablebase(['probe', '--dir', dir, '--metrics', 'dtm50', at(98), ...more]);
  expect((await probe()).stdout).toMatch(/White mates in 3 \(in plies: DTM50 5\)\.\nBest play .*: 90\. Qxd1 /);
  expect(jsonLines(await probe('--json'))).toMatchObject([{ dtm50: 5, line: { length: 5 } }]);
});
