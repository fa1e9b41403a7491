import { read } from '@lichess-org/chessground/fen';
import type { Key } from '@lichess-org/chessground/types';
import { h } from 'preact';
import type { Side } from '../../index.js';
import type { Step } from '../game.js';
import type { SquareLabel } from '../types.js';
import type { Wording } from '../wording.js';

const PROMOTIONS = { q: 'queen', r: 'rook', b: 'bishop', n: 'knight' } as const;
const ROLES = ['king', 'queen', 'rook', 'bishop', 'knight', 'pawn'] as const;

/** The position in words, for those who cannot see it. */
export function describeBoard(step: Step | undefined, wording: Wording): string {
  if (!step) return wording.say('emptyBoard');
  const pieces = [...read(step.position.fen)];
  const men = (side: Side) =>
    ROLES.flatMap((role) =>
      pieces
        .filter(([, piece]) => piece.color === side && piece.role === role)
        .map(([square]) => `${wording.say(role)} ${square}`),
    ).join(', ');
  return wording.about(step.position.turn, 'board', { white: men('white'), black: men('black') });
}

export function Labels({
  labels,
  step,
  orientation,
}: {
  labels: readonly SquareLabel[];
  step: Step | undefined;
  orientation: Side;
}) {
  const pieces = read(step?.position.fen ?? '');
  const cells = labels
    .filter(({ square }) => /^[a-h][1-8]$/.test(square))
    .map(({ square, text, tone }) => {
      const [file, rank] = ['abcdefgh'.indexOf(square.charAt(0)) + 1, Number(square[1])];
      const gridArea = orientation === 'white' ? `${9 - rank} / ${file}` : `${rank} / ${9 - file}`;
      const occupied = pieces.has(square as Key) ? 'occupied' : '';
      return (
        <span key={square} class={`label ${tone} ${occupied}`} part={`label label-${tone}`} style={{ gridArea }}>
          <span class="unseen">{square} </span>
          {text}
        </span>
      );
    });
  return <div class="labels">{cells}</div>;
}

interface PromotionProps {
  side: Side;
  wording: Wording;
  /** With the letter that UCI gives the piece, or with nothing to put the pawn back. */
  choose(letter?: string): void;
}

const focus = (button: HTMLElement | null) => button?.focus({ preventScroll: true });

export function Promotion({ side, wording, choose }: PromotionProps) {
  return (
    <div
      class="cg-wrap promotion"
      part="promotion"
      role="dialog"
      aria-label={wording.say('promoteTo')}
      onPointerDown={(event) => event.target === event.currentTarget && choose()}
      onKeyDown={(event) => event.key === 'Escape' && choose()}
    >
      {Object.entries(PROMOTIONS).map(([letter, role]) => (
        <button
          key={role}
          type="button"
          aria-label={wording.say(role)}
          ref={letter === 'q' ? focus : null}
          onClick={() => choose(letter)}
        >
          {h('piece', { class: `${side} ${role}` })}
        </button>
      ))}
    </div>
  );
}
