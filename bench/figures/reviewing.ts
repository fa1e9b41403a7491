import { readFileSync } from 'node:fs';
import { dist } from '../../tests/support/paths.ts';
import type { Lab } from '../lab.ts';
import { percent, table } from '../report.ts';

const NEEDS_GAMES = 'Skipped: it needs --games, a PGN file of real games.';

/** Reviews the games with one build, which has the tables of four men. A mistake counts as often as it was made. */
async function timeReview(lab: Lab, pgn: string, seconds: number, from = dist) {
  const stored = await lab.tablesFor(['four'], ['dtz', 'dtm']);
  return lab.visit({ stored, from }, (page) =>
    page.evaluate(
      async ({ pgn, seconds }) => {
        const start = performance.now();
        const { games } = await tb.review(pgn, { seconds });
        return {
          elapsed: (performance.now() - start) / 1000,
          games: games.length,
          verdicts: games.filter(({ status }) => status === 'reviewed').length,
          // Not every build merges repeats.
          mistakes: games.flatMap(({ mistakes }) => mistakes.flatMap(({ move, repeats = [] }) => [move, ...repeats]))
            .length,
          onlyMoves: games.flatMap(({ onlyMoves }) => onlyMoves).length,
        };
      },
      { pgn, seconds },
    ),
  );
}

/** The share of the games of a file that get a verdict: with the tables of five men, and by solving. */
export async function reviewing(lab: Lab): Promise<void> {
  if (!lab.settings.games) return console.log(NEEDS_GAMES);
  const pgn = readFileSync(lab.settings.games, 'utf8');
  const row = table('Method', 'Games', 'With a verdict', 'Mistakes', 'Only moves', 'Seconds');
  const starts = await lab.inNode((tablebase) => tablebase.startPositions(pgn));
  row('Five men', String(starts.length), percent(starts.filter(({ fen }) => fen).length / starts.length));
  for (const seconds of lab.settings.seconds) {
    const { games, verdicts, mistakes, onlyMoves, elapsed } = await timeReview(lab, pgn, seconds);
    row(`${seconds} s a game`, String(games), percent(verdicts / games), String(mistakes), String(onlyMoves), elapsed);
  }
}

/** The builds use the time for a game differently, so rows with about the same total are the ones to compare. */
export async function reviewingBeside(lab: Lab): Promise<void> {
  if (!lab.settings.games) return console.log(NEEDS_GAMES);
  const pgn = readFileSync(lab.settings.games, 'utf8');
  const row = table('Seconds a game', 'This, mistakes', 'This, s', 'Other, mistakes', 'Other, s');
  for (const seconds of lab.settings.seconds) {
    const [ours, theirs] = [
      await timeReview(lab, pgn, seconds),
      await timeReview(lab, pgn, seconds, lab.settings.beside),
    ];
    row(String(seconds), String(ours.mistakes), ours.elapsed, String(theirs.mistakes), theirs.elapsed);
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
