import type { Category, MoveAnswer } from '../../index.js';
import { POINTS, points, rangeOf } from '../solving/points.js';
import type { Step } from '../step.js';
import type { TextName } from '../texts/english.js';
import { type Distances, numbered, signOf, type Wording } from '../texts/wording.js';

export const GROUPS: Record<Category, TextName> = {
  win: 'winningMoves',
  'syzygy-win': 'roundedMoves',
  'cursed-win': 'cursedMoves',
  draw: 'drawingMoves',
  'blessed-loss': 'blessedMoves',
  'syzygy-loss': 'roundedLosingMoves',
  loss: 'losingMoves',
  unknown: 'unknownMoves',
};

const NOTES: Record<string, TextName> = { '!': 'bestMove', '*': 'goodMove', '?': 'badMove' };
const TONES = ['loss', 'draw', 'win'];

/** A list of moves is one tab stop, and the up and down keys move the focus within it. */
export function moveFocus(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  const buttons = [...(event.currentTarget.closest('.moves, .tree')?.querySelectorAll<HTMLElement>('button') ?? [])];
  buttons[buttons.indexOf(event.currentTarget) + step]?.focus();
  event.preventDefault();
}

/** `!` is for a move that stands out: a distance sets it apart from others, or it alone keeps the result. */
function noteOf({ note, outcome, checkmate, dtz, dtm, dtc }: MoveAnswer, moves: MoveAnswer[]): MoveAnswer['note'] {
  if (note === '?') return note;
  if (points(outcome) !== POINTS.draw) {
    const best = moves.filter((other) => other.note === '!').length;
    const standsOut = checkmate || (best < moves.length && (best === 1 || dtz || dtm || dtc));
    return note === '!' && !standsOut ? null : note;
  }
  const losing = moves.filter((other) => rangeOf(other.outcome).most === POINTS.loss);
  return losing.length > 0 && losing.length === moves.length - 1 ? '!' : null;
}

/** One legal move in the list, whether it comes from the tables or from the solver. */
export interface MoveRow extends Pick<MoveAnswer, 'uci' | 'san' | 'outcome' | 'note'> {
  /** The heading under which it is listed. */
  group: string;
  distance: string;
  /** The column beside the distance, if the board has one. */
  dtz?: string | undefined;
}

export function answerRows(given: MoveAnswer[], { metric, showDtz }: Distances, wording: Wording): MoveRow[] {
  // Where no distances are shown, they set no move apart.
  const moves = given.map((move) => (metric === 'wdl' && move.note === '*' ? { ...move, note: '!' as const } : move));
  const isMissing = metric !== 'wdl' && moves.every((move) => !move[metric]);
  const hasColumn = showDtz && !isMissing && metric !== 'dtz' && metric !== 'wdl' && moves.some(({ dtz }) => dtz);
  return moves.map((move) => ({
    ...move,
    note: noteOf(move, moves),
    group: wording.say(GROUPS[move.outcome]),
    distance: wording.distance(move, isMissing ? 'dtz' : metric),
    dtz: hasColumn ? (move.dtz && !move.checkmate ? wording.distance(move, 'dtz') : '') : undefined,
  }));
}

interface MovesProps {
  moves: MoveRow[];
  wording: Wording;
  play(uci: string): void;
  point(uci: string | undefined): void;
}

/** Every legal move, best first, grouped by what it gets the side that plays it. */
export function Moves({ moves, wording, play, point }: MovesProps) {
  const row = (move: MoveRow) => {
    const tone = TONES[signOf(move.outcome) + 1];
    const { note } = move;
    const meaning = NOTES[note ?? ''];
    return (
      <li key={move.uci}>
        <button
          type="button"
          class={`move ${tone}`}
          part={`move move-${move.outcome}`}
          tabIndex={move === moves[0] ? 0 : -1}
          onClick={() => play(move.uci)}
          onKeyDown={moveFocus}
          onMouseEnter={() => point(move.uci)}
          onFocus={() => point(move.uci)}
          onMouseLeave={() => point(undefined)}
          onBlur={() => point(undefined)}
        >
          <span class="san">{wording.san(move.san)}</span>
          {meaning && (
            <span class="note" role="img" aria-label={wording.say(meaning)} title={wording.say(meaning)}>
              {note}
            </span>
          )}
          <span class="distance">{move.distance}</span>
          {move.dtz !== undefined && <span class="dtz">{move.dtz}</span>}
        </button>
      </li>
    );
  };
  return (
    <div class="moves" part="moves">
      {[...new Set(moves.map(({ group }) => group))].map((group, index) => (
        <div key={group}>
          <p class="group" id={`group-${index}`}>
            {group}
          </p>
          <ul aria-labelledby={`group-${index}`}>{moves.filter((move) => move.group === group).map(row)}</ul>
        </div>
      ))}
    </div>
  );
}

/** Scrolls a move into the middle of its list. `scrollIntoView` would scroll the host's page too. */
export function reveal(move: HTMLElement | null): void {
  const list = move?.closest('.line');
  if (move && list) list.scrollTop = move.offsetTop - (list.clientHeight - move.offsetHeight) / 2;
}

interface LineProps {
  line: Step[];
  ply: number;
  wording: Wording;
  /** Without it, the moves are only a record. */
  goTo?: (ply: number) => void;
}

export function Line({ line, ply, wording, goTo }: LineProps) {
  const moves = line.slice(1).map(({ move }, index) => {
    const text = numbered(line[index]?.position.fen ?? '', wording.san(move?.san ?? ''), index === 0);
    const current = index + 1 === ply;
    const shared = { 'aria-current': current, ref: current ? reveal : null };
    if (!goTo) {
      return (
        <span key={move} {...shared}>
          {text}{' '}
        </span>
      );
    }
    return (
      <button key={move} type="button" tabIndex={-1} onClick={() => goTo(index + 1)} {...shared}>
        {text}
      </button>
    );
  });
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    // biome-ignore lint/a11y/useSemanticElements: a fieldset is for forms
    <div class={goTo ? 'line' : 'line record'} part="line" role="group" aria-label={wording.say('line')} tabIndex={0}>
      {moves}
    </div>
  );
}
