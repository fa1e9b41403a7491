import type { Progress } from 'endgame-tablebase';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Button } from './controls';
import { capitalised, duration, messageOf } from './format';
import { Problem } from './page';

/** What the library's slow methods take. */
export interface Watch {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

export const isCancellation = (error: unknown) => error instanceof Error && error.name === 'AbortError';

type Work<T> = (watch: Watch) => Promise<T>;

interface TaskState<T> {
  running: boolean;
  value?: T;
  error?: string;
  cancelled?: boolean;
  progress?: Progress;
}

export interface Task<T> extends TaskState<T> {
  /** Cancels the run before it, whose results are then never shown. */
  run: (work: Work<T>) => void;
  retry: () => void;
  cancel: () => void;
  reset: () => void;
}

/** One piece of slow work, cancelled when its component leaves the page. */
export function useTask<T>(): Task<T> {
  const [state, setState] = useState<TaskState<T>>({ running: false });
  const latest = useRef<{ work: Work<T>; controller: AbortController }>(null);
  useEffect(() => () => latest.current?.controller.abort(), []);

  function stop(next: TaskState<T>) {
    latest.current?.controller.abort();
    setState(next);
  }

  function run(work: Work<T>) {
    stop({ running: true });
    latest.current = { work, controller: new AbortController() };
    const { signal } = latest.current.controller;
    const show = (next: TaskState<T>) => {
      if (!signal.aborted) setState(next);
    };
    work({ signal, onProgress: (progress) => show({ running: true, progress }) }).then(
      (value) => show({ running: false, value }),
      (error: unknown) =>
        show(isCancellation(error) ? { running: false, cancelled: true } : { running: false, error: messageOf(error) }),
    );
  }

  return {
    ...state,
    run,
    retry: () => {
      if (latest.current) run(latest.current.work);
    },
    cancel: () => stop({ running: false, cancelled: true }),
    reset: () => stop({ running: false }),
  };
}

/** A task that starts by itself, and again whenever one of `inputs` changes. */
export function useQuery<T>(work: Work<T>, inputs: unknown[]): Task<T> {
  const task = useTask<T>();
  useEffect(() => task.run(work), inputs);
  return task;
}

/** A task's progress with a way to stop it, or its error. Nothing once it has succeeded. */
export function TaskStatus<T>({ task, doing }: { task: Task<T>; doing: string }) {
  if (task.cancelled) {
    return (
      <div class="row apart notice">
        Cancelled. Finished tables are kept.
        <Button kind="small" onClick={task.retry}>
          Start again
        </Button>
      </div>
    );
  }
  if (!task.running) return <Problem>{task.error}</Problem>;
  const progress = task.progress && task.progress.fraction < 1 ? task.progress : undefined;
  return (
    <Meter
      label={progress && progress.phase !== 'analysing' ? `${capitalised(progress.phase)} ${progress.table}` : doing}
      progress={progress}
      onCancel={task.cancel}
    />
  );
}

export function Meter(props: {
  label: string;
  progress: Pick<Progress, 'fraction' | 'secondsLeft'> | undefined;
  onCancel: () => void;
}) {
  const { label, progress } = props;
  return (
    <div class="meter">
      <div>
        <p class="row apart">
          {label}
          {progress && <span class="hint">about {duration(progress.secondsLeft)} left</span>}
        </p>
        <progress aria-label={label} value={progress?.fraction ?? 0} />
      </div>
      <Button kind="small" label={`Cancel: ${label}`} onClick={props.onCancel}>
        Cancel
      </Button>
    </div>
  );
}
