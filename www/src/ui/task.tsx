import type { Progress } from 'endgame-tablebase';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button } from './controls';
import { capitalised, duration, messageOf } from './format';
import { NeedsAgreement } from './large-tables';
import { Problem } from './page';

/** The options through which a slow method of the library reports progress and is cancelled. */
export interface Watch {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

export const isCancellation = (error: unknown) => error instanceof Error && error.name === 'AbortError';

type Work<T> = (watch: Watch) => Promise<T>;

export interface TaskState<T> {
  running: boolean;
  value?: T;
  error?: string;
  cancelled?: boolean;
  /** A cost that the work waits for the visitor to agree to. */
  question?: NeedsAgreement;
  progress?: Progress;
}

export interface PageTask<T> extends TaskState<T> {
  /** Cancels the run before it, whose results are then never shown. */
  run: (work: Work<T>) => void;
  retry: () => void;
  cancel: () => void;
  reset: () => void;
}

function endedBy(error: unknown) {
  if (error instanceof NeedsAgreement) return { question: error };
  return isCancellation(error) ? { cancelled: true } : { error: messageOf(error) };
}

/** Runs one piece of slow work at a time, and tells `setState` how it stands. */
export function taskRunner<T>(setState: (state: TaskState<T>) => void): Omit<PageTask<T>, keyof TaskState<T>> {
  let latest: { work: Work<T>; controller: AbortController } | undefined;

  function stop(next: TaskState<T>) {
    latest?.controller.abort();
    setState(next);
  }

  function run(work: Work<T>) {
    stop({ running: true });
    latest = { work, controller: new AbortController() };
    const { signal } = latest.controller;
    const show = (next: TaskState<T>) => {
      if (!signal.aborted) setState(next);
    };
    work({ signal, onProgress: (progress) => show({ running: true, progress }) }).then(
      (value) => show({ running: false, value }),
      (error: unknown) => show({ running: false, ...endedBy(error) }),
    );
  }

  return {
    run,
    retry: () => {
      if (latest) run(latest.work);
    },
    cancel: () => stop({ running: false, cancelled: true }),
    reset: () => stop({ running: false }),
  };
}

/** One piece of slow work, cancelled when its component leaves the page. */
export function useTask<T>(): PageTask<T> {
  const [state, setState] = useState<TaskState<T>>({ running: false });
  const [runner] = useState(() => taskRunner<T>(setState));
  useEffect(() => runner.reset, []);
  return { ...state, ...runner };
}

/** A task that starts by itself, and again whenever one of `inputs` changes. */
export function useQuery<T>(work: Work<T>, inputs: unknown[]): PageTask<T> {
  const task = useTask<T>();
  const started = useRef<unknown[]>(null);
  useEffect(() => {
    started.current = inputs;
    task.run(work);
  }, inputs);
  // Until the effect has run, the task still has the answer to the inputs before.
  const { run, retry, cancel, reset } = task;
  const isCurrent = started.current?.every((input, index) => Object.is(input, inputs[index]));
  return isCurrent ? task : { running: true, run, retry, cancel, reset };
}

/** A query whose answers are kept in `cache`, so that a page is whole at once when the visitor comes back to it. */
export function useCachedQuery<T>(cache: Map<string, T>, key: string, work: Work<T>): PageTask<T> {
  const task = useQuery(
    async (watch) => {
      const value = cache.get(key) ?? (await work(watch));
      cache.set(key, value);
      return value;
    },
    [key],
  );
  const value = cache.get(key);
  return value === undefined ? task : { ...task, running: false, value };
}

/** A task's progress with a way to stop it, or its error. Nothing once it has succeeded. A pupil sees no table's name. */
export function TaskStatus<T>({ task, doing, isForPupil }: { task: PageTask<T>; doing: string; isForPupil?: boolean }) {
  const { question } = task;
  if (question || task.cancelled) {
    const goOn = () => {
      question?.agree();
      task.retry();
    };
    return (
      <div class="row apart notice" role="status">
        {question?.message ?? 'Cancelled. Finished tables are kept.'}
        <Button kind="small" onClick={goOn}>
          {question ? 'Get the tables' : 'Start again'}
        </Button>
      </div>
    );
  }
  if (!task.running) return <Problem>{task.error}</Problem>;
  const progress = task.progress && task.progress.fraction < 1 ? task.progress : undefined;
  return (
    <Meter
      label={
        progress && progress.phase !== 'analysing' && !isForPupil
          ? `${capitalised(progress.phase)} ${progress.table}`
          : doing
      }
      progress={progress}
      onCancel={task.cancel}
    />
  );
}

const WAITING = { mirror: 'waiting for the mirror', network: 'paused until the mirror can be reached' };

export function Meter(props: {
  label: string;
  progress: Pick<Progress, 'fraction' | 'secondsLeft' | 'waitingFor'> | undefined;
  onCancel: () => void;
}) {
  const { label, progress } = props;
  return (
    <div class="meter">
      <div>
        <p class="row apart">
          {label}
          {progress && (
            <span class="hint">
              {progress.waitingFor ? WAITING[progress.waitingFor] : `about ${duration(progress.secondsLeft)} left`}
            </span>
          )}
        </p>
        <progress aria-label={label} value={progress?.fraction ?? 0} />
      </div>
      <Button kind="small" label={`Cancel: ${label}`} onClick={props.onCancel}>
        Cancel
      </Button>
    </div>
  );
}
