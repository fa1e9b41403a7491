// The `position` command.
import type { Description, Tablebase } from '../../node.js';

export interface Game {
  /** What followed `position`, for another engine. */
  command: string;
  position: Description;
  /** The positions since the last capture or pawn move, the present one included. No earlier one can recur. */
  recent: Description[];
}

export async function readGame({ describe }: Pick<Tablebase, 'describe'>, words: string[]): Promise<Game> {
  const split = words.includes('moves') ? words.indexOf('moves') : words.length;
  const [start, moves] = [words.slice(0, split).join(' '), words.slice(split + 1)];
  const after = (start: string, moves: string[]) =>
    describe(`position ${start}${moves.length > 0 ? ` moves ${moves.join(' ')}` : ''}`);
  const position = await after(start, moves);
  const first = Math.max(0, moves.length - position.halfmoves);
  let earlier = await after(start, moves.slice(0, first));
  const recent = [earlier];
  for (const move of moves.slice(first)) {
    earlier = await after(`fen ${earlier.fen}`, [move]);
    recent.push(earlier);
  }
  return { command: words.join(' '), position, recent };
}
