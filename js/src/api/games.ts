// The methods that read PGN.
import { TablebaseError } from '../errors.js';
import type { AnnotateOptions, PgnOptions, PgnSource } from '../options.js';
import type { GameText, ReviewSettings } from '../rpc/protocol.js';
import type { Tablebase } from '../tablebase.js';
import { notify } from '../util/async.js';
import * as check from './check.js';
import type { Session } from './session.js';
import { readText } from './text.js';

/** The text of a PGN. The caller is told what it should know about the file and its games. */
async function readPgn({ fullProber }: Session, source: PgnSource, options: PgnOptions): Promise<string> {
  const pgn = await readText(source, options);
  const { onWarning } = options;
  if (onWarning) for (const warning of await fullProber.call('pgnWarnings', pgn)) notify(onWarning, warning);
  return pgn;
}

const reviewSettings = ({ fullProber }: Session, options: AnnotateOptions): ReviewSettings =>
  check.defined({
    rule50: check.flag('rule50', options.rule50),
    men: check.count('men', options.men, 2, 32) ?? (fullProber.hasSyzygy ? 7 : undefined),
  });

export function gameMethods(session: Session) {
  const { fullProber, tables } = session;

  return {
    planPgn: (source, given) =>
      session.run(given, async (call, options) => {
        const [pgn, settings] = [await readPgn(session, source, options), reviewSettings(session, options)];
        return tables.plan(await fullProber.call('tablesToAnnotate', pgn, settings), call.options);
      }),

    annotate: (source, given) =>
      session.run(given, async (call, options) => {
        const [pgn, { annotate }] = await Promise.all([readPgn(session, source, options), import('./review.js')]);
        return annotate(session, call, pgn, reviewSettings(session, options));
      }),

    review: (source, given) =>
      session.run(given, async (call, options) => {
        const [pgn, { review }] = await Promise.all([readPgn(session, source, options), import('./review.js')]);
        return review(session, call, pgn, reviewSettings(session, options), options);
      }),

    startPositions: (source, given) =>
      session.run(given, async (_call, options) =>
        fullProber.call('startPositions', await readPgn(session, source, options)),
      ),

    readGames: (source, given) =>
      session.run(given, async (_call, options) => {
        const fen = options.fen === undefined ? undefined : check.fen(options.fen);
        return fullProber.call('readGames', await readPgn(session, source, options), fen);
      }),

    checkStudy: (source, given) =>
      session.run(given, async (call, options) => {
        const pgn = await readPgn(session, source, options);
        const [game] = await fullProber.call('gameTexts', pgn, (check.count('game', options.game, 1) ?? 1) - 1);
        return (await import('./study.js')).checkStudy(session, call, game as GameText, options);
      }),

    async *checkStudies(source, given) {
      const { checkStudy, studySettings } = await import('./study.js');
      // A bad option is no fault of any one study.
      studySettings(check.options(given));
      const games = await session.run(given, async (_call, options) =>
        fullProber.call('gameTexts', await readPgn(session, source, options)),
      );
      for (const game of games) {
        yield session
          .run(given, (call, options) => checkStudy(session, call, game, options))
          .then(
            (report) => ({ number: game.number, report, error: null }),
            (error) =>
              error instanceof TablebaseError ? { number: game.number, report: null, error } : Promise.reject(error),
          );
      }
    },
  } satisfies Partial<Tablebase>;
}
