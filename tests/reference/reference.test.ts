import { openTablebase, type Tablebase } from 'endgame-tablebase';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { reference } from '../support/paths.ts';
import { sharedTables } from '../support/tables.ts';
import { compareHistogram, compareLongest, compareRows } from './compare.ts';
import { readReference } from './data.ts';

const FIVE_MEN = ['KRBvKR', 'KBBvKN', 'KRPvKR', 'KNNvKP'];
const TIMEOUT = 900_000;

let tablebase: Tablebase;
beforeAll(async () => {
  tablebase = await openTablebase({ dir: await sharedTables([]) });
});
afterAll(() => tablebase.close());

describe('the published longest mates', { timeout: TIMEOUT }, () => {
  test.each([
    ['KQvK', 10],
    ['KRvK', 16],
    ['KBNvK', 33],
    ['KBBvKN', 78],
    ['KNNvKP', 115],
  ])('%s takes %i moves', async (ending, moves) => {
    const { white } = await tablebase.stats(ending, { metric: 'dtm' });
    expect(Math.max(...Object.keys(white.win).map(Number))).toBe(2 * moves - 1);
  });
});

if (reference) {
  const { histograms, rows } = readReference(reference);
  const upToFourMen = Object.keys(histograms).filter((ending) => ending.replace('v', '').length <= 4);

  describe('the reference data', { timeout: TIMEOUT }, () => {
    test('holds the 35 endings of up to four men', () => expect(upToFourMen).toHaveLength(35));

    test.each([...upToFourMen, ...FIVE_MEN])('agrees in %s', async (ending) => {
      const [histogram, positions] = [histograms[ending], rows.get(ending)];
      if (!histogram || !positions?.length) throw new Error(`The reference lacks ${ending}`);
      expect(await compareHistogram(tablebase, ending, histogram)).toEqual([]);
      expect(await compareLongest(tablebase, histogram)).toEqual([]);
      expect(await compareRows(tablebase, positions)).toEqual([]);
    });

    test('would show a wrong count, distance or move', async () => {
      const { KQvK, KRvK } = histograms;
      if (!KQvK || !KRvK) throw new Error('The reference lacks KQvK or KRvK');
      const oneMoreDraw = { ...KQvK, black: { ...KQvK.black, draw: KQvK.black.draw + 1 } };
      expect(await compareHistogram(tablebase, 'KQvK', oneMoreDraw)).toHaveLength(1);
      const longer = KRvK.longest.map(({ fen, dtz }) => ({ fen, dtz: dtz - 2 }));
      expect(await compareLongest(tablebase, { ...KRvK, longest: longer })).toHaveLength(longer.length);
      const mateInOne = { fen: 'k7/8/1K6/8/8/8/8/6R1 w', category: 'draw', dtz: '3 or 4', dtm: '3', best: 'g1g2' };
      expect(await compareRows(tablebase, [mateInOne])).toHaveLength(4);
    });
  });
} else {
  console.warn('Skipping the reference data: TABLEBASE_REFERENCE names no folder.');
  test.skip('the reference data (set TABLEBASE_REFERENCE to its folder)');
}
