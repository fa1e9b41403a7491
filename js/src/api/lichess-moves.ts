// Where the Lichess server's answers differ from a probe's: the order of equal moves, the unit of DTC, and the main line.

import type { Answer, Category, MoveAnswer, Verdict } from '../results.js';
import type { Tablebase } from '../tablebase.js';

type Key = (move: MoveAnswer) => (number | boolean)[];

/** Sorts by the first number in which the keys differ, and keeps the order of equals. */
function sorted(moves: MoveAnswer[], key: Key): MoveAnswer[] {
  const keyed = moves.map((move) => ({ move, key: key(move).map(Number) }));
  keyed.sort((a, b) => a.key.reduce((order, part, index) => order || part - (b.key[index] ?? 0), 0));
  return keyed.map(({ move }) => move);
}

/** A distance after a move: quick wins come first, then slow ones, unknown ones, slow losses and quick ones. */
const urgency = (plies: number | null): number => (plies ? 1 / plies : 0);

/** The strength of a man by its letter, and 0 for none. */
const strength = (letter = ' '): number => 'pnbrq'.indexOf(letter.toLowerCase()) + 1;

/** The strength of the man that a move takes. */
function captured(before: string, { uci, san }: MoveAnswer): number {
  if (!san.includes('x')) return 0;
  const rank = before.split(/[/ ]/)[8 - Number(uci[3])] ?? '';
  const squares = rank.replace(/\d/g, (count) => ' '.repeat(Number(count)));
  // A capture onto an empty square is en passant.
  return strength(squares['abcdefgh'.indexOf(uci.charAt(2))]) || strength('p');
}

/** Counts DTC in the winner's moves. Only a draw is 0, so a loser who has to convert at once is -1. */
function withDtcInMoves<T extends Verdict>(value: T): T {
  const { dtc } = value;
  return dtc ? { ...value, dtc: dtc > 0 ? Math.ceil(dtc / 2) : Math.min(-1, Math.ceil(dtc / 2)) } : value;
}

/** Settles the moves that a rounded Syzygy file leaves open, where the position's own result does. */
function settled({ category, moves }: Answer): MoveAnswer[] {
  const rules: Partial<Record<Category, [open: Category, opposite: Category, isTheBetter: boolean]>> = {
    win: ['syzygy-win', 'loss', true],
    'cursed-win': ['syzygy-win', 'blessed-loss', false],
    'blessed-loss': ['syzygy-loss', 'cursed-win', true],
    loss: ['syzygy-loss', 'win', false],
  };
  const [open, opposite, isTheBetter] = rules[category] ?? [];
  // No move is better than the position. But of several that may be as good, any one could be the one that is.
  const rivals = moves.filter(({ outcome }) => outcome === open || outcome === category || outcome === 'unknown');
  if (!opposite || (isTheBetter && rivals.length > 1)) return moves;
  return moves.map((move) => (move.outcome === open ? { ...move, outcome: category, category: opposite } : move));
}

/** The DTC of a draw and of a mate needs no table. */
const withPlainDtc = <T extends Verdict>(value: T): T => ({
  ...value,
  dtc: value.dtc ?? (value.checkmate ? -1 : value.category === 'draw' ? 0 : null),
});

/** A probe's answer as that server gives it. By default it has DTC only with eight men. */
export function lichessAnswer(given: Answer, dtcMode = 'never'): Answer {
  const men = given.fen.split(' ')[0]?.match(/[a-z]/gi)?.length;
  const hasDtc = dtcMode === 'always' || (dtcMode === 'auxiliary' && men === 8);
  const answer = hasDtc ? { ...withPlainDtc(given), moves: given.moves.map(withPlainDtc) } : given;
  const moves = settled(answer).map(withDtcInMoves);
  const results = moves.map(({ category }) => category);
  const key: Key = (move) => {
    const result = results.indexOf(move.category);
    if (move.category === 'unknown') return [result];
    // The loser puts off captures and pawn moves, and anyone else prefers them.
    const isLosing = move.category.endsWith('win');
    return [
      ...[result, !move.checkmate, !move.stalemate, !move.insufficient_material, urgency(move.dtm)],
      ...[move.conversion === isLosing, urgency(move.dtc), move.zeroing === isLosing, urgency(move.dtz)],
      ...[-captured(answer.fen, move), -strength(move.uci[4])],
    ];
  };
  return { ...withDtcInMoves(answer), moves: sorted(moves, key) };
}

/**
 * The move of that server's main line, where tables give every distance. It differs from that of `mainline` in one
 * choice: of several captures and pawn moves that keep the result, it takes the one with the best DTZ afterwards.
 */
export async function lichessMove({ describe }: Pick<Tablebase, 'describe'>, { fen, moves }: Answer) {
  const keeping = moves.filter(({ outcome }) => outcome === moves[0]?.outcome);
  if (keeping.some(({ dtz }) => dtz === null)) return undefined;
  // A probe puts captures before equal pawn moves. That server leaves them in the order of the legal moves.
  const legal = keeping[0]?.zeroing ? (await describe(fen)).moves.map(({ uci }) => uci) : [];
  const key: Key = ({ checkmate, zeroing, dtz, uci }) => [
    !checkmate,
    zeroing === Number(dtz) > 0,
    urgency(dtz),
    legal.indexOf(uci),
  ];
  return sorted(keeping, key)[0];
}
