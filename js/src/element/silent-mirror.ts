import { type Progress, TablebaseError, type ValueOptions } from '../index.js';
import { withSignal } from '../util/async.js';

/** A first request may have to set up a connection. */
const GRACE_SECONDS = 1.5;

/**
 * Runs a call that may wait for a mirror. `otherWaySeconds` is how long the answer would take without one. If the mirror
 * stays silent for longer than that, the call is stopped and fails with `network`.
 */
export async function unlessMirrorIsSilent<Result>(
  otherWaySeconds: number,
  options: ValueOptions,
  call: (options: ValueOptions) => Promise<Result>,
): Promise<Result> {
  const silence = new AbortController();
  let silentSince: number | undefined;
  // A call that waits for a mirror says so several times a second.
  const onProgress = (progress: Progress) => {
    const now = performance.now() / 1000;
    silentSince = progress.waitingFor === 'mirror' ? (silentSince ?? now) : undefined;
    if (now - (silentSince ?? now) > GRACE_SECONDS + otherWaySeconds) silence.abort();
    else options.onProgress?.(progress);
  };
  try {
    return await withSignal([options.signal, silence.signal], (signal) => call({ ...options, signal, onProgress }));
  } catch (error) {
    throw silence.signal.aborted ? new TablebaseError('network', 'The mirror is not answering.') : error;
  }
}
