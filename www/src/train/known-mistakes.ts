import { tablebase } from '../app/tablebase';

const QUESTION_MARK = 2;

/**
 * Whether a lesson's line reaches `position` by a move marked `?`. The tests prove that each of those gives the goal
 * away, so it counts at once, even on a device where the solver needs long to find that out.
 */
export async function isKnownMistake(position: string, start: string, line: string): Promise<boolean> {
  const [game] = await (await tablebase).readGames(line, { fen: start });
  return !!game?.moves.some(({ fen, nags }) => fen === position && nags.includes(QUESTION_MARK));
}
