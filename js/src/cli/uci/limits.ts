// The `go` command, and how long a move may take.
import { isUciMove } from '../../engine/info.js';
import type { Side } from '../../node.js';

const NUMBERS = ['wtime', 'btime', 'winc', 'binc', 'movestogo', 'movetime', 'depth', 'nodes', 'mate'] as const;
/** For a search that only a depth, a count of nodes or a mate limits. None of those means anything to a table. */
const USUAL_MS = 10_000;
/** How many more moves a game is expected to last. */
const MOVES_TO_GO = 30;

export interface Limits {
  numbers: Partial<Record<(typeof NUMBERS)[number], number>>;
  infinite: boolean;
  ponder: boolean;
  /** Empty for all moves. */
  searchmoves: string[];
}

export function readLimits(words: string[]): Limits {
  const numbers: Limits['numbers'] = {};
  for (const name of NUMBERS.filter((name) => words.includes(name))) {
    const value = Number(words[words.indexOf(name) + 1]);
    if (Number.isFinite(value)) numbers[name] = value;
  }
  const searchmoves = words.includes('searchmoves') ? words.filter(isUciMove) : [];
  return { numbers, infinite: words.includes('infinite'), ponder: words.includes('ponder'), searchmoves };
}

export const clockOf = (turn: Side) => (turn === 'white' ? (['wtime', 'winc'] as const) : (['btime', 'binc'] as const));

export function secondsFor({ numbers, infinite, ponder }: Limits, turn: Side, overheadMs: number): number {
  if (infinite || ponder) return Infinity;
  const [time, increment = 0] = clockOf(turn).map((name) => numbers[name]);
  const share = (time: number) => Math.min(time / (numbers.movestogo || MOVES_TO_GO) + 0.75 * increment, time / 2);
  const milliseconds = Math.min(numbers.movetime ?? Infinity, time === undefined ? Infinity : share(time));
  return Math.max(0, (milliseconds === Infinity ? USUAL_MS : milliseconds) - overheadMs) / 1000;
}

/** The other engine shares out the clock by itself, so this is only the most that it may take. */
export function otherEngineSeconds({ numbers, infinite, ponder }: Limits, turn: Side, overheadMs: number): number {
  if (infinite || ponder) return Infinity;
  const milliseconds = Math.min(numbers.movetime ?? Infinity, (numbers[clockOf(turn)[0]] ?? Infinity) / 2);
  const hasOwnLimit = (numbers.depth ?? numbers.nodes ?? numbers.mate) !== undefined;
  return Math.max(0, (milliseconds === Infinity && !hasOwnLimit ? USUAL_MS : milliseconds) - overheadMs) / 1000;
}

/** What follows `go` for another engine, once `spentMs` of the time has gone. */
export function writeLimits(limits: Limits, turn: Side, spentMs: number): string {
  const numbers = { ...limits.numbers };
  for (const name of [clockOf(turn)[0], 'movetime'] as const) {
    const value = numbers[name];
    if (value !== undefined) numbers[name] = Math.max(1, Math.round(value - spentMs));
  }
  const isEndless = limits.infinite || limits.ponder;
  const words = isEndless ? ['infinite'] : Object.entries(numbers).flat();
  if (words.length === 0) words.push('movetime', USUAL_MS);
  return [...words, ...(limits.searchmoves.length > 0 ? ['searchmoves', ...limits.searchmoves] : [])].join(' ');
}
