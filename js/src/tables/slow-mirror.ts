import { TablebaseError } from '../errors.js';
import type { Mirror } from '../mirror/mirror.js';
import type { Progress } from '../results.js';
import type { Manifest } from '../store/manifest.js';
import { notify, sleep, withSignal } from '../util/async.js';
import type { TableId } from '../util/table-id.js';
import { waitingForMirror } from './progress.js';
import type { ObtainOptions } from './sources.js';

const POLL_MS = 100;
/** After this much silence the user is told that the mirror is being waited for. */
const NOTICE_SECONDS = 0.3;
/** A mirror that has given no trouble is not judged sooner, since a first request may have to set up a connection. */
const GRACE_SECONDS = 1.5;

export interface MirrorWatch {
  onWaiting(): void;
  /** How long it would take to build what is being waited for. Without this, the mirror is always waited for. */
  buildSeconds?: (() => Promise<number>) | undefined;
}

/**
 * Runs `work`, which waits for a mirror and reports its progress through `advance`. Once building looks sooner, the
 * work is stopped and this rejects with `network`, on which the policy `auto` builds. A mirror that has been silent
 * for some time is expected to be silent for as long again.
 */
export function watchMirror<T>(
  mirror: Mirror,
  { onWaiting, buildSeconds }: MirrorWatch,
  parent: AbortSignal | undefined,
  work: (signal: AbortSignal, advance: (fraction: number) => void) => Promise<T>,
): Promise<T> {
  const began = performance.now() / 1000;
  let heard = { time: began, fraction: 0 };
  const advance = (fraction: number): void => {
    heard = { time: performance.now() / 1000, fraction };
  };
  const watch = async (signal: AbortSignal): Promise<never> => {
    for (;;) {
      await sleep(POLL_MS, signal);
      const now = performance.now() / 1000;
      if (now - heard.time > NOTICE_SECONDS) onWaiting();
      if (!buildSeconds || (now - began < GRACE_SECONDS && !mirror.isSlow)) continue;
      const byPace = heard.fraction > 0 ? (now - began) * (1 / heard.fraction - 1) : 0;
      if (Math.max(byPace, now - heard.time, mirror.busySeconds) <= (await buildSeconds())) continue;
      mirror.noteSlow();
      throw new TablebaseError('network', `Building is sooner than waiting for ${mirror.name}.`);
    }
  };
  return withSignal([parent], (signal) => Promise.race([work(signal, advance), watch(signal)]));
}

/** The mirror's list of tables. While it is waited for, that is reported as progress on `table`. */
export function manifestOf(mirror: Mirror, table: TableId, { signal, onProgress }: ObtainOptions): Promise<Manifest> {
  const onWaiting = () => notify(onProgress, waitingForMirror(table));
  return watchMirror(mirror, { onWaiting }, signal, (signal) => mirror.manifest(signal));
}

/** Runs a call for somebody who has another way. If it stays waiting for this mirror, it fails with `network`. */
export async function unlessSilent<T>(
  mirror: Mirror | undefined,
  options: ObtainOptions,
  call: (options: ObtainOptions) => Promise<T>,
): Promise<T> {
  if (!mirror) return call(options);
  const silence = new AbortController();
  let since: number | undefined;
  // A call that waits for a mirror says so several times a second.
  const onProgress = (progress: Progress): void => {
    const now = performance.now() / 1000;
    since = progress.waitingFor === 'mirror' ? (since ?? now - NOTICE_SECONDS) : undefined;
    if (now - (since ?? now) > GRACE_SECONDS) silence.abort();
    else options.onProgress?.(progress);
  };
  try {
    return await withSignal([options.signal, silence.signal], (signal) => call({ ...options, signal, onProgress }));
  } catch (error) {
    if (!silence.signal.aborted) throw error;
    mirror.noteDown();
    throw new TablebaseError('network', `There is no answer from ${mirror.name}.`);
  }
}
