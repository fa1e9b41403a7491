import type { Category, DistanceMetric, MoveAnswer } from '../../index.js';
import type { Step } from '../game.js';
import type { TextName } from '../texts.js';
import { signOf, type Wording } from '../wording.js';

const GROUPS: Record<Category, TextName> = {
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

/** The list is one tab stop; the up and down keys move within it. */
function rove(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  if (!step) return;
  const buttons = [...(event.currentTarget.closest('.moves')?.querySelectorAll<HTMLElement>('.move') ?? [])];
  buttons[buttons.indexOf(event.currentTarget) + step]?.focus();
  event.preventDefault();
}

interface MovesProps {
  moves: MoveAnswer[];
  metric: DistanceMetric;
  wording: Wording;
  play(uci: string): void;
  point(uci: string | undefined): void;
}

/** Every legal move, best first, grouped by what it gets the side that plays it. */
export function Moves({ moves, metric, wording, play, point }: MovesProps) {
  const row = (move: MoveAnswer) => {
    const tone = TONES[signOf(move.outcome) + 1];
    const meaning = NOTES[move.note ?? ''];
    return (
      <li key={move.uci}>
        <button
          type="button"
          class={`move ${tone}`}
          part={`move move-${move.outcome}`}
          tabIndex={move === moves[0] ? 0 : -1}
          onClick={() => play(move.uci)}
          onKeyDown={rove}
          onMouseEnter={() => point(move.uci)}
          onFocus={() => point(move.uci)}
          onMouseLeave={() => point(undefined)}
          onBlur={() => point(undefined)}
        >
          <span class="san">{wording.san(move.san)}</span>
          {meaning && (
            <span class="note" role="img" aria-label={wording.say(meaning)} title={wording.say(meaning)}>
              {move.note}
            </span>
          )}
          <span class="distance">{wording.distance(move, metric)}</span>
        </button>
      </li>
    );
  };
  return (
    <div class="moves" part="moves">
      {[...new Set(moves.map(({ outcome }) => outcome))].map((outcome) => (
        <div key={outcome}>
          <p class="group" id={outcome}>
            {wording.say(GROUPS[outcome])}
          </p>
          <ul aria-labelledby={outcome}>{moves.filter((move) => move.outcome === outcome).map(row)}</ul>
        </div>
      ))}
    </div>
  );
}

/** `4.Kb2` or `4…Kb2` for a move played from `fen`. Black's goes bare unless it starts a line. */
export function numbered(fen: string, san: string, first: boolean): string {
  const [, turn, , , , number] = fen.split(' ');
  if (turn === 'w') return `${number}.${san}`;
  return first ? `${number}…${san}` : san;
}

/** Scrolls the list alone: `scrollIntoView` would move the host's page too. */
function reveal(move: HTMLElement | null): void {
  const list = move?.parentElement;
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
