import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Button, download } from '../ui/controls';
import { plural } from '../ui/format';
import { Paged } from '../ui/paged';
import { TaskStatus, useTask, type Watch } from '../ui/task';

const REDRAW_MS = 200;

/** Gathers a stream of positions, showing them as they come. */
export function useFinds<T>() {
  const [found, setFound] = useState<{ name: string; items: T[] }>();
  const task = useTask<true>();

  function start(name: string, stream: (watch: Watch) => Promise<AsyncIterable<T>>) {
    task.run(async (watch) => {
      setFound(undefined);
      const items: T[] = [];
      let drawn = 0;
      for await (const item of await stream(watch)) {
        watch.signal.throwIfAborted();
        items.push(item);
        if (performance.now() - drawn < REDRAW_MS) continue;
        drawn = performance.now();
        setFound({ name, items });
      }
      watch.signal.throwIfAborted();
      setFound({ name, items });
      return true;
    });
  }
  return { found, task, start };
}

interface FindsProps<T> {
  finds: ReturnType<typeof useFinds<T>>;
  noun: string;
  children: (item: T) => ComponentChildren;
}

export function Finds<T extends { epd: string }>({ finds: { found, task }, noun, children }: FindsProps<T>) {
  return (
    <>
      <TaskStatus task={task} doing="Scanning the table" />
      {found && (
        <section class="stack" aria-label="Positions found">
          <div class="row apart">
            <h2>
              {plural(found.items.length, noun)}
              {!task.value && ' so far'}
            </h2>
            {found.items.length > 0 && (
              <Button
                disabled={task.running}
                onClick={() => download(`${found.name}.epd`, found.items.map(({ epd }) => `${epd}\n`).join(''))}
              >
                Download EPD
              </Button>
            )}
          </div>
          <Paged class="tiles" items={found.items} size={24}>
            {children}
          </Paged>
        </section>
      )}
    </>
  );
}
