// "Keep offline" pins tables and gets them. What is unfinished when the page closes goes on at the next visit.
import type { Metric, Tablebase } from 'endgame-tablebase';
import { isRecord, storedSignal } from '../app/stored';
import { tablebase } from '../app/tablebase';
import { isCancellation } from '../ui/task';
import { request } from './requests';

interface Wish {
  name: string;
  /** Endings, a set of them, or single tables. */
  what: string | string[];
  metrics: Metric[];
  /** Whether it began as a download. That pauses while the network is down, at a later visit too, and never turns into a build. */
  isDownload?: boolean;
}

const isWish = (value: unknown): value is Wish =>
  isRecord(value) && typeof value.name === 'string' && !!value.what && Array.isArray(value.metrics);

const unfinished = storedSignal<Wish[]>('keeping', [], (value) => (Array.isArray(value) ? value.filter(isWish) : []));

export function keepOffline(wish: Wish): void {
  const { name, what, metrics } = wish;
  const others = () => unfinished.value.filter((other) => `${other.what} ${other.metrics}` !== `${what} ${metrics}`);
  unfinished.value = [...others(), wish];
  request(name, async (watch) => {
    const tb = await tablebase;
    try {
      // Pinned first, so that the start of a large set is not evicted to make room for its end.
      await tb.pin(what, { metrics });
      const isDownload = wish.isDownload || (await tb.plan(what, { metrics, signal: watch.signal })).downloadBytes > 0;
      unfinished.value = [...others(), { ...wish, isDownload }];
      await tb.ensure(what, { metrics, priority: 'background', waitForNetwork: isDownload, ...watch });
      return `${name}: kept offline.`;
    } catch (error) {
      if (isCancellation(error) && others().length === 0) await unpinMissing(tb, wish);
      throw error;
    } finally {
      unfinished.value = others();
    }
  });
}

/** What was never got is no longer wanted. The finished tables stay pinned. */
async function unpinMissing(tb: Tablebase, { what, metrics }: Wish): Promise<void> {
  const planned = (await tb.plan(what, { metrics, missing: 'build' })).missing.map(({ table }) => table);
  const { missingPins = [] } = await tb.storage();
  await tb.unpin(missingPins.filter((table) => planned.includes(table)));
}

export function resumeKeepingOffline(): void {
  for (const wish of unfinished.value) keepOffline(wish);
}
