import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { sharedTables } from '../support/tables.ts';
import { emptyFolder, jsonLines, tablebase } from './command.ts';

let dir: string;
beforeAll(async () => {
  dir = await sharedTables(['KPvK', 'KRvK']);
});

const game = (white: string, black: string, fen: string, moves: string) =>
  `[White "${white}"]\n[Black "${black}"]\n[FEN "${fen}"]\n\n${moves}\n\n`;

const GAMES = [
  game('Réti, Richard', 'Lasker', '8/8/4k3/8/4K3/8/4P3/8 w', '1. Kd4 Kd6 2. e4 Ke6 1/2-1/2'),
  game('Lasker', 'Réti, Richard', '8/8/4k3/8/4K3/8/8/r7 w', '1. Kd4 Ra4+ 1/2-1/2'),
  'Played in the evening.\n\n',
  game('Lasker', 'Euwe', '8/8/4k3/8/4K3/8/4P3/8 w', '1. Kd3 Kd5 2. e4+ 1-0'),
  '[White "Réti, Richard"]\n\n1. e4 e5 1-0\n',
].join('');

const review = (input: string, ...options: string[]) =>
  tablebase(['review', '-q', '--dir', dir, '-', ...options], input);

test('solves an ending that has no table, and finds where it turned', async () => {
  // White breaks through, and then takes back where 3. a6 would have made a queen.
  const breakthrough = game('A', 'B', '7k/ppp5/8/PPP5/8/8/8/7K w', '1. b6 axb6 2. c6 bxc6 3. axb6 cxb6 *');
  const [solved] = jsonLines(await review(breakthrough, '--json', '--seconds', '100', '--men', '3'));
  expect(solved.summary).toBe('From the start it is a known win for White (KPPPvKPPP).');
  expect(solved.mistakes).toMatchObject([{ move: '3. axb6', kind: 'win-to-loss', ending: 'pawn' }]);
  const [{ right, refutation }] = solved.mistakes;
  expect([right.text, refutation.text]).toEqual([
    expect.stringMatching(/^3\. a6 \S+ 4\./),
    expect.stringMatching(/^3\. axb6 \S+ 4\./),
  ]);

  const [unsolved] = jsonLines(await review(breakthrough, '--json', '--seconds', '0', '--men', '3'));
  expect(unsolved).toMatchObject({ status: 'too-many-men', mistakes: [] });
});

test("reports one player's mistakes and record, and writes every game and the exercises", async () => {
  const [out, exercises] = ['out.pgn', 'exercises.pgn'].map((name) => join(emptyFolder(), name));
  const { stdout, status } = await review(GAMES, '--player', 'richard reti', '-o', out, '--exercises', exercises);
  expect(status).toBe(0);
  expect(stdout).toMatch(/2\. e4\? Turns a win into a draw.*\n +Refutation: 2\. e4 .*\n +Right was: +2\. /);
  expect(stdout).toMatch(
    /Black agreed a draw, or ran out of time, in a won position.*Ended with too many men \(1\): 4\n/s,
  );
  expect(stdout).toMatch(/\npawn +1 +1 +0\.5 +1\nrook +1 +1 +0\.5 +1\n/);
  expect(stdout).not.toContain('Euwe');
  expect(readFileSync(out, 'utf8')).toMatch(
    /2\. e4 \$2.*Played in the evening.*Euwe.*1\. Kd3 Kd5 2\. e4\+ 1-0.*1\. e4 e5/s,
  );
  const again = jsonLines(await review(readFileSync(exercises, 'utf8'), '--json'));
  expect(again).toMatchObject([{ title: 'Réti, Richard – Lasker, move 2', mistakes: [] }, { mistakes: [] }]);
});

test('filters by ending and by kind, and refuses a filter that it does not know', async () => {
  const numbers = async (...options: string[]) =>
    jsonLines(await review(GAMES, '--json', ...options)).map(({ number }) => number);
  expect(await numbers('--ending', 'KRvK')).toEqual([2]);
  expect(await numbers('--ending', 'pawn', '--kinds', 'resigned')).toEqual([3]);
  expect(await review(GAMES, '--ending', 'rooks')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('rook-and-minor'),
  });
});
