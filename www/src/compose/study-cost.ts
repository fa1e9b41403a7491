import type { GameTree } from 'endgame-tablebase';
import { tablebase } from '../app/tablebase';
import { askIfLarge } from '../ui/large-tables';
import type { PgnSource } from '../ui/pgn-input';

function mainLine({ fen, moves }: GameTree): string[] {
  const fens = fen ? [fen] : [];
  let last: number | null = null;
  for (const [index, move] of moves.entries()) {
    if (move.parent !== last) continue;
    fens.push(move.fen);
    last = index;
  }
  return fens;
}

/** `askIfLarge` for the check of a study, which begins where the tables cover its main line. */
export async function askForStudy(
  source: PgnSource,
  { encoding, game }: { encoding: string | undefined; game: number },
  signal: AbortSignal,
) {
  const tb = await tablebase;
  // What is wrong with a text is for the check itself to say.
  const study = (await tb.readGames(source, { encoding, signal }).catch(() => []))[game - 1];
  if (!study || study.error) return {};
  for (const fen of mainLine(study)) {
    if ((await tb.describe(fen)).uncovered) continue;
    return askIfLarge('whole tables', await tb.plan(fen, { metrics: ['dtz'], rule50: false, signal }));
  }
  return {};
}
