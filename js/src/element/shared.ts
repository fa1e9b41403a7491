import { type OpenOptions, openTablebase, type Tablebase } from '../index.js';
import type { Texts } from './texts.js';

/** What all boards of a page have in common. */
export interface BoardOptions {
  /** The host's own tablebase. The boards never close it. */
  tablebase?: Tablebase | Promise<Tablebase>;
  /** How to open one otherwise. It has no effect once a board has opened one. */
  options?: OpenOptions;
  texts?: Partial<Texts>;
  /** Work above either limit waits for a click. 4 seconds and 4 MB of downloads by default. */
  askAbove?: { seconds?: number; bytes?: number };
}

export const page: BoardOptions = {};

/** The boards in the document, each told when the page's options change. */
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

const lent = new WeakMap<Tablebase, { mirror: string; board: object }>();

/** The tablebase has one mirror. A board that names one sets it, and puts the page's back when it no longer does. */
export function lendMirror(tablebase: Tablebase, mirror: string | undefined, board: object): void {
  const current = lent.get(tablebase);
  if (mirror) {
    if (mirror !== current?.mirror) tablebase.setMirror(mirror);
    lent.set(tablebase, { mirror, board });
  } else if (current?.board === board) {
    tablebase.setMirror(page.options?.mirror);
    lent.delete(tablebase);
  }
}
