import type { RequestOptions } from 'endgame-tablebase';
import { useReducer } from 'preact/hooks';
import { oneEnding } from '../ui/ending-field';
import { askForEnding, type Reading } from '../ui/large-tables';
import { type PageTask, useQuery } from '../ui/task';

const REDRAW_MS = 200;

/** What a pass over a table has found. */
export interface Found<T> {
  key: string;
  /** The ending as the library names it. White is the side named first. */
  ending: string;
  items: T[];
  /** Whether the pass came to the end of the table. */
  isAll: boolean;
}

/** Holds the last finds of a tool, so that they are still there after a look at one of them. */
export interface LastFound<T> {
  current?: Found<T>;
}

export interface ScanOrder<T> {
  /** The ending as it was typed. */
  ending: string;
  reads: Reading;
  /** All else that decides what is found. */
  filter?: object;
  limit?: number;
  /** Gives the finds in the same order every time. */
  stream: (ending: string, options: RequestOptions) => Promise<AsyncIterable<T>>;
}

export interface Scan<T> {
  task: PageTask<void>;
  found: (Found<T> & { isCut: boolean }) | undefined;
}

/** Gathers a stream of positions up to a limit, showing them as they come. Without an order it does nothing. */
export function useScan<T>(last: LastFound<T>, order: ScanOrder<T> | undefined): Scan<T> {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const key = JSON.stringify([order?.ending, order?.filter]);
  const limit = order?.limit ?? Infinity;
  const known = () => (last.current?.key === key ? last.current : undefined);
  // One find past the limit shows that there are more.
  const isEnough = (found: Found<T> | undefined) => !!found && (found.isAll || found.items.length > limit);

  const task = useQuery(
    async (watch) => {
      if (!order || isEnough(known())) return;
      const ending = await oneEnding(order.ending);
      const agreed = await askForEnding(ending, order.reads, watch.signal);
      const found: Found<T> = { key, ending, items: [], isAll: false };
      let drawn = 0;
      for await (const item of await order.stream(ending, { ...agreed, ...watch })) {
        watch.signal.throwIfAborted();
        // The finds of an earlier pass, which was cut short, stay until this one has caught up.
        if (found.items.push(item) > (known()?.items.length ?? 0)) last.current = found;
        if (isEnough(found)) return;
        if (performance.now() - drawn < REDRAW_MS) continue;
        drawn = performance.now();
        redraw();
      }
      watch.signal.throwIfAborted();
      last.current = { ...found, isAll: true };
    },
    [key, limit],
  );

  const found = known();
  return {
    task: !order || isEnough(found) ? { ...task, running: false } : task,
    found: found && { ...found, items: found.items.slice(0, limit), isCut: found.items.length > limit },
  };
}
