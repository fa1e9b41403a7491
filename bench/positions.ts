// Positions from the reference data, and seeded random positions and games. They are the same in every run.
import { join } from 'node:path';
import { type Tablebase, TablebaseError } from 'endgame-tablebase';
import { readRows } from '../tests/reference/data.ts';
import { reference } from '../tests/support/paths.ts';
import type { Lab } from './lab.ts';

export type KnownResult = { kind: string; fen: string; category: string; rule50: string };

/** The rows of a reference file that pass a test, thinned out by `--endings` and `--every`. */
export function referenceRows<Row extends { fen: string; ending?: string }>(
  { settings: { every, endings } }: Lab,
  file: string,
  isWanted: (row: Row) => boolean,
): Row[] {
  if (!reference) throw new Error(`TABLEBASE_REFERENCE must name the folder that has ${file}`);
  const isListed = ({ ending }: Row) => !endings || !ending || endings.includes(ending);
  return readRows<Row>(join(reference, file))
    .filter((row) => isWanted(row) && isListed(row))
    .filter((_, index) => index % every === 0);
}

export type Random = (below: number) => number;

/** Park and Miller's generator: plenty for placing men on a board. */
export function seeded(seed: number): Random {
  let state = seed;
  return (below) => {
    state = (state * 48271) % 0x7fffffff;
    return state % below;
  };
}

function scatter(ending: string, random: Random): string {
  const [white = '', black = ''] = ending.split('v');
  const board = Array<string>(64).fill('1');
  for (const man of white + black.toLowerCase()) {
    let square = random(64);
    while (board[square] !== '1') square = random(64);
    board[square] = man;
  }
  const ranks = board.join('').match(/.{8}/g) ?? [];
  return `${ranks.join('/').replace(/1+/g, (empty) => String(empty.length))} ${'wb'[random(2)]} - - 0 1`;
}

async function randomPosition(tablebase: Tablebase, ending: string, random: Random): Promise<string> {
  for (;;) {
    try {
      return (await tablebase.describe(scatter(ending, random))).fen;
    } catch (error) {
      if (!(error instanceof TablebaseError && error.code === 'illegal-position')) throw error;
    }
  }
}

/** Each has a generator of its own, so that they can be drawn side by side. */
export function randomPositions(tablebase: Tablebase, endings: string[], count: number): Promise<string[]> {
  const seeds = seeded(1);
  const draw = (_: unknown, n: number) =>
    randomPosition(tablebase, endings[n % endings.length] as string, seeded(1 + seeds(1e9)));
  return Promise.all(Array.from({ length: count }, draw));
}

/** PGN of random legal moves from a position. */
export async function randomGame(tablebase: Tablebase, fen: string, plies: number, random: Random): Promise<string> {
  const played: string[] = [];
  let position = await tablebase.describe(fen);
  while (played.length < plies && !position.over) {
    const move = position.moves[random(position.moves.length)];
    if (!move) break;
    played.push(`${position.fullmoves}${position.fen.includes(' w ') ? '.' : '...'} ${move.san}`);
    position = await tablebase.describe(move.fen);
  }
  return `[SetUp "1"]\n[FEN "${fen}"]\n\n${played.join(' ')} *\n\n`;
}
