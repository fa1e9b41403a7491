import { Chessground } from '@lichess-org/chessground';
import type { Api } from '@lichess-org/chessground/api';
import type { Key } from '@lichess-org/chessground/types';
import type { Side } from '../../index.js';
import type { Step } from '../game.js';

/** An arrow for a move in UCI, or a ring for a single square. */
export interface Mark {
  squares: string;
  brush: 'green' | 'paleGreen' | 'red' | 'blue';
}

export interface Scene {
  step: Step | undefined;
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
  return root instanceof ShadowRoot ? outermostHost(root.host) : inner;
}

/** Chessground, made to work inside a shadow root. */
export class Ground {
  readonly #api: Api;
  #shown: Scene | undefined;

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
      const drag = api.state.draggable.current;
      if (drag) drag.originTarget = outermostHost(wrap);
    });
  }

  /** Leaves alone what has not changed, so that progress reports do not disturb a drag. */
  show(scene: Scene): void {
    const { step, orientation, movable, marks } = scene;
    const before = this.#shown;
    this.#shown = scene;
    if (orientation !== this.#api.state.orientation) this.#api.set({ orientation });
    const replaced = step !== before?.step || scene.undone !== before?.undone;
    if (replaced) {
      this.#api.cancelMove();
      this.#api.set({
        fen: step?.position.fen ?? '8/8/8/8/8/8/8/8',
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
    this.#api.destroy();
  }
}
