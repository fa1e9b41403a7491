// The full review of games. The crate decides what is worth proving, and this file gives the solver its time.
import type { ReviewOptions } from '../options.js';
import type { Review, ReviewedGames } from '../results.js';
import type { GameText, Proof, Question, ReviewSettings } from '../rpc/protocol.js';
import type { Tablebase } from '../tablebase.js';
import * as check from './check.js';
import { obtainForGames, reviewSettings } from './games.js';
import { isPlayer, Reviews } from './review-filter.js';
import type { Call, Session } from './session.js';
import { solveSeconds } from './solve-options.js';

const USUAL_SECONDS = 5;
/** The solver is not asked with less time than this. */
const LEAST_SECONDS = 0.01;
/** The tables of up to four men are built in moments, and the solver needs them anyway. It does the rest sooner. */
const MEN_WHEN_SOLVING = 4;

/**
 * The share of a game's remaining time that one question may take. Going backwards nearly always ends at a position
 * that uses up all that it is given, and some time must be left for what comes after that.
 */
const SHARES: Record<Question['purpose'], number> = {
  result: 0.8,
  'result-after-promotion': 0.4,
  line: 0.25,
  'all-moves': 0.5,
};

interface Reviewer {
  session: Session;
  call: Call;
  solve: Tablebase['solve'];
  settings: ReviewSettings;
}

/** Answers the review's questions until it has no more, or the time is spent. */
async function reviewGame(
  { session, call, solve, settings }: Reviewer,
  game: GameText,
  seconds: number,
): Promise<Review> {
  const { missing, signal } = call.options;
  const proofs: Proof[] = [];
  for (let left = seconds; ; ) {
    const [review, question] = await session.fullProber.call('review', game, settings, proofs, call.readPages);
    if (!question || left < LEAST_SECONDS) return review;
    const start = performance.now();
    const { least, most, moves, stopped } = await solve(question.fen, {
      seconds: left * SHARES[question.purpose],
      moves: question.purpose === 'all-moves' ? 'all' : 'best',
      rule50: settings.rule50,
      missing,
      signal,
    });
    proofs.push({ question, least, most, moves, stopped });
    left -= (performance.now() - start) / 1000;
  }
}

export async function review(
  session: Session,
  solve: Tablebase['solve'],
  call: Call,
  pgn: string,
  options: ReviewOptions,
): Promise<ReviewedGames> {
  const seconds = solveSeconds({ seconds: options.seconds ?? USUAL_SECONDS });
  const player = check.text('player', options.player ?? '');
  const settings = { ...(seconds > 0 && { men: MEN_WHEN_SOLVING }), ...reviewSettings(session, options) };
  await obtainForGames(session, call, pgn, settings);

  const games = await session.fullProber.call('gameTexts', pgn);
  const advance = call.beginAnalysis('');
  const reviews: Review[] = [];
  const texts: string[] = [];
  for (const game of games) {
    if (!player || game.players.some((name) => isPlayer(name, player))) {
      const reviewed = await reviewGame({ session, call, solve, settings }, game, seconds);
      reviews.push(reviewed);
      texts.push(reviewed.pgn);
    } else {
      texts.push(`${(game.before + game.text + game.after).trim()}\n\n`);
    }
    advance(game.number / games.length);
  }
  return new Reviews(reviews, texts.join(''));
}
