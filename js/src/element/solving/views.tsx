import { mateOf } from '../../api/solve/bounds.js';
import type { Side, Solution, SolvedMove } from '../../index.js';
import type { Step } from '../step.js';
import type { TextName } from '../texts/english.js';
import { opposite, type Summary, type Wording } from '../texts/wording.js';
import { GROUPS, type MoveRow } from '../view/moves.js';
import { Button } from '../view/notices.js';
import { POINTS, rangeOf } from './points.js';

/** Either the solve of the position shown is running, or it has stopped short and may go on. */
export type SolveStatus = { step: Step } & (
  | { stop(): void }
  | { stopped: NonNullable<Solution['stopped']>; seconds: number; goOn(): void }
);

const STOPS = { time: 'stoppedTime', memory: 'stoppedMemory', 'too-complex': 'stoppedComplex' } as const;

function distanceOf(move: SolvedMove, wording: Wording): string {
  const mate = mateOf(move, 1);
  if (!mate) return move.san.endsWith('#') ? wording.say('moveCheckmate') : '';
  const moves = mate.isExact ? mate.moves : `≤\u2009${mate.moves}`;
  return wording.say(move.outcome === 'win' ? 'moveMates' : 'moveMated', { moves });
}

/** The heading for a solution: its result, or as much of that as is proved. It gives none if nothing is. */
export function summary(solution: Solution, turn: Side, wording: Wording): Summary | undefined {
  const { least, most } = rangeOf(solution);
  if (most - least === POINTS.win) return undefined;
  const safe = least === POINTS.draw ? turn : opposite(turn);
  // Bounds that differ only by the 50-move rule both mean a draw.
  const proved =
    least === most
      ? wording.result(solution.exact ? solution.category : 'draw', turn)
      : { headline: wording.about(safe, 'atLeastDraw'), detail: wording.about(turn, 'toMove'), side: safe };
  const mate = mateOf(solution, 0);
  if (mate) {
    const winner = least === POINTS.win ? turn : opposite(turn);
    return {
      ...proved,
      headline: wording.about(winner, mate.isExact ? 'mates' : 'matesWithin', { moves: mate.moves }),
    };
  }
  return { ...proved, headline: wording.assuming(solution.assumed, proved.headline) };
}

function groupOf(move: SolvedMove): TextName {
  const { least, most } = rangeOf(move);
  if (move.outcome !== 'unknown' || most - least === POINTS.win) return GROUPS[move.outcome];
  if (least === most) return GROUPS.draw;
  return least === POINTS.draw ? 'atLeastDrawMoves' : 'atMostDrawMoves';
}

/** The list of moves. A proof may know no distances, so `!` goes only to a move that alone keeps the result. */
export function rows(solution: Solution, wording: Wording): MoveRow[] {
  const { least } = rangeOf(solution);
  const worse = solution.moves.filter((move) => rangeOf(move).most < least);
  const hasOnlyMove = worse.length > 0 && worse.length === solution.moves.length - 1;
  return solution.moves.map((move) => {
    const group = groupOf(move);
    return {
      uci: move.uci,
      san: move.san,
      outcome: move.outcome,
      group: wording.assuming(solution.assumed && group !== GROUPS.unknown, wording.say(group)),
      note: worse.includes(move) ? '?' : hasOnlyMove ? '!' : null,
      distance: distanceOf(move, wording),
    };
  });
}

export const statusText = (status: SolveStatus, wording: Wording): string =>
  wording.say('stop' in status ? 'proving' : STOPS[status.stopped]);

/** Says that the solver is at work, or why it has stopped. */
export function SolveNotice({ status, wording }: { status: SolveStatus; wording: Wording }) {
  const button =
    'stop' in status
      ? { label: wording.say('stopSolving'), action: status.stop }
      : status.stopped === 'time' && {
          label: wording.say('solveLonger', { time: wording.time(status.seconds) }),
          action: status.goOn,
        };
  return (
    <div class="notice row" part="solving">
      <p>{statusText(status, wording)}</p>
      {button && <Button {...button} />}
    </div>
  );
}
