import type { ComponentChildren } from 'preact';
import { amend, route } from '../app/route';
import { sidesInWords } from '../endings/names';
import { Button, download } from '../ui/controls';
import { count, plural } from '../ui/format';
import { Paged } from '../ui/paged';
import { TaskStatus } from '../ui/task';
import type { Scan } from './scan';

interface FindsProps<T> {
  scan: Scan<T>;
  noun: string;
  /** The end of the name of the EPD file. */
  kind: string;
  /** Whether the form now asks for something else. */
  isOutdated: boolean;
  /** The offer that is made when the limit has cut the list short. */
  more?: ComponentChildren;
  children: (item: T) => ComponentChildren;
}

export function Finds<T extends { epd: string }>({ scan, noun, kind, isOutdated, more, children }: FindsProps<T>) {
  const { task, found } = scan;
  const status = <TaskStatus task={task} doing="Scanning the table" />;
  if (!found) return status;
  const { ending, items, isAll, isCut } = found;
  const page = Number.parseInt(route.value.query.get('page') ?? '1', 10);
  const epd = () => items.map((item) => `${item.epd}\n`).join('');

  return (
    <>
      {status}
      <section class="stack" aria-label="Positions found">
        <div class="row apart">
          <h2>
            {isCut && 'The first '}
            {plural(items.length, noun)}
            {!isCut && !isAll && ' so far'}
          </h2>
          {items.length > 0 && (
            <Button disabled={task.running} onClick={() => download(`${ending}-${kind}.epd`, epd())}>
              Download EPD
            </Button>
          )}
        </div>
        <p class="hint">
          {ending}: {sidesInWords(ending)}.
        </p>
        {isOutdated && <p class="notice">The form has changed since these were found.</p>}
        {isCut && (
          <div class="row apart notice">
            There are more than {count(items.length)}. {more}
          </div>
        )}
        <Paged class="tiles" items={items} size={24} page={[page, (to) => amend({ page: `${to}` })]}>
          {children}
        </Paged>
      </section>
    </>
  );
}
