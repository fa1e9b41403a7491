// The review in hand. It goes on while the visitor is on other pages, and after a reload it starts again by itself.
import { computed, signal } from '@preact/signals';
import { type PgnWarning, type Review, restoreReview } from 'endgame-tablebase';
import { keep, keepSafely, kept } from '../app/kept';
import { isRecord } from '../app/stored';
import { tablebase } from '../app/tablebase';
import { asPgnSource, type PgnSource } from '../ui/pgn-input';
import { type TaskState, taskRunner } from '../ui/task';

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

export const finished = signal<ReturnType<typeof withFilters>>(undefined);

const state = signal<TaskState<void>>({ running: false });
const runner = taskRunner<void>((next) => {
  state.value = next;
  if (!next.running) keep('review/order', undefined);
});
export const reviewing = computed(() => ({ ...state.value, ...runner }));

export function dropReview(): void {
  runner.reset();
  finished.value = undefined;
  for (const key of ['review/finished', 'review/filter']) keep(key, undefined);
}

export function startReview(source: PgnSource, order: Order): void {
  dropReview();
  runner.run(async (watch) => {
    keep('review/order', order);
    const warnings: PgnWarning[] = [];
    const onWarning = (warning: PgnWarning) => warnings.push(warning);
    const { games, pgn } = await (await tablebase).review(source, { ...order, ...watch, onWarning });
    watch.signal.throwIfAborted();
    finished.value = withFilters({ games, pgn, warnings });
    // Until it is stored, a reload has to start the review again.
    await keepSafely('review/finished', { games, pgn, warnings });
  });
}

/** Takes up what the page had before it was loaded again. */
export function resumeReview(): void {
  const [source, order] = [kept('review', asPgnSource), kept('review/order', asOrder)];
  if (source && order) startReview(source, order);
  else finished.value = withFilters(kept('review/finished', asFinished));
}
