// The methods that read PGN.
import { TablebaseError } from '../errors.js';
import type { AnnotateOptions, PgnOptions, PgnSource, StudyOptions } from '../options.js';
import type { GameText, ReviewSettings, StudySettings } from '../rpc/protocol.js';
import type { Tablebase } from '../tablebase.js';
import { notify } from '../util/async.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';
import { readText } from './text.js';

/** The text of a PGN. The caller is told what it should know about the file and its games. */
export async function readPgn({ fullProber }: Session, source: PgnSource, options: PgnOptions): Promise<string> {
  const pgn = await readText(source, options);
  const { onWarning } = options;
  if (onWarning) for (const warning of await fullProber.call('pgnWarnings', pgn)) notify(onWarning, warning);
  return pgn;
}

export const reviewSettings = ({ fullProber }: Session, options: AnnotateOptions): ReviewSettings =>
  check.defined({
    rule50: check.flag('rule50', options.rule50),
    men: check.count('men', options.men, 2, 32) ?? (fullProber.hasSyzygy ? 7 : undefined),
  });

/** Getting all the tables first gives one honest progress bar. With Syzygy files, only asking shows which are needed. */
export async function obtainForGames({ fullProber }: Session, call: Call, pgn: string, settings: ReviewSettings) {
  if (fullProber.hasSyzygy || call.options.missing === 'fail' || call.options.missing === 'pages') return;
  await call.obtain(await fullProber.call('tablesToAnnotate', pgn, settings));
}

const studySettings = (options: StudyOptions): StudySettings =>
  check.defined({
    aim: check.choice('aim', options.aim, ['win', 'draw']),
    side: check.choice('side', options.side, ['white', 'black']),
    mateIn: check.count('mateIn', options.mateIn, 1),
    rule50: check.flag('rule50', options.rule50),
  });

export function gameMethods(session: Session) {
  const { fullProber, tables } = session;

  async function study(call: Call, game: GameText, settings: StudySettings) {
    const needed = await fullProber.call('tablesForStudy', game, settings);
    return call.analyse('', needed, (worker) => worker.call('checkStudy', game, settings));
  }

  return {
    planPgn: (source, given) =>
      session.run(given, async (call, options) => {
        const [pgn, settings] = [await readPgn(session, source, options), reviewSettings(session, options)];
        return tables.plan(await fullProber.call('tablesToAnnotate', pgn, settings), call.options);
      }),

    annotate: (source, given) =>
      session.run(given, async (call, options) => {
        const [pgn, settings] = [await readPgn(session, source, options), reviewSettings(session, options)];
        await obtainForGames(session, call, pgn, settings);
        const games = await fullProber.call('annotate', pgn, settings, call.readPages, call.beginAnalysis(''));
        return { games, pgn: games.map((game) => game.pgn).join('') };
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
        return study(call, game as GameText, studySettings(options));
      }),

    async *checkStudies(source, given) {
      const settings = studySettings(check.options(given));
      const games = await session.run(given, async (_call, options) =>
        fullProber.call('gameTexts', await readPgn(session, source, options)),
      );
      for (const game of games) {
        yield session
          .run(given, (call) => study(call, game, settings))
          .then(
            (report) => ({ number: game.number, report, error: null }),
            (error) =>
              error instanceof TablebaseError ? { number: game.number, report: null, error } : Promise.reject(error),
          );
      }
    },
  } satisfies Partial<Tablebase>;
}
