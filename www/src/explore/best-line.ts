// The line that Share offers as PGN.
import type { LegalMove, MainlineOptions } from 'endgame-tablebase';
import { tablebase } from '../app/tablebase';
import { gameOfLine, pgnOf } from './pgn';

const PLIES_OF_A_DRAW = 20;
const PLIES_OF_A_PROOF = 200;
const SECONDS_FOR_A_MOVE = 3;

const HOLDS = 'The position is drawn. Every move of this line keeps the draw, and other lines may do so too.';
const PROVED = 'Every move of this line is proved to keep the result. It need not be the quickest.';

/** Plays the moves that `choose` gives, until the game is over, a position comes back, or it gives none. */
async function playOut(
  start: string,
  mostPlies: number,
  choose: (fen: string, history: string[]) => Promise<LegalMove | null | undefined>,
): Promise<LegalMove[]> {
  const line: LegalMove[] = [];
  const history = new Map<string, string>();
  while (line.length < mostPlies) {
    const { fen, key, over } = await (await tablebase).describe(line.at(-1)?.fen ?? start);
    const isOver = (over && over !== 'fifty-moves') || history.has(key);
    const move = isOver ? undefined : await choose(fen, [...history.values()]);
    if (!move) break;
    history.set(key, fen);
    line.push(move);
  }
  return line;
}

/** Best play by the tables. A draw has no best line, so there each side sets the other the hardest problems. */
export async function lineFromTables(start: string, options: MainlineOptions): Promise<string> {
  const tb = await tablebase;
  const { category, moves, insufficient_material } = await tb.probe(start, { ...options, metrics: [] });
  if (category !== 'draw') return tb.mainlinePgn(start, options);
  if (insufficient_material) return pgnOf(gameOfLine(start, [], 'Neither side can mate, so every line is a draw.'));
  if (moves.length === 0) return pgnOf(gameOfLine(start, [], 'The game has ended in stalemate.'));
  const line = await playOut(start, PLIES_OF_A_DRAW, (fen, history) =>
    tb.bestMove(fen, { ...options, metrics: [], style: 'testing', history, seed: 1 }),
  );
  return pgnOf(gameOfLine(start, line, HOLDS));
}

/** The solver's moves, for as long as each is proved quickly. It gives nothing if the first one is not. */
export async function lineFromProof(start: string, options: MainlineOptions): Promise<string | undefined> {
  const tb = await tablebase;
  const solve = (fen: string) => tb.solve(fen, { ...options, moves: 'best', seconds: SECONDS_FOR_A_MOVE });
  const isDrawn = (await solve(start)).category === 'draw';
  const line = await playOut(start, isDrawn ? PLIES_OF_A_DRAW : PLIES_OF_A_PROOF, async (fen) => {
    const { exact, least, moves } = await solve(fen);
    return exact && moves[0]?.least === least ? moves[0] : undefined;
  });
  return line.length ? pgnOf(gameOfLine(start, line, isDrawn ? HOLDS : PROVED)) : undefined;
}
