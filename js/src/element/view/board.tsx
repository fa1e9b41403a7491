import { read } from '@lichess-org/chessground/fen';
import type { Key } from '@lichess-org/chessground/types';
import { h } from 'preact';
import type { Side } from '../../index.js';
import type { Controller } from '../controller.js';
import { placementIn } from '../men.js';
import type { Wording } from '../texts/wording.js';
import type { SquareLabel } from '../types.js';

const PROMOTIONS = { q: 'queen', r: 'rook', b: 'bishop', n: 'knight' } as const;

/** Puts the men and the author's marks into words, for a screen reader. */
export function describeBoard({ game, settings, wording, authorMarks }: Controller): string {
  const position = game?.step?.position;
  const diagram = settings.diagram && placementIn(settings.fen);
  const men = position
    ? wording.about(position.turn, 'board', wording.men(position.fen))
    : diagram && wording.say('diagram', wording.men(diagram));
  if (!men) return wording.say('emptyBoard');
  const marks = authorMarks.map(({ squares }) => {
    const [from, to] = [squares.slice(0, 2), squares.slice(2)];
    return to ? wording.say('arrow', { from, to }) : wording.say('markedSquare', { square: from });
  });
  return [men, ...marks].join(' ');
}

interface LabelsProps {
  labels: readonly SquareLabel[];
  fen: string;
  orientation: Side;
  wording: Wording;
}

export function Labels({ labels, fen, orientation, wording }: LabelsProps) {
  const pieces = read(fen);
  const cells = labels.map(({ square, text, tone }) => {
    const [file, rank] = ['abcdefgh'.indexOf(square.charAt(0)) + 1, Number(square[1])];
    const gridArea = orientation === 'white' ? `${9 - rank} / ${file}` : `${rank} / ${9 - file}`;
    const occupied = pieces.has(square as Key) ? 'occupied' : '';
    return (
      <span key={square} class={`label ${tone} ${occupied}`} part={`label label-${tone}`} style={{ gridArea }}>
        <span class="unseen">{text ? square : wording.say('markedSquare', { square })} </span>
        <span class="text">{text}</span>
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
