import { useKept } from '../app/kept';
import { route } from '../app/route';
import { oneOf } from '../app/stored';
import { type Exercise, record } from './progress';

/** `failed` is after a mistake or a hint, and `finished` once the goal has been reached in spite of them. */
export type AttemptState = 'failed' | 'finished' | 'solved';

/**
 * One attempt at an exercise. It lasts as long as its entry in the browser's history, so neither restarting the board,
 * nor a reload, nor Back makes a hint or a mistake be forgotten.
 */
export function useAttempt(exercise: Exercise) {
  const key = `${route.value.entry}/attempt/${exercise.id}`;
  const [state, setState] = useKept(key, oneOf<AttemptState>('failed', 'finished', 'solved'));

  /** It is recorded at once, because many pupils leave without finishing. Once it is solved, they may try things out. */
  function fail() {
    if (state) return;
    record(exercise, false);
    setState('failed');
  }

  function succeed() {
    if (!state) record(exercise, true);
    setState(state === 'failed' ? 'finished' : (state ?? 'solved'));
  }

  return { state, fail, succeed };
}
