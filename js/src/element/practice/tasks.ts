// A task ends an exercise before the game is over. This part of the board is loaded when a board first has one.
import type { Role } from '@lichess-org/chessground/types';
import type { Description, DistanceMetric, Side } from '../../index.js';
import { menOf, placementIn } from '../men.js';
import { sharedTablebase } from '../shared.js';
import { POINTS, type Range, reversed } from '../solving/points.js';
import type { Step } from '../step.js';
import type { TextName, TextValues } from '../texts/english.js';
import { opposite, type Wording } from '../texts/wording.js';
import type { Goal } from '../types.js';

/** Why a task cannot be met, as a text of the board. */
export type Obstacle = [name: TextName, values?: TextValues];

/** What a task may ask while it checks that it can be met. */
export interface Start {
  step: Step;
  goal: Goal;
  rate(fen: string): Promise<Range>;
}

/** Every `line` here runs from the starting position, in which the pupil is to move, to the position shown. */
export interface Task {
  /** The result that the task needs. Without one, it works with either goal. */
  goal?: Goal;
  /** The distances by which moves are judged and the opponent defends. */
  metrics?: DistanceMetric[];
  describe(wording: Wording, line: Step[]): string;
  obstacle?(start: Start): Promise<Obstacle | undefined> | Obstacle | undefined;
  /** Whether the task is done. The exercise itself checks that the pupil has kept the result. */
  isMet(line: Step[]): boolean;
  /** Whether the pupil's moves are used up. */
  isFailed?(line: Step[]): boolean;
  /** Whether a move at the end of the line leaves enough moves for the task. `dtm` is that of the position after it. */
  isInTime?(dtm: number, line: Step[]): boolean;
}

const VALUES: Record<Role, number> = { king: 0, queen: 9, rook: 5, bishop: 3, knight: 3, pawn: 1 };
const LETTERS: Record<Role, string> = { king: 'K', queen: 'Q', rook: 'R', bishop: 'B', knight: 'N', pawn: 'P' };

const movesPlayed = (line: Step[]) => Math.floor(line.length / 2);
const fenAfter = (line: Step[]) => line.at(-1)?.position.fen ?? '';
const lettersOf = (fen: string, side: Side) => menOf(fen, side).map(({ role }) => LETTERS[role]);
const countOf = (letters: string[], letter: string) => letters.filter((other) => other === letter).length;

function balance(fen: string, side: Side): number {
  const worth = (owner: Side) => menOf(fen, owner).reduce((sum, { role }) => sum + VALUES[role], 0);
  return worth(side) - worth(opposite(side));
}

/** Material is counted only when no exchange is half done: after the opponent's move, or if it has no capture. */
function isSettled(line: Step[]): boolean {
  return line.length % 2 === 1 || !line.at(-1)?.position.moves.some(({ san }) => san.includes('x'));
}

/** Whether the pupil has captured a man and is better off in material than at the start. */
function hasWonMaterial(line: Step[], { fen, turn }: Description): boolean {
  const now = fenAfter(line);
  const hasCaptured = menOf(now, opposite(turn)).length < menOf(fen, opposite(turn)).length;
  return hasCaptured && balance(now, turn) > balance(fen, turn) && isSettled(line);
}

function promote(start: Description): Task {
  const hasPawn = (fen: string) => lettersOf(fen, start.turn).includes('P');
  return {
    goal: 'win',
    describe: (wording) => wording.say('taskPromote'),
    obstacle: () => (hasPawn(start.fen) ? undefined : ['noPawn']),
    // A defender who gives up a piece for the last pawn has prevented the promotion, but the pawn has done its work.
    isMet: (line) =>
      line.some(({ move }, ply) => ply % 2 === 1 && move?.san.includes('=')) ||
      (!hasPawn(fenAfter(line)) && hasWonMaterial(line, start)),
  };
}

function winMaterial(start: Description): Task {
  return {
    goal: 'win',
    describe: (wording) => wording.say('taskMaterial'),
    obstacle: () => (menOf(start.fen, opposite(start.turn)).length > 1 ? undefined : ['nothingToWin']),
    isMet: (line) => hasWonMaterial(line, start),
  };
}

/** Mate ends the game, so these two tasks are never met before the end. */
const mate: Task = { goal: 'win', describe: (wording) => wording.say('taskMate'), isMet: () => false };

function mateIn(limit: number): Task {
  return {
    ...mate,
    metrics: ['dtm'],
    describe: (wording) => wording.say('taskMateIn', { moves: limit }),
    obstacle({ step }) {
      const moves = Math.ceil((step.answer?.dtm ?? 0) / 2);
      return moves > limit ? ['mateTooLong', { moves }] : undefined;
    },
    isFailed: (line) => movesPlayed(line) >= limit,
    // `dtm` counts the plies that are left after the move, so the move itself is one more.
    isInTime: (dtm, line) => movesPlayed(line) + 1 + Math.abs(dtm) / 2 <= limit,
  };
}

function hold(moves: number): Task {
  return {
    describe: (wording, line) => wording.say('taskHold', { moves: Math.max(0, moves - movesPlayed(line)) }),
    isMet: (line) => movesPlayed(line) >= moves,
    // After a mistake the pupil still sees the reply to his last move.
    isFailed: (line) => line.length > 2 * moves,
  };
}

/** Whether captures and promotions can turn one side's men into `wanted`. Each new piece costs a pawn. */
function canBecome(men: string[], wanted: string[]): boolean {
  const promoted = [...'QRBN'].map((piece) => Math.max(0, countOf(wanted, piece) - countOf(men, piece)));
  return promoted.reduce((sum, count) => sum + count, countOf(wanted, 'P')) <= countOf(men, 'P');
}

/** The name gives the pupil's men first. If the pupil can never have those, it is read the other way round. */
function reachEnding({ fen, turn }: Description, name: string[]): Task {
  const sides = [turn, opposite(turn)];
  const written = name.map((men) => [...men.toUpperCase()]);
  const wanted = [written, [...written].reverse()].find((order) =>
    sides.every((side, index) => canBecome(lettersOf(fen, side), order[index] ?? [])),
  );
  const isReached = (position: string) =>
    sides.every(
      (side, index) => lettersOf(position, side).sort().join() === [...(wanted?.[index] ?? [])].sort().join(),
    );
  const ending = (wording: Wording) => (wanted ?? written).map((men) => wording.san(men.join(''))).join(' – ');
  return {
    describe: (wording) => wording.say('taskReachEnding', { ending: ending(wording) }),
    obstacle({ goal }) {
      if (!wanted) return ['unreachable'];
      if (isReached(fen)) return ['alreadyReached'];
      const isTooLittle = /^K[BN]? K$|^K /.test(wanted.map((men) => men.join('')).join(' '));
      return goal === 'win' && isTooLittle ? ['targetGivesAway'] : undefined;
    },
    isMet: (line) => isReached(fenAfter(line)) && isSettled(line),
  };
}

/** Whether every pawn of `target` can come from a different pawn of `fen`, given that pawns never move back. */
function pawnsCanAdvance(fen: string, target: string, side: Side): boolean {
  const ranks = (position: string) =>
    menOf(position, side)
      .flatMap(({ role, square }) => (role === 'pawn' ? Number(square[1]) * (side === 'white' ? 1 : -1) : []))
      .sort((a, b) => a - b);
  const from = ranks(fen);
  return ranks(target).every((rank, index) => (from[index] ?? Infinity) <= rank);
}

/** If the text does not say whose move it is, the position counts with either side to move. */
async function reachPosition(start: Description, text: string): Promise<Task> {
  const tablebase = await sharedTablebase();
  const placement = placementIn(text);
  const fens = text.trim() === placement ? [`${placement} w`, `${placement} b`] : [text];
  // With one side to move the position may be illegal. It is an error only if it is so with every side that counts.
  const described = fens.map((fen) => tablebase.describe(fen));
  const { fen: target } = await Promise.any(described).catch((error: AggregateError) =>
    Promise.reject(error.errors[0]),
  );
  const targets = (await Promise.allSettled(described)).flatMap((read) => ('value' in read ? read.value : []));
  const isReached = (fen: string) =>
    targets.some((wanted) => wanted.fen.split(' ', 2).join() === fen.split(' ', 2).join());
  const canReach = (side: Side) =>
    canBecome(lettersOf(start.fen, side), lettersOf(target, side)) && pawnsCanAdvance(start.fen, target, side);
  return {
    describe(wording) {
      const turn = fens.length === 1 && targets[0]?.turn;
      return wording.say('taskReach', wording.men(target)) + (turn ? `. ${wording.about(turn, 'toMove')}` : '');
    },
    async obstacle({ goal, rate }) {
      if (!canReach('white') || !canReach('black')) return ['unreachable'];
      if (isReached(start.fen)) return ['alreadyReached'];
      for (const { fen, turn } of targets) {
        const range = await rate(fen);
        if ((turn === start.turn ? range : reversed(range)).most >= POINTS[goal]) return undefined;
      }
      return ['targetGivesAway'];
    },
    isMet: (line) => isReached(fenAfter(line)),
  };
}

/** Makes the task that a `task` attribute names. The attribute has been checked, so its form is one of these. */
export async function taskFor(text: string, start: Description): Promise<Task> {
  const name = /^[a-z]+/i.exec(text)?.[0].toLowerCase() ?? '';
  const argument = text.slice(name.length).trim();
  const count = Number(/\d+/.exec(argument)?.[0]);
  switch (name) {
    case 'move':
      return { isMet: hold(1).isMet, describe: (wording) => wording.say('taskMove') };
    case 'promote':
      return promote(start);
    case 'material':
      return winMaterial(start);
    case 'mate':
      return count ? mateIn(count) : mate;
    case 'hold':
      return hold(count);
    default: {
      const ending = /^(K[QRBNP]*)\s*(?:vs?|-)?\s*(K[QRBNP]*)$/i.exec(argument);
      return ending ? reachEnding(start, ending.slice(1)) : reachPosition(start, argument);
    }
  }
}
