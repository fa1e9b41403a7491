// The review in hand. It goes on while the visitor is on other pages, and after a reload it starts again by itself.
import { signal } from '@preact/signals';
import { type PgnWarning, type Progress, type Review, restoreReview } from 'endgame-tablebase';
import { keep, keepSafely, kept } from '../app/kept';
import { isRecord } from '../app/stored';
import { tablebase } from '../app/tablebase';
import { messageOf } from '../ui/format';
import { asPgnSource, type PgnSource } from '../ui/pgn-input';

export interface Order {
  seconds: number;
  men: number | undefined;
  encoding: string | undefined;
}

interface Finished {
  games: Review[];
  pgn: string;
  warnings: PgnWarning[];
}

const asOrder = (value: unknown) =>
  isRecord(value) && typeof value.seconds === 'number' ? (value as unknown as Order) : undefined;
const asFinished = (value: unknown) =>
  isRecord(value) && Array.isArray(value.games) ? (value as unknown as Finished) : undefined;
const withFilters = (finished: Finished | undefined) => finished && { ...finished, reviewed: restoreReview(finished) };

export const running = signal<{ progress?: Progress; cancel: () => void } | undefined>(undefined);
export const failure = signal<string | undefined>(undefined);
export const finished = signal<ReturnType<typeof withFilters>>(undefined);

export function dropReview(): void {
  running.value?.cancel();
  [failure.value, finished.value] = [undefined, undefined];
  for (const key of ['review/finished', 'review/filter']) keep(key, undefined);
}

export function startReview(source: PgnSource, order: Order): void {
  dropReview();
  const controller = new AbortController();
  const { signal } = controller;
  const end = () => {
    running.value = undefined;
    keep('review/order', undefined);
  };
  const cancel = () => {
    controller.abort();
    end();
  };
  running.value = { cancel };
  keep('review/order', order);
  const warnings: PgnWarning[] = [];
  const onProgress = (progress: Progress) => {
    if (!signal.aborted) running.value = { progress, cancel };
  };
  tablebase
    .then((tb) => tb.review(source, { ...order, signal, onProgress, onWarning: (warning) => warnings.push(warning) }))
    .then(({ games, pgn }) => {
      signal.throwIfAborted();
      finished.value = withFilters({ games, pgn, warnings });
      // Until it is stored, a reload has to start the review again.
      return keepSafely('review/finished', { games, pgn, warnings });
    })
    .catch((error) => {
      if (!signal.aborted) failure.value = messageOf(error);
    })
    .finally(() => signal.aborted || end());
}

/** Takes up what the page had before it was loaded again. */
export function resumeReview(): void {
  const [source, order] = [kept('review', asPgnSource), kept('review/order', asOrder)];
  if (source && order) startReview(source, order);
  else finished.value = withFilters(kept('review/finished', asFinished));
}
