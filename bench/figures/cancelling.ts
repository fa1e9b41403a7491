import { setTimeout as sleep } from 'node:timers/promises';
import type { Lab } from '../lab.ts';
import { busySeconds, table } from '../report.ts';

const ENDING = 'KRBvKR';
/** Into the set-up of exits, the first plies and the later ones. */
const DELAYS_MS = [300, 1200, 2400];
/** Longer than Chromium lets a terminated worker run on. */
const WATCHED_MS = 2500;

export async function cancelling(lab: Lab): Promise<void> {
  const row = table('Page', 'Slowest rejection, ms', 'Most work after it, core seconds');
  const stored = (await lab.tablesFor([ENDING], ['dtz'])).filter((id) => !id.startsWith(ENDING));
  for (const isolated of [true, false]) {
    await lab.visit({ isolated, stored }, async (page) => {
      let [slowest, most] = [0, 0];
      for (const delay of DELAYS_MS) {
        const milliseconds = await page.evaluate(
          async ({ ending, delay }) => {
            const signal = AbortSignal.timeout(delay);
            const start = performance.now();
            const build = tb.ensure(ending, { metrics: ['dtz'], signal });
            const wasCancelled = await build.then(
              () => false,
              () => signal.aborted,
            );
            if (!wasCancelled) throw new Error('The build ended before it was cancelled');
            return performance.now() - start - delay;
          },
          { ending: ENDING, delay },
        );
        const before = busySeconds();
        await sleep(WATCHED_MS);
        [slowest, most] = [Math.max(slowest, milliseconds), Math.max(most, busySeconds() - before)];
      }
      row(isolated ? 'Isolated' : 'Not isolated', slowest, most);
    });
  }
}
