import { expect, test } from 'vitest';
import { emptyFolder, jsonLines, MATE_IN_TWO, ONLY_A4_WINS, tablebase } from './command.ts';

const solve = (args: string[], input?: string) => tablebase(['solve', '--dir', emptyFolder(), ...args], input);

test('answers in words, for a FEN without quotes', async () => {
  expect(await solve(ONLY_A4_WINS.split(' '))).toEqual({
    status: 0,
    stdout: `${ONLY_A4_WINS}\nWhite to move. White wins, with mate in 14.\n\n  Move  Result\n  a4    win, with mate in 14\n  a3    draw\n\n`,
    stderr: '',
  });
});

test('gives a line of JSON for each line of its input, and carries on past a bad one', async () => {
  const late = MATE_IN_TWO.replace('0 1', '99 80');
  const outcome = await solve(['--json', '--moves', 'best', '--no-rule50'], `no FEN\r\n${late}\r\n`);
  expect(jsonLines(outcome)).toMatchObject([{ error: { code: 'invalid-fen' } }, { category: 'win', stopped: null }]);
  expect(outcome.status).toBe(1);
});

test('gives open bounds in plain words, and says why it stopped', async () => {
  // That a bare king cannot win takes no time to prove.
  const { status, stdout } = await solve(['--seconds', '0', '6k1/8/8/8/8/8/r7/KR6 w', '7k/5Q2/6K1/8/8/8/8/8 b']);
  expect(stdout).toMatch(/White has at least a draw\.\nThe time ran out\..*Kxa2 +at least a draw/s);
  expect(stdout).toContain('Black to move. Draw by stalemate.');
  expect(status).toBe(0);
});

test('proves the moves that are named, and probe points to it where there are too many men', async () => {
  const fine70 = '8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w';
  expect((await solve(['--moves', 'Kb1, a1b2', fine70])).stdout).toMatch(
    /White wins, with mate in \d+ at most\..*Kb1 +win, .*Kb2 +draw/s,
  );
  expect((await tablebase(['probe', '--dir', emptyFolder(), fine70])).stderr).toContain('Use "tablebase solve"');
});

test('marks a result that rests on assumptions', async () => {
  const { stdout } = await solve(['--confine', 'h8:g8', '--keep', 'h2', '--memory', '64', '7k/8/8/8/8/8/7P/7K w']);
  expect(stdout).toMatch(/White wins, if the assumptions hold\.\n\n +Move +Assumed result\n/);
});

test.each([
  ['--seconds', 'soon'],
  ['--confine', 'g8'],
  ['--still', 'a9'],
  ['--prevent-promotion', 'green'],
])('refuses %s %s', async (option, value) => {
  const { status, stderr } = await solve([option, value, ONLY_A4_WINS]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(option)]);
});
