// Keeps the drawing of the `explain` attribute up with the position shown.
import { placementIn } from '../men.js';
import type { SolverHost } from '../solving/solver.js';
import type { Explained } from '../types.js';
import type { Drawing } from './drawing.js';

/** All that key squares and corresponding squares are about. */
const otherMen = (fen: string) =>
  placementIn(fen)
    ?.replace(/\d/g, (empty) => '.'.repeat(Number(empty)))
    .replace(/k/gi, '.');

export class Follower {
  drawing: Drawing | undefined;

  readonly #host: SolverHost;
  readonly #fail: (error: unknown) => void;
  #shown: { key: string; scene: string; work?: AbortController } | undefined;

  constructor(host: SolverHost, fail: (error: unknown) => void) {
    this.#host = host;
    this.#fail = fail;
  }

  /** It is called with every change. The work waits until the board `isReady`, so that it does not delay the verdict. */
  follow(fen: string | undefined, explained: Explained | undefined, isReady: boolean): void {
    const key = [fen, explained, this.#host.settings.rule50].join();
    if (key !== this.#shown?.key) {
      // While only the kings move, the marks stay until the new ones come, and do not flicker.
      const scene = fen && explained && !explained.endsWith('zone') ? [explained, otherMen(fen)].join() : key;
      if (scene !== this.#shown?.scene) this.drawing = undefined;
      this.#shown?.work?.abort();
      this.#shown = { key, scene };
    }
    if (!fen || !explained || !isReady || this.#shown.work) return;
    this.#shown.work = new AbortController();
    const { signal } = this.#shown.work;
    const show = (drawing: Drawing | undefined) => {
      if (!signal.aborted) this.drawing = drawing;
      this.#host.changed();
    };
    import('./explaining.js')
      .then(({ draw }) => draw(this.#host, { fen, explained, signal }, show))
      .catch((error) => {
        show(undefined);
        if (!signal.aborted) this.#fail(error);
      });
  }

  pause(): void {
    this.#shown?.work?.abort();
    this.#shown = undefined;
  }
}
