import { read } from '@lichess-org/chessground/fen';
import type { Key } from '@lichess-org/chessground/types';
import { useState } from 'preact/hooks';
import { FILES } from './setup';

const SQUARES = [...'87654321'].flatMap((rank) => [...FILES].map((file) => (file + rank) as Key));
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -8, ArrowDown: 8 };

interface Props {
  placement: string;
  /** Whether the pointer presses squares too. Otherwise it goes through to the men, and drags them. */
  takesPointer: boolean;
  /** The square of a man that has been picked up. */
  held: Key | undefined;
  press(square: Key): void;
  clear(square: Key): void;
}

/** A button over each square of the editor's board. Together they are one tab stop, with the arrow keys inside it. */
export function EditorSquares({ placement, takesPointer, held, press, clear }: Props) {
  const [cursor, setCursor] = useState<Key>('e4');
  const men = read(placement);

  function onKeyDown(event: KeyboardEvent & { currentTarget: HTMLElement }, square: Key) {
    const step = STEPS[event.key];
    if (step) event.currentTarget.parentElement?.querySelectorAll('button')[SQUARES.indexOf(square) + step]?.focus();
    else if (event.key === 'Delete' || event.key === 'Backspace') clear(square);
    else return;
    event.preventDefault();
  }

  return (
    <fieldset class={takesPointer ? 'squares brush' : 'squares'} aria-label="Board">
      {SQUARES.map((square) => {
        const man = men.get(square);
        return (
          <button
            key={square}
            type="button"
            aria-label={man ? `${square}, ${man.color} ${man.role}` : square}
            aria-pressed={square === held || undefined}
            tabIndex={square === cursor ? 0 : -1}
            onFocus={() => setCursor(square)}
            onKeyDown={(event) => onKeyDown(event, square)}
            onClick={() => press(square)}
          />
        );
      })}
    </fieldset>
  );
}
