import { QUICK } from '../api/solve/cost.js';
import { type OpenOptions, openTablebase, type Tablebase } from '../index.js';
import type { Texts } from './texts/english.js';

/** The options that apply to all boards of a page. */
export interface BoardOptions {
  /** The host's own tablebase. The boards never close it. */
  tablebase?: Tablebase | Promise<Tablebase>;
  /** How to open a tablebase if the host gives none. It has no effect once a board has opened one. */
  options?: OpenOptions;
  texts?: Partial<Texts>;
  /**
   * Work above either limit waits for a click. 4 seconds and 4 MB of downloads by default.
   * `seconds` also limits how long a position is solved unasked, which by default is 10 seconds.
   */
  askAbove?: { seconds?: number; bytes?: number };
}

export const page: BoardOptions = {};

/** Whether a download that is usually small may start unasked. It may not if the page has lowered the limit. */
export const mayDownload = (): boolean => (page.askAbove?.bytes ?? Infinity) >= QUICK.bytes;

/** A page may allow no work at all without a click. The boards then only offer tables. */
export const mayProve = (): boolean => page.askAbove?.seconds !== 0;

/** One listener for each board in the document. They are called when the page's options change. */
export const boards = new Set<(change: BoardOptions) => void>();

let opened: Promise<Tablebase> | undefined;

/** Sets options for every board, present and future. Those left out keep their values. */
export function configureBoards(options: BoardOptions): void {
  Object.assign(page, options);
  for (const tell of boards) tell(options);
}

/** The one tablebase of all boards, opened at first use. */
export async function sharedTablebase(): Promise<Tablebase> {
  if (page.tablebase) return page.tablebase;
  opened ??= openTablebase(page.options).catch((error: unknown) => {
    opened = undefined;
    throw error;
  });
  return opened;
}

const boardMirrors = new WeakMap<Tablebase, { mirror: string; board: object }>();

/**
 * Applies a board's `mirror` attribute to the shared tablebase, which has only one mirror at a time.
 * When the board that set the mirror loses the attribute, the page's own mirror is restored.
 */
export function setBoardMirror(tablebase: Tablebase, mirror: string | undefined, board: object): void {
  const current = boardMirrors.get(tablebase);
  if (mirror) {
    if (mirror !== current?.mirror) tablebase.setMirror(mirror);
    boardMirrors.set(tablebase, { mirror, board });
  } else if (current?.board === board) {
    tablebase.setMirror(page.options?.mirror);
    boardMirrors.delete(tablebase);
  }
}
