import { Chessground } from '@lichess-org/chessground';
import type { Api } from '@lichess-org/chessground/api';
import * as drag from '@lichess-org/chessground/drag';
import type { Key, MouchEvent } from '@lichess-org/chessground/types';
import type { Side } from '../../index.js';
import type { Mark } from '../marks.js';
import type { Step } from '../step.js';

export interface BoardState {
  step: Step | undefined;
  /** The men of a diagram, as the first field of a FEN. A diagram has no `step`, and ignores the pointer. */
  diagram: string | undefined;
  orientation: Side;
  movable: boolean;
  marks: Mark[];
  /** Changes when a man that was dragged has to go back. */
  undone: number;
}

const squaresOf = (uci: string) => (uci.slice(0, 4).match(/../g) ?? []) as [Key, Key?];

/** The element that a listener on the document takes for the target of an event in `inner`. */
function outermostHost(inner: Element): Element {
  const root = inner.getRootNode();
  return root.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? outermostHost((root as ShadowRoot).host) : inner;
}

/** Chessground, made to work inside a shadow root. */
export class ChessgroundView {
  readonly #api: Api;
  readonly #listening = new AbortController();
  #shown: BoardState | undefined;

  constructor(wrap: HTMLElement, on: { move(fromTo: string): void; select(square: string): void }) {
    const api = Chessground(wrap, {
      fen: '8/8/8/8/8/8/8/8',
      ranksPosition: 'left',
      animation: { enabled: !matchMedia('(prefers-reduced-motion: reduce)').matches },
      premovable: { enabled: false },
      movable: {
        free: false,
        events: {
          after: (from, to) => on.move(from + to),
        },
      },
      events: { select: (square) => on.select(square) },
    });
    this.#api = api;

    // Chessground remembers where it is on the page, but a host's layout can shift at any time.
    wrap.onpointerdown = () => api.state.dom.bounds.clear();
    // It drops a touch drag whose end has another target than its start. It hears the start on the
    // board and the end on the document, which sees only the shadow host.
    wrap.addEventListener('touchend', () => {
      const { current } = api.state.draggable;
      if (current) current.originTarget = outermostHost(wrap);
    });
    // It follows a drag on the document that loaded the script. A board in another document has to pass the events on.
    if (wrap.ownerDocument === document) return;
    const handlers = { mousemove: drag.move, touchmove: drag.move, mouseup: drag.end, touchend: drag.end };
    for (const [name, handle] of Object.entries(handlers)) {
      const { signal } = this.#listening;
      wrap.ownerDocument.addEventListener(name, (event) => handle(api.state, event as MouchEvent), { signal });
    }
  }

  /** Updates only what has changed, so that a progress report does not interrupt a drag. */
  show(state: BoardState): void {
    const { step, diagram, orientation, movable, marks } = state;
    const before = this.#shown;
    this.#shown = state;
    if (orientation !== this.#api.state.orientation) this.#api.set({ orientation });
    const replaced = step !== before?.step || diagram !== before?.diagram || state.undone !== before?.undone;
    if (replaced) {
      this.#api.cancelMove();
      this.#api.set({
        viewOnly: diagram !== undefined,
        fen: step?.position.fen || diagram || '8/8/8/8/8/8/8/8',
        turnColor: step?.position.turn ?? 'white',
        check: step?.position.check ?? false,
        lastMove: step?.move ? (squaresOf(step.move.uci) as Key[]) : [],
      });
    }
    if (replaced || movable !== before?.movable) {
      const dests = new Map<Key, Key[]>();
      for (const { uci } of movable ? (step?.position.moves ?? []) : []) {
        const [from, to] = squaresOf(uci) as [Key, Key];
        dests.set(from, [...(dests.get(from) ?? []), to]);
      }
      this.#api.set({ movable: { color: step?.position.turn ?? 'white', dests }, draggable: { enabled: movable } });
    }
    this.#api.setAutoShapes(
      marks.map(({ squares, brush }) => {
        const [orig, dest] = squaresOf(squares);
        return dest ? { orig, dest, brush } : { orig, brush };
      }),
    );
  }

  destroy(): void {
    this.#listening.abort();
    this.#api.destroy();
  }
}
