import type { Lab } from '../lab.ts';
import { table } from '../report.ts';

/** From a clock that is about to run out to a mate that the rule makes longer even with the clock at zero. */
const POSITIONS: Record<string, string[]> = {
  KRvKP: ['8/8/8/8/5R2/2pk4/5K2/8 b - - 60 60'],
  KBBvKN: ['1n3B2/8/8/8/8/8/6B1/K1k5 w - - 0 1'],
};

export async function mateUnderTheRule(lab: Lab): Promise<void> {
  const row = table('Position', 'DTM', 'DTM50', 'Seconds for all moves', 'Seconds for the line');
  for (const ending of lab.settings.endings ?? Object.keys(POSITIONS)) {
    const stored = await lab.tablesFor([ending], ['dtz', 'dtm']);
    for (const fen of POSITIONS[ending] ?? []) {
      const figures = await lab.visit({ stored }, (page) =>
        page.evaluate(async (fen) => {
          const start = performance.now();
          const { dtm, dtm50 } = await tb.probe(fen, { metrics: ['dtm', 'dtm50'], missing: 'fail' });
          const probed = performance.now();
          await tb.mainline(fen, { metric: 'dtm50', missing: 'fail' });
          return [String(dtm), String(dtm50), (probed - start) / 1000, (performance.now() - probed) / 1000];
        }, fen),
      );
      row(fen, ...figures);
    }
  }
}
