import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { otherEngineSeconds, readLimits, secondsFor } from '../../js/src/cli/uci/limits.ts';
import { dist, root } from '../support/paths.ts';
import { sharedTables } from '../support/tables.ts';
import { emptyFolder, MATE_IN_TWO, ONLY_A4_WINS, start } from './command.ts';
import { GO, searches, TOY_ENGINE } from './uci-session.ts';

test('it gives mate scores for both sides, several lines, and only the moves that were asked for', async () => {
  const [mate, mated, cursed, over, both, named] = await searches(await sharedTables(['3']), [
    ...[
      MATE_IN_TWO,
      `${MATE_IN_TWO} moves d5c6`,
      MATE_IN_TWO.replace(' 0 1', ' 99 90'),
      'k7/1Q6/1K6/8/8/8/8/8 b',
    ].flatMap((fen) => [`position fen ${fen}`, GO]),
    'setoption name multipv value 5',
    `position fen ${ONLY_A4_WINS}`,
    GO,
    `${GO} searchmoves a2a3`,
  ]);
  expect(mate).toMatchObject({ move: 'd5c6', lines: [{ score: { mate: 2 } }] });
  expect(mated?.lines).toMatchObject([{ score: { mate: -1 } }]);
  expect(cursed?.lines).toMatchObject([{ score: { cp: 1 } }]);
  expect(over).toMatchObject({ move: '(none)', text: 'info depth 0 score mate 0\n' });
  expect(both?.lines).toMatchObject([
    { multipv: 1, score: { mate: 14 } },
    { multipv: 2, score: { cp: 0 }, pv: ['a2a3'] },
  ]);
  expect(named).toMatchObject({ move: 'a2a3', lines: [{ score: { cp: 0 } }] });
});

test('it steers round a third repetition when it wins, and takes one when it loses', async () => {
  // Kc6 mates soonest here, but the position after it has occurred twice.
  const twice = 'position fen 2k5/7Q/2K5/8/8/8/8/8 b - - 0 1 moves c8b8 c6d5 b8c8 d5c6 c8b8 c6d5 b8c8';
  // Rc8 mates soonest here, but Ka2 in reply would bring the first position about for the third time.
  const byReply = 'position fen 2R5/K7/8/8/8/8/k7/8 w - - 0 1 moves c8b8 a2a1 b8c8 a1a2 c8e8 a2b1';
  const withoutHistory = 'position fen 4R3/K7/8/8/8/8/8/1k6 w - - 6 4';
  const losing = 'position fen 8/8/8/8/8/8/k7/2K4R w - - 0 1 moves h1h2 a2a1 h2h1 a1a2 h1h2 a2a1 h2h1';
  const [avoided, avoidedReply, named, taken, free] = await searches(await sharedTables(['3']), [
    ...[twice, GO, byReply, GO, `${GO} searchmoves e8c8`],
    ...[losing, GO, withoutHistory, GO],
  ]);
  expect(avoided?.move).not.toBe('d5c6');
  expect(free?.move).toBe('e8c8');
  expect(avoidedReply?.move).not.toBe('e8c8');
  for (const search of [avoided, avoidedReply]) expect(search?.text).toMatch(/score (mate \d|cp 19\d{3})/);
  expect(named?.lines).toMatchObject([{ score: { cp: 0 } }]);
  expect(taken).toMatchObject({ move: 'a1a2', lines: [{ score: { cp: 0 } }] });
});

test.skipIf(process.platform === 'win32')(
  'it proves what no table has, and hands the rest to another engine',
  async () => {
    const [bad, guessed, proved, handed, crashed, restarted, absent] = await searches(emptyFolder(), [
      'setoption name Missing value fail',
      'setoption name MultiPV value many',
      ...['position startpos moves e2e5', GO, 'position startpos', GO],
      `setoption name Engine value ${TOY_ENGINE}`,
      ...[`position fen ${ONLY_A4_WINS}`, GO],
      ...['position startpos moves g1f3 g8f6', 'go wtime 900000 btime 5 searchmoves b1c3 d2d4'],
      ...[`${GO} depth 13`, GO],
      ...['setoption name Engine value no-such-engine', GO],
    ]);
    expect(bad).toMatchObject({ move: '(none)', text: expect.stringMatching(/MultiPV was not changed.*e2e5/s) });
    expect(guessed).toMatchObject({ lines: [{ score: { cp: 10 } }], text: expect.stringContaining('not proved') });
    expect(proved).toMatchObject({ move: 'a2a4', lines: [{ score: { cp: 19_999 } }] });
    expect(handed?.text).toMatch(/heard position startpos moves g1f3 g8f6\n.*heard go wtime \d+ btime 5 searchmoves/);
    expect(['b1c3', 'd2d4']).toContain(handed?.move);
    expect(crashed).toMatchObject({
      move: expect.stringMatching(/^\w\d\w\d$/),
      text: expect.stringContaining('status 3'),
    });
    expect(restarted?.move).toBe('e2e4');
    expect(absent?.text).toContain('no-such-engine was not found');
  },
);

test('an endless search answers isready, and gives its move only at stop or ponderhit', async () => {
  const { child, sofar, ended } = start(['uci', '--dir', await sharedTables(['3'])]);
  for (const [go, end] of [
    ['go infinite', 'stop'],
    [GO.replace('go', 'go ponder'), 'ponderhit'],
  ]) {
    sofar.stdout = '';
    child.stdin.write(`position fen ${MATE_IN_TWO}\n${go}\n`);
    await expect.poll(() => sofar.stdout).toContain('score mate 2');
    child.stdin.write('isready\n');
    await expect.poll(() => sofar.stdout).toContain('readyok');
    expect(sofar.stdout).not.toContain('bestmove');
    child.stdin.write(`${end}\n`);
    await expect.poll(() => sofar.stdout.match(/bestmove d5c6/g)).toHaveLength(1);
  }
  child.stdin.write('quit\n');
  expect((await ended).status).toBe(0);
});

test.each([
  ['movetime 1030', 1],
  ['wtime 5 btime 30900 winc 9000 binc 0', 1],
  ['btime 2060 binc 60000', 1],
  ['btime 10300 movestogo 10', 1],
  ['btime -5', 0],
  ['infinite btime 5', Infinity],
])('with "go %s" Black takes at most %d s', (go, seconds) => {
  expect(secondsFor(readLimits(go.split(' ')), 'black', 30)).toBeCloseTo(seconds);
});

test.each([
  ['movetime 1030', 1],
  ['wtime 5 btime 2060 movestogo 1', 1],
  ['wtime 5', 9.97],
  ['depth 30', Infinity],
  ['ponder btime 5', Infinity],
])('with "go %s" the other engine is stopped after %d s for Black', (go, seconds) => {
  expect(otherEngineSeconds(readLimits(go.split(' ')), 'black', 30)).toBeCloseTo(seconds);
});

const python = ['python3', '/usr/bin/python3'].find((name) => spawnSync(name, ['-c', 'import chess']).status === 0);

test.skipIf(!python)("python-chess's client plays a game out (skipped without python-chess)", async () => {
  const command = [process.execPath, join(dist, 'cli.js'), 'uci', '--dir', await sharedTables(['3'])];
  const script = join(root, 'tests/cli/uci-game.py');
  const { stdout, stderr } = await promisify(execFile)(python as string, [script, ONLY_A4_WINS, ...command]);
  expect([stdout, stderr]).toEqual(['#+14 0\n1-0 after 27 plies\n', '']);
});

test('with nothing proved it plays the move of its search', async () => {
  // White's queen is attacked, and Black's can be taken.
  const attacked = 'rnbqkb1r/pppp1ppp/5n2/4p2Q/4P3/8/PPPP1PPP/RNB1KBNR w KQkq - 2 3';
  const hanging = 'rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3';
  const commands = [attacked, hanging].flatMap((fen) => [`position fen ${fen}`, GO]);
  const [retreat, capture] = await searches(emptyFolder(), commands);
  expect(retreat?.move).toMatch(/^h5(e5|e2|f3|d1|h4|h3|g5|f5)$/);
  expect(capture).toMatchObject({ move: 'f3h4', text: expect.stringContaining('not proved') });
});
