// The review of games. The crate decides what is worth proving, and this file gives `solve` its time.
import type { ReviewOptions } from '../options.js';
import type { Annotation, GameReview, Review, ReviewedGames } from '../results.js';
import type { Dossier, GameText, Inquiry, ReviewSettings } from '../rpc/protocol.js';
import * as check from './check.js';
import { playerTest, restoreReview } from './review-filter.js';
import type { Call, Session } from './session.js';
import { solve } from './solve/index.js';
import { solveSeconds } from './solve/options.js';

/** Other calls get their turn between batches. */
const GAMES_A_BATCH = 32;
const USUAL_SECONDS = 5;
/** The solver is not asked with less time than this. */
const LEAST_SECONDS = 0.01;
/** The tables of up to four men are built in moments, and the solver needs them anyway. It does the rest sooner. */
const MEN_WHEN_SOLVING = 4;

/** The share of a game's remaining time that one inquiry may take. One that fails uses up all that it is given. */
const SHARES: Record<Inquiry['purpose'], number> = {
  suspect: 0.6,
  line: 0.2,
  reason: 0.1,
  result: 0.15,
  'all-moves': 0.1,
  'long-shot': 0.03,
  distances: 0.5,
};

/** With no `seconds` the reviews are the short ones. The games of other players are left as they are. */
async function reviewGames(
  session: Session,
  call: Call,
  pgn: string,
  settings: ReviewSettings,
  { seconds, player }: { seconds?: number; player?: string },
): Promise<{ games: Review[]; pgn: string }> {
  const { fullProber } = session;
  const { missing, signal } = call.options;
  const reviewWith = (games: GameText[], dossier: Dossier) =>
    fullProber.call('review', games, settings, seconds === undefined ? null : dossier, call.readPages);

  /** Answers the inquiries of a game until it has no more, or the time is spent. */
  async function finish(game: GameText, dossier: Dossier, [review, inquiry]: [Review, Inquiry | null]) {
    for (const deadline = Date.now() + 1000 * (seconds ?? 0); inquiry; ) {
      const [left, asked] = [(deadline - Date.now()) / 1000, inquiry];
      if (left < LEAST_SECONDS) break;
      const options = { seconds: left * SHARES[asked.purpose], rule50: settings.rule50, missing, signal };
      const solution = await session.run(options, (call) =>
        solve(session, call, asked.fen, options, { inquiry: asked }),
      );
      dossier.proofs.push({ inquiry, solution });
      [review, inquiry] = (await reviewWith([game], dossier))[0] ?? [review, null];
    }
    return review;
  }

  // Getting all the tables first gives one honest progress bar. With Syzygy files, only asking shows which are needed.
  if (!fullProber.hasSyzygy && missing !== 'fail' && missing !== 'pages') {
    await call.obtain(await fullProber.call('tablesToAnnotate', pgn, settings));
  }
  const all = await fullProber.call('gameTexts', pgn);
  const isPlayer = playerTest(
    player ?? '',
    all.flatMap(({ players }) => players),
  );
  const wanted = all.filter(({ players }) => !player || players.some(isPlayer));
  const advance = call.beginAnalysis('');
  const reviews = new Map<GameText, Review>();
  while (reviews.size < wanted.length) {
    const batch = wanted.slice(reviews.size, reviews.size + (seconds ? 1 : GAMES_A_BATCH));
    const forecast = seconds ? await fullProber.call('forecast', batch[0] as GameText) : [];
    const dossier: Dossier = { forecast, proofs: [] };
    for (const [index, begun] of (await reviewWith(batch, dossier)).entries()) {
      reviews.set(batch[index] as GameText, await finish(batch[index] as GameText, dossier, begun));
    }
    advance(reviews.size / wanted.length);
  }
  const texts = all.map((game) => reviews.get(game)?.pgn ?? `${(game.before + game.text + game.after).trim()}\n\n`);
  return { games: [...reviews.values()], pgn: texts.join('') };
}

export async function annotate(
  session: Session,
  call: Call,
  text: string,
  settings: ReviewSettings,
): Promise<Annotation> {
  const { games, pgn } = await reviewGames(session, call, text, settings, {});
  return { games: games as GameReview[], pgn };
}

export async function review(
  session: Session,
  call: Call,
  text: string,
  given: ReviewSettings,
  options: ReviewOptions,
): Promise<ReviewedGames> {
  const [seconds, player] = [solveSeconds(options.seconds, USUAL_SECONDS), check.text('player', options.player ?? '')];
  const settings = { ...(seconds > 0 && { men: MEN_WHEN_SOLVING }), ...given };
  const { games, pgn } = await reviewGames(session, call, text, settings, { seconds, player });
  return restoreReview({ games, pgn });
}
