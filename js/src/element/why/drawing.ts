// Turns an explanation into labels for the squares, and into sentences that say the same.
import type { Explanation, Reason, ReasonKind, Side, Topic, Zone } from '../../index.js';
import type { TextName } from '../texts/english.js';
import { opposite, type Wording } from '../texts/wording.js';
import type { Explained, Goal, SquareLabel } from '../types.js';

export interface Drawing {
  labels: SquareLabel[];
  /** It is a function, because the language may change while it is shown. */
  legend(wording: Wording): string[];
}

const SIDES = ['white', 'black'] as const;
const SIGNS = { win: '+', draw: '=' } as const;

export const topicOf = (explained: Explained): Topic =>
  explained === 'key-squares' || explained === 'corresponding' ? explained : 'zones';

function keySquares({ keySquares }: Explanation): Drawing {
  const sides = SIDES.filter((side) => keySquares[side].length > 0);
  return {
    labels: sides.flatMap((side) => keySquares[side].map((square) => ({ square, text: '×', tone: side }))),
    legend: (wording) =>
      sides.map((side) => wording.about(side, 'keySquares', { squares: keySquares[side].join(', ') })),
  };
}

function corresponding({ numbered }: Explanation): Drawing {
  const labels = new Map<string, SquareLabel>();
  for (const [index, squares] of numbered.entries()) {
    for (const [side, square] of SIDES.flatMap((side) => squares[side].map((square) => [side, square] as const))) {
      const other = labels.get(square);
      const text = other ? `${other.text},${index + 1}` : `${index + 1}`;
      labels.set(square, { square, text, tone: other && other.tone !== side ? 'plain' : side });
    }
  }
  const pairs = numbered.map(({ white, black }, index) => `${index + 1}: ${white.join('/')} – ${black.join('/')}`);
  return {
    labels: [...labels.values()],
    legend: (wording) => (pairs.length > 0 ? [wording.say('corresponding', { pairs: pairs.join('; ') })] : []),
  };
}

/** Names three or more neighbours on a rank by their ends, as in `d1–h1`. The squares come rank by rank. */
function inRuns(squares: string[]): string {
  const runs: string[][] = [];
  for (const square of squares) {
    const run = runs.at(-1);
    const left = String.fromCharCode(square.charCodeAt(0) - 1) + square[1];
    if (run?.at(-1) === left) run.push(square);
    else runs.push([square]);
  }
  return runs.flatMap((run) => (run.length > 2 ? `${run[0]}–${run.at(-1)}` : run)).join(', ');
}

/** The squares on which one king gets these results. */
function zone(squares: Zone, side: Side, results: Goal[]): Drawing {
  const shown = results.filter((result) => squares[result].length > 0);
  return {
    labels: shown.flatMap((tone) => squares[tone].map((square) => ({ square, text: SIGNS[tone], tone }))),
    legend: (wording) =>
      shown.map((result) =>
        wording.about(side, result === 'win' ? 'winningZone' : 'drawingZone', { squares: inRuns(squares[result]) }),
      ),
  };
}

/** As in a book, the squares with the worst result stay bare. */
function bestZone({ zones }: Explanation, side: Side): Drawing {
  const squares = zones[side];
  return zone(squares, side, squares.loss.length > 0 || squares.win.length === 0 ? ['win', 'draw'] : ['win']);
}

/** The side with fewer squares to win on. */
function defender({ zones, turn }: Explanation): Side {
  return zones[turn].win.length > zones[opposite(turn)].win.length ? opposite(turn) : turn;
}

/** `isFinal` once no more will be proved. Only then does it say that there is nothing to draw, or that some is left out. */
export function drawingOf(why: Explanation, explained: Explained, isFinal: boolean): Drawing {
  const side = SIDES.find((side) => explained.startsWith(side)) ?? defender(why);
  const { labels, legend } =
    explained === 'key-squares'
      ? keySquares(why)
      : explained === 'corresponding'
        ? corresponding(why)
        : bestZone(why, side);
  const isOpen = why.unfinished.includes(topicOf(explained));
  const remark = isOpen ? 'someUnproved' : labels.length === 0 ? 'nothingToMark' : undefined;
  return {
    labels,
    legend: (wording) => [
      ...(why.zugzwang ? [wording.about(why.turn, 'zugzwang')] : []),
      ...legend(wording),
      ...(isFinal && remark ? [wording.say(remark)] : []),
    ],
  };
}

/** The squares on which the pupil's king would have kept his goal. `why` is of the position after his move. */
export const zoneLeft = (why: Explanation, pupil: Side, goal: Goal): Drawing =>
  zone(why.zones[pupil], pupil, goal === 'win' ? ['win'] : ['win', 'draw']);

const REASONS: Record<ReasonKind, TextName | undefined> = {
  stalemate: 'whyStalemate',
  // The mistake's own sentence says so.
  'too-slow': undefined,
  mate: 'whyMate',
  'hangs-piece': 'whyPiece',
  'loses-pawn': 'whyPawn',
  tactic: 'whyTactic',
  promotion: 'whyPromotion',
  opposition: 'whyOpposition',
  'key-square': 'whyKeySquare',
  zugzwang: 'whyZugzwang',
  exchange: 'whyExchange',
  repetition: 'whyRepetition',
};

export function sayReason({ kind, reply }: Pick<Reason, 'kind' | 'reply'>, wording: Wording): string[] {
  const name = REASONS[kind];
  return name ? [wording.say(name, { reply: wording.san(reply?.san ?? '') })] : [];
}
