import type { Page } from 'playwright-core';
import type { Lab } from '../lab.ts';
import { median, table } from '../report.ts';

const ROUNDS = 7;

/** Endings with blocked pawns, from the dearest proof to the cheapest. The first is Fine's position 70. */
const BLOCKED = [
  '8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w',
  '6k1/8/3p2p1/2pP2P1/2P5/8/8/K7 w',
  '8/8/3k4/1p1p4/1P1P1P2/4K3/8/8 w',
  '8/8/8/1p6/1P6/3P1k2/3K4/8 w',
  '8/8/8/3pK3/2kP4/8/8/8 w',
];

/** Each time is taken in a new tablebase whose workers have started, so that no slice is kept from the one before. */
export async function explaining(lab: Lab): Promise<void> {
  const row = table('Position', 'solve, ms', 'explain, ms', 'Ratio');
  const time = (page: Page, fen: string, method: 'solve' | 'explain') =>
    page.evaluate(
      async ({ fen, method, threads }) => {
        await tb.close();
        globalThis.tb = await library.openTablebase({ threads });
        await tb.explain('8/8/8/8/8/8/P1k5/K7 w');
        const start = performance.now();
        await (method === 'solve' ? tb.solve(fen, { finish: 'verdict' }) : tb.explain(fen));
        return performance.now() - start;
      },
      { fen, method, threads: lab.settings.threads },
    );
  await lab.visit({}, async (page) => {
    for (const fen of BLOCKED) {
      const [proofs, explanations]: [number[], number[]] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        proofs.push(await time(page, fen, 'solve'));
        explanations.push(await time(page, fen, 'explain'));
      }
      row(fen, median(proofs), median(explanations), median(explanations) / median(proofs));
    }
  });
}
