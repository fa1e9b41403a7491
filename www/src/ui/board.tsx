import type { BoardEvents, EndgameBoard, SquareLabel } from 'endgame-tablebase/element';
import { type ComponentChildren, h, type RefObject } from 'preact';
import { useLayoutEffect } from 'preact/hooks';

type Handlers = {
  [Name in keyof BoardEvents as `on${Name}`]?: (event: CustomEvent<BoardEvents[Name]>) => void;
};

interface BoardProps
  extends Handlers,
    Partial<
      Pick<
        EndgameBoard,
        | 'fen'
        | 'mode'
        | 'orientation'
        | 'goal'
        | 'task'
        | 'pgn'
        | 'metric'
        | 'showDtz'
        | 'hideBoard'
        | 'rule50'
        | 'explain'
        | 'history'
        | 'texts'
      >
    > {
  labels?: readonly SquareLabel[];
  element?: RefObject<EndgameBoard | null>;
  children?: ComponentChildren;
}

/** `<endgame-board>`, typed for Preact. */
export function Board({ element, ...props }: BoardProps) {
  return h('endgame-board', { ...props, ref: element ?? null });
}

/** Scrolls as little as it takes to show these parts of a board. Where they do not all fit, the last one is shown. */
export function bringIntoView(board: EndgameBoard | null, ...parts: string[]): void {
  for (const part of parts) board?.shadowRoot?.querySelector(`[part=${part}]`)?.scrollIntoView({ block: 'nearest' });
}

/** Page-wide keys, by `KeyboardEvent.key`. They leave alone whatever a control would do with the key. */
export function useKeys(actions: Record<string, () => unknown>): void {
  useLayoutEffect(() => {
    function press(event: KeyboardEvent) {
      const [target] = event.composedPath();
      const controls = event.key === ' ' ? 'input, textarea, select, button, summary' : 'input, textarea, select';
      const taken = target instanceof Element && target.closest(`${controls}, dialog`);
      const action = actions[event.key];
      if (!action || taken || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    }
    addEventListener('keydown', press);
    return () => removeEventListener('keydown', press);
  });
}
