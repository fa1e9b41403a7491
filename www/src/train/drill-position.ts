import type { Side } from 'endgame-tablebase';
import { tablebase } from '../app/tablebase';
import { oneEnding } from '../ui/ending-field';
import { askForEnding } from '../ui/large-tables';
import type { Watch } from '../ui/task';
import type { Goal } from './course/lesson';
import { strongerSide } from './material';

/** Each level is a range of distances to mate, given as shares of the longest mate in the ending. */
const SHARES = { easy: [0, 0.3], medium: [0.3, 0.6], hard: [0.6, 1] } as const;

export type Drill = {
  ending: string;
  goal: Goal;
  /** The pupil's side. A link without one gives White to win, and Black to draw. */
  side: 'stronger' | 'weaker' | '';
  level: keyof typeof SHARES;
  /** Whether only one move may work. */
  only: boolean;
  /** Whether a win is played on to mate. */
  mate: boolean;
};

export interface DrillPosition {
  /** The ending as the library names it. */
  ending: string;
  pupil: Side;
  /** There is none if no position fits. */
  fen: string | undefined;
}

export async function drawPosition(drill: Drill, seed: number, watch: Watch): Promise<DrillPosition> {
  const { goal, side, level, only } = drill;
  const tb = await tablebase;
  const ending = await oneEnding(drill.ending);
  const reads = { metric: goal === 'win' ? 'dtm' : 'wdl', withMoves: only } as const;
  const options = { ...(await askForEnding(ending, reads, watch.signal)), ...watch };
  const isWhite = side ? (side === 'stronger') === (strongerSide(ending) === 'white') : goal === 'win';
  const pupil = isWhite ? 'white' : 'black';

  async function distances() {
    const { win } = (await tb.stats(ending, { metric: 'dtm', ...options }))[pupil];
    const longest = Math.max(1, ...Object.keys(win).map(Number));
    const [from, to] = SHARES[level];
    return { min: Math.floor(longest * from), max: Math.ceil(longest * to) };
  }
  const distance = goal === 'win' ? await distances() : undefined;
  const found = await tb.sample(ending, { outcome: goal, turn: pupil, distance, onlyMove: only, seed, ...options });
  return { ending, pupil, fen: found?.fen };
}
