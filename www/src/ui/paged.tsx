import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { Button } from './controls';
import { count } from './format';

interface PagedProps<T> {
  items: readonly T[];
  size: number;
  class: string;
  /** Gives a list item. */
  children: (item: T) => ComponentChildren;
}

/** A list that may have many thousands of items, shown a page at a time. */
export function Paged<T>({ items, size, children, ...list }: PagedProps<T>) {
  const [wanted, setStart] = useState(0);
  const start = wanted < items.length ? wanted : 0;
  const end = Math.min(start + size, items.length);
  return (
    <>
      <ul {...list}>{items.slice(start, end).map((item) => children(item))}</ul>
      {items.length > size && (
        <div class="row apart">
          <Button kind="small" disabled={start === 0} onClick={() => setStart(start - size)}>
            Previous
          </Button>
          <span class="hint">
            {count(start + 1)}–{count(end)} of {count(items.length)}
          </span>
          <Button kind="small" disabled={end === items.length} onClick={() => setStart(end)}>
            Next
          </Button>
        </div>
      )}
    </>
  );
}
