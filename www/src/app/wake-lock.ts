import { computed, effect, signal } from '@preact/signals';
import { jobs } from './tablebase';

const visible = signal(!document.hidden);
document.addEventListener('visibilitychange', () => {
  visible.value = !document.hidden;
});

// The browser drops the lock of a hidden page, so it is taken again on return.
const wanted = computed(() => visible.value && jobs.value.length > 0);

/** Keeps the screen on while tables are built or fetched: a phone that sleeps suspends the work. */
export function stayAwakeWhileWorking(): void {
  effect(() => {
    if (!wanted.value || !('wakeLock' in navigator)) return;
    // Refused on a low battery, and the work goes on without.
    const lock = navigator.wakeLock.request('screen').catch(() => undefined);
    return () => void lock.then((held) => held?.release());
  });
}
