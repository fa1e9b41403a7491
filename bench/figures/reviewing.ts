import { readFileSync } from 'node:fs';
import type { Lab } from '../lab.ts';
import { percent, table } from '../report.ts';

/** The share of the games of a file that get a verdict: with the tables of five men, and by solving. */
export async function reviewing(lab: Lab): Promise<void> {
  if (!lab.settings.games) return console.log('Skipped: it needs --games, a PGN file of real games.');
  const pgn = readFileSync(lab.settings.games, 'utf8');
  const row = table('Method', 'Games', 'With a verdict', 'Positions', 'Mistakes', 'Only moves', 'Seconds');
  const starts = await lab.inNode((tablebase) => tablebase.startPositions(pgn));
  row('Five men', String(starts.length), percent(starts.filter(({ fen }) => fen).length / starts.length));

  const stored = await lab.tablesFor(['four'], ['dtz', 'dtm']);
  for (const seconds of lab.settings.seconds) {
    const { games, verdicts, counts, elapsed } = await lab.visit({ stored }, (page) =>
      page.evaluate(
        async ({ pgn, seconds }) => {
          const start = performance.now();
          const { games } = await tb.review(pgn, { seconds });
          const known = games.flatMap(({ positions }) => positions.filter(({ result }) => result !== 'unknown'));
          return {
            games: games.length,
            verdicts: games.filter(({ status }) => status === 'reviewed').length,
            counts: [known, games.flatMap(({ mistakes }) => mistakes), games.flatMap(({ onlyMoves }) => onlyMoves)].map(
              ({ length }) => String(length),
            ),
            elapsed: (performance.now() - start) / 1000,
          };
        },
        { pgn, seconds },
      ),
    );
    row(`${seconds} s a game`, String(games), percent(verdicts / games), ...counts, elapsed);
  }
}

/** A pawn that wins by running, from each square of the second rank on which the black king is too far away. */
const STUDIES = [...'abc'].map(
  (file, index) => `[FEN "7k/8/8/8/8/8/${index || ''}P${7 - index}/7K w"]\n1. ${file}4 1-0\n\n`,
);

export async function checkingStudies(lab: Lab): Promise<void> {
  const stored = await lab.tablesFor(['KPvK'], ['dtz']);
  const row = table('Studies', 'Seconds', 'ms a study');
  for (const count of [1000, 10_000]) {
    const pgn = Array.from({ length: count }, (_, index) => STUDIES[index % STUDIES.length]).join('');
    const seconds = await lab.visit({ stored }, (page) =>
      page.evaluate(async (pgn) => {
        const start = performance.now();
        for await (const { error } of tb.checkStudies(pgn, { missing: 'fail' })) if (error) throw error;
        return (performance.now() - start) / 1000;
      }, pgn),
    );
    row(String(count), seconds, (1000 * seconds) / count);
  }
}
