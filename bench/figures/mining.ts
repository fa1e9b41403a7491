import type { Lab } from '../lab.ts';
import { table } from '../report.ts';

export async function mining(lab: Lab): Promise<void> {
  const row = table('Ending', 'Zugzwangs', 'Seconds', 'Only moves to a long win', 'Seconds');
  for (const ending of lab.settings.endings ?? ['KRBvKR', 'KRPvKR']) {
    const figures = await lab.visit({ stored: await lab.tablesFor([ending], ['dtz']) }, (page) =>
      page.evaluate(async (ending) => {
        const count = async (finds: AsyncIterable<unknown>) => {
          const start = performance.now();
          let found = 0;
          for await (const _ of finds) found++;
          return [String(found), (performance.now() - start) / 1000];
        };
        const zugzwangs = await count(tb.zugzwangs(ending, { missing: 'fail' }));
        const filter = { outcome: 'win', metric: 'dtz', distance: { min: 60 }, onlyMove: true } as const;
        return [...zugzwangs, ...(await count(tb.search(ending, { ...filter, missing: 'fail' })))];
      }, ending),
    );
    row(ending, ...figures);
  }
}
