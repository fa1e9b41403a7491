import { openTablebase } from 'endgame-tablebase';
import { expect, onTestFinished, test } from 'vitest';
import { jsonLines, tablebase } from '../cli/command.ts';
import { scratchFolder } from '../support/paths.ts';
import { sharedTables } from '../support/tables.ts';

const FINE_70 = '8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w';
const TREBUCHET = '8/8/8/3pK3/2kP4/8/8/8 w';
const AMPLE = { seconds: 600 };

function emptyFolder() {
  const { path, remove } = scratchFolder();
  onTestFinished(remove);
  return path;
}

async function open(dir = emptyFolder()) {
  const tb = await openTablebase({ dir });
  onTestFinished(() => tb.close());
  return tb;
}

test("proves the diagrams of Fine's position 70 with no table, and tells of them as they come", async () => {
  const [tb, heard] = [await open(), []];
  const why = await tb.explain(FINE_70, { ...AMPLE, onBounds: (known) => heard.push(known) });
  const pairs = ['c4 b6', 'd3 c7', 'c3 b7', 'd2 c8', 'c2 b8'].map((pair) => pair.split(' '));
  expect(why).toMatchObject({ category: 'win', ifPassed: 'draw', zugzwang: false, incomplete: true });
  expect(why.corresponding).toEqual(expect.arrayContaining(pairs));
  expect(why.keySquares.white).toEqual(['b5', 'g5', 'h5']);
  expect([heard[0].category, heard.at(-1).numbered]).toEqual(['unknown', why.numbered]);
  expect(await tb.list()).toEqual([]);
});

test('tables and a proof give the same explanation', async () => {
  const [stored, empty] = [await open(await sharedTables(['KPvK'])), await open()];
  const fen = '8/4k3/8/4K3/4P3/8/8/8 w - - 3 9';
  const why = await stored.explain(fen, { without: ['proof'] });
  expect(why).toMatchObject({ category: 'draw', ifPassed: 'win', zugzwang: true, incomplete: false, stopped: null });
  expect(why.keySquares).toEqual({ white: ['d6', 'e6', 'f6'], black: [] });
  expect(await empty.explain(fen, AMPLE)).toEqual(why);
});

test("draws the zone of Vancura's position", { timeout: 600_000 }, async () => {
  const { zones } = await (await open()).explain('R7/6k1/P4r2/8/2K5/8/8/8 w', { ...AMPLE, topics: ['zones'] });
  expect(zones.black.draw).toEqual(expect.arrayContaining(['g7', 'h7']));
  expect(zones.black.loss).toEqual(expect.arrayContaining(['f7', 'g6']));
});

test('looks only at what is asked, and says nothing that it had no time for', async () => {
  const tb = await open();
  const hurried = await tb.explain(FINE_70, { seconds: 0 });
  expect(hurried).toMatchObject({ category: 'unknown', corresponding: [], incomplete: true, stopped: 'time' });
  const one = await tb.explain(FINE_70, { ...AMPLE, topics: ['mistakes'], moves: ['Kb2'] });
  expect(one).toMatchObject({
    mistakes: [{ san: 'Kb2', reason: { kind: 'zugzwang' } }],
    numbered: [],
    incomplete: false,
  });
  await expect(tb.explain(FINE_70, { topics: ['why'] })).rejects.toThrow(/topics.*key-squares/);
  await expect(tb.explain(FINE_70, { moves: ['Ka3'] })).rejects.toThrow(/a legal move/);
  await expect(tb.explain('8/8/8/8/8/8/8/8 w')).rejects.toThrow(/no king/);
});

test.each([
  ['mate', 'k6R/8/1K6/8/8/8/8/8 b', { category: 'loss', ifPassed: null }],
  ['stalemate', 'k7/8/1Q6/8/8/8/8/K7 b', { category: 'draw', ifPassed: 'loss' }],
  ['two bare kings', 'k7/8/8/8/8/8/8/K7 b', { category: 'draw', ifPassed: 'draw' }],
])('explains a game that has ended in %s', async (_name, fen, expected) => {
  expect(await (await open()).explain(fen, AMPLE)).toMatchObject({ ...expected, mistakes: [], incomplete: false });
});

test('the command says it in words and diagrams, or as JSON', async () => {
  const explain = (...words) => tablebase(['explain', '-q', '--dir', emptyFolder(), '--seconds', '600', ...words]);
  expect((await explain(TREBUCHET)).stdout).toMatch(/it is a loss\..*would be a win\. White is in zugzwang\./);
  const { stdout } = await explain('--topics', 'corresponding', FINE_70);
  expect(stdout).toMatch(/1: c4 and b6\n.* 4 +P +\. +1 +P /s);
  expect(stdout).toContain('--thorough');
  expect(jsonLines(await explain('--json', TREBUCHET))).toMatchObject([{ zugzwang: true }]);
});
