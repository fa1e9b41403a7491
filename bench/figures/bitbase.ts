import type { Side } from 'endgame-tablebase';
import type { Lab } from '../lab.ts';
import { randomPositions } from '../positions.ts';
import { mebibytes, table } from '../report.ts';

/** Enough that, with five men, the cells asked for do not all sit in the processor's nearest caches. */
const POSITIONS = 20_000;

function asArray(fen: string): { fen: string; men: number[]; turn: Side } {
  const board = fen.replace(/ .*|\//g, '').replace(/\d/g, (empty) => '.'.repeat(Number(empty)));
  const men = [...board.matchAll(/\w/g)].flatMap(({ 0: man, index }) => [index ^ 56, ' PNBRQK  pnbrqk'.indexOf(man)]);
  return { fen, men, turn: fen.includes(' w ') ? 'white' : 'black' };
}

export async function bitbaseRate(lab: Lab): Promise<void> {
  const row = table(
    'Ending',
    'From arrays, millions a second',
    'From FENs, millions a second',
    'Held MiB',
    'Unpacking, s',
  );
  for (const ending of lab.settings.endings ?? ['KRvKP', 'KRBvKR', 'KRPvKR']) {
    const positions = (await lab.inNode((tablebase) => randomPositions(tablebase, [ending], POSITIONS))).map(asArray);
    const figures = await lab.visit({ stored: await lab.tablesFor([ending], ['wdl']) }, (page) =>
      page.evaluate(
        async ({ ending, json }) => {
          const positions: ReturnType<typeof asArray>[] = JSON.parse(json);
          const start = performance.now();
          const bitbase = await tb.bitbase([ending], { missing: 'fail' });
          const unpacking = (performance.now() - start) / 1000;

          const race = (answer: (position: (typeof positions)[number]) => string) => {
            const start = performance.now();
            let [rounds, wins] = [0, 0];
            for (; performance.now() - start < 1000; rounds++) {
              for (const position of positions) if (answer(position) === 'win') wins++;
            }
            return { rate: (rounds * positions.length) / (performance.now() - start) / 1000, wins: wins / rounds };
          };
          const fromArray = ({ men, turn }: (typeof positions)[number]) => bitbase.probe(men, turn);
          // An engine asks for minutes on end. In the first second the browser is still compiling.
          race(fromArray);
          const arrays = race(fromArray);
          const fens = race(({ fen }) => bitbase.wdl(fen));
          if (arrays.wins !== fens.wins) throw new Error('The two routes give different answers');
          return { arrays: arrays.rate, fens: fens.rate, bytes: bitbase.bytes, unpacking };
        },
        { ending, json: JSON.stringify(positions) },
      ),
    );
    row(ending, figures.arrays, figures.fens, mebibytes(figures.bytes), figures.unpacking);
  }
}
