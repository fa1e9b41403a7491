// The methods that read PGN.
import type { AnnotateOptions } from '../options.js';
import type { Tablebase } from '../tablebase.js';
import { prepare } from './analysis.js';
import * as check from './check.js';
import type { Session } from './session.js';

export function gameMethods(session: Session) {
  const { analyst, library, workshops } = session;

  const reviewOf = (options: AnnotateOptions): object =>
    check.given({
      rule50: check.flag('rule50', options.rule50),
      men: check.count('men', options.men, 2, 32) ?? (analyst.hasSyzygy ? 7 : undefined),
    });

  return {
    planPgn: (source, given) =>
      session.run(given, async (call, options) =>
        library.plan(await analyst.look('tablesToAnnotate', await check.pgn(source), reviewOf(options)), call.options),
      ),

    annotate: (source, given) =>
      session.run(given, async (call, options) => {
        const [pgn, review] = [await check.pgn(source), reviewOf(options)];
        // All at once gives one honest progress bar. With Syzygy files, only asking shows which are needed.
        const isForeseen = !analyst.hasSyzygy && options.missing !== 'fail';
        if (isForeseen) await call.obtain(await analyst.look('tablesToAnnotate', pgn, review));
        call.beginAnalysis('');
        const games = await analyst.ask(call, 'annotate', pgn, review);
        return { games, pgn: games.map((game) => game.pgn).join('') };
      }),

    startPositions: (source) => session.run({}, async () => analyst.look('startPositions', await check.pgn(source))),

    checkStudy: (source, given) =>
      session.run(given, async (call, options) => {
        const pgn = await check.pgn(source);
        const index = (check.count('game', options.game, 1) ?? 1) - 1;
        const rules = check.given({
          aim: check.choice('aim', options.aim, ['win', 'draw']),
          rule50: check.flag('rule50', options.rule50),
        });
        const job = await prepare(session, call, '', await analyst.look('tablesForStudy', pgn, index, rules));
        return workshops.run(job, (worker) => worker.call('checkStudy', pgn, index, rules));
      }),
  } satisfies Partial<Tablebase>;
}
