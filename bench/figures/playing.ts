// How well `solve` knows the mate and plays for it, under Node, with only the tables of up to four men stored.
import type { Solution, Tablebase } from 'endgame-tablebase';
import { UciClient } from '../../js/src/engine/client.ts';
import { engineProcess } from '../../js/src/engine/process.ts';
import type { Lab } from '../lab.ts';
import { type KnownResult, referenceRows } from '../positions.ts';
import { median, percent, table } from '../report.ts';

type RealPosition = { kind: string; ending: string; fen: string; category: string; dtm: string };
type Player = (fen: string, history: string[]) => Promise<string | undefined>;

const SECONDS = { verdict: 20, exact: 10, proof: 5, move: 10 };
const GAMES_AGAINST_THE_ENGINE = 100;
const ENGINE_NODES = 20_000;

const isDecisive = ({ category }: { category: string }) => category === 'win' || category === 'loss';
const menOf = (fen: string) => fen.split(' ')[0]?.match(/[a-z]/gi)?.length ?? 0;
const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;
const realPositions = (lab: Lab, isWanted: (row: RealPosition) => boolean) =>
  referenceRows(lab, 'real-positions.csv', isWanted);
const fiveMenWins = (lab: Lab) => realPositions(lab, (row) => row.kind === '5' && isDecisive(row));

const withFourMen = async (lab: Lab, work: (dir: string) => Promise<void>) =>
  lab.inFolderWith(await lab.tablesFor(['4'], ['dtz']), work);

/** The seconds until a solution first passes each test. They are `Infinity` if none does. */
async function timeUntil(
  solve: (onBounds: (solution: Solution) => void) => Promise<Solution>,
  tests: ((solution: Solution) => boolean)[],
) {
  const [start, seconds] = [performance.now(), tests.map(() => Infinity)];
  const solution = await solve((solution) => {
    for (const [index, test] of tests.entries()) {
      if (test(solution)) seconds[index] = Math.min(seconds[index] ?? 0, (performance.now() - start) / 1000);
    }
  });
  return { solution, seconds };
}

export async function mateBounds(lab: Lab): Promise<void> {
  await withFourMen(lab, async (dir) => {
    const row = table(
      'Men',
      'Wins',
      'Bound in 3 times the verdict, or 1 s',
      'Bound at all',
      'Median times the verdict',
    );
    for (const positions of [fiveMenWins(lab), realPositions(lab, ({ kind }) => kind === '6')]) {
      const times: [verdict: number, bound: number][] = [];
      for (const { fen, dtm } of positions) {
        const { solution, seconds } = await lab.inNode(
          (tb) =>
            timeUntil(
              (onBounds) => tb.solve(fen, { moves: 'best', finish: 'bound', seconds: SECONDS.verdict, onBounds }),
              [({ exact }) => exact, ({ mateWithin }) => mateWithin !== null],
            ),
          dir,
        );
        console.error(
          [fen, solution.category, ...seconds.map((took) => took.toFixed(2)), solution.mateWithin, dtm].join('\t'),
        );
        if ((solution.mateWithin ?? Infinity) < Math.abs(Number(dtm)))
          throw new Error(`${fen} has no mate within ${solution.mateWithin}`);
        if (isDecisive(solution)) times.push(seconds as [number, number]);
      }
      const share = (isMet: (verdict: number, bound: number) => boolean) =>
        percent(times.filter((pair) => isMet(...pair)).length / times.length);
      row(
        positions[0]?.kind ?? '',
        String(times.length),
        share((verdict, bound) => bound <= Math.max(3 * verdict, 1)),
        share((_, bound) => bound < Infinity),
        median(times.map(([verdict, bound]) => bound / verdict)),
      );
    }

    const exact: number[] = [];
    for (const { fen, dtm } of fiveMenWins(lab)) {
      const { solution, seconds } = await lab.inNode(
        (tb) =>
          timeUntil(
            (onBounds) => tb.solve(fen, { moves: 'best', finish: 'exact', seconds: SECONDS.exact, onBounds }),
            [(solution) => solution.dtm !== null],
          ),
        dir,
      );
      console.error([fen, solution.dtm, dtm, seconds[0]?.toFixed(2)].join('\t'));
      if (![null, Number(dtm)].includes(solution.dtm))
        throw new Error(`${fen} has a DTM of ${dtm}, not ${solution.dtm}`);
      exact.push(seconds[0] ?? Infinity);
    }
    const inTime = exact.filter((took) => took <= SECONDS.exact).length;
    console.log(`\nExact DTM in ${SECONDS.exact} s: ${inTime} of ${exact.length}, ${percent(inTime / exact.length)}`);
  });
}

/** Plays a game to its end. It gives the plies that it took, or `Infinity` unless the side that is to win has mated. */
async function pliesToMate(
  tb: Tablebase,
  start: { fen: string; category: string },
  winner: Player,
  loser: Player,
): Promise<number> {
  const [history, keys]: [string[], string[]] = [[], []];
  for (let position = await tb.describe(start.fen); ; ) {
    const isWinnersTurn = (history.length % 2 === 0) === (start.category === 'win');
    if (position.over) return position.over === 'checkmate' && !isWinnersTurn ? history.length : Infinity;
    if (keys.filter((key) => key === position.key).length === 2) return Infinity;
    const uci = await (isWinnersTurn ? winner : loser)(position.fen, history);
    history.push(position.fen);
    keys.push(position.key);
    position = await tb.describe(position.moves.find((move) => move.uci === uci)?.fen ?? '');
  }
}

const ours =
  (tb: Tablebase): Player =>
  async (fen, history) =>
    (await tb.bestMove(fen, { history, seconds: SECONDS.move, mayGet: () => false }))?.uci;

/** The other side reads the tables of `--dir`, which are built if they are not there. */
export async function gameLengths(lab: Lab): Promise<void> {
  const shares = { win: [] as number[], loss: [] as number[] };
  const play = async (tables: Tablebase, dir: string) => {
    const best: Player = async (fen) => (await tables.probe(fen, { metrics: ['dtm'], rule50: false })).moves[0]?.uci;
    for (const position of fiveMenWins(lab)) {
      const dtm = Math.abs(Number(position.dtm));
      const plies = await lab.inNode(
        async (tb) =>
          [await pliesToMate(tb, position, ours(tb), best), await pliesToMate(tb, position, best, ours(tb))] as const,
        dir,
      );
      console.error([position.ending, position.fen, dtm, ...plies].join('\t'));
      shares.win.push(plies[0] / dtm);
      // A loser who is saved by the 50-move rule has held out for as long as he could.
      shares.loss.push(Math.min(plies[1] / dtm, 1));
    }
  };
  await withFourMen(lab, (dir) => lab.inNode((tables) => play(tables, dir), lab.settings.dir));
  const row = table('Playing', 'Games', 'Mean length as a share of DTM', 'Least', 'Most');
  for (const [name, all] of Object.entries(shares))
    row(name, String(all.length), mean(all), Math.min(...all), Math.max(...all));
}

export async function matingAnEngine(lab: Lab): Promise<void> {
  const engine = await UciClient.start(engineProcess(lab.settings.engine, []));
  const defend: Player = async (fen) =>
    (await engine.search({ position: `fen ${fen}`, go: `nodes ${ENGINE_NODES}`, stop: new AbortController().signal }))
      .bestMove;
  const fits = ({ fen }: { fen: string }) => menOf(fen) >= 6 && menOf(fen) <= 10;
  const positions = [
    ...referenceRows<KnownResult>(lab, 'known-results.csv', (row) => row.kind === 'puzzle' && fits(row)),
    ...realPositions(lab, (row) => ['6', 'pawns'].includes(row.kind) && fits(row)),
  ];
  const games: number[] = [];
  await withFourMen(lab, async (dir) => {
    for (const { fen } of positions) {
      if (games.length >= GAMES_AGAINST_THE_ENGINE / lab.settings.every) break;
      await lab.inNode(async (tb) => {
        const solution = await tb.solve(fen, { moves: 'best', finish: 'verdict', seconds: SECONDS.proof });
        if (!isDecisive(solution)) return;
        games.push(await pliesToMate(tb, solution, ours(tb), defend));
        console.error([fen, games.at(-1)].join('\t'));
      }, dir);
    }
  }).finally(() => engine.close());
  console.log(`${games.filter(Number.isFinite).length} of ${games.length} games against ${engine.name} ended in mate.`);
}
