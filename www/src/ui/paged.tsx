import type { ComponentChildren } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { Button } from './controls';
import { count } from './format';

interface PagedProps<T> {
  items: readonly T[];
  size: number;
  class: string;
  /** The page shown, counted from 1, and a way to change it. Without them the list keeps its own. */
  page?: [number, (page: number) => void];
  /** Gives a list item. */
  children: (item: T) => ComponentChildren;
}

/** A list that may have many thousands of items, shown a page at a time. */
export function Paged<T>({ items, size, page: given, children, ...props }: PagedProps<T>) {
  const own = useState(1);
  const [wanted, setPage] = given ?? own;
  const list = useRef<HTMLUListElement>(null);
  const page = wanted >= 1 && (wanted - 1) * size < items.length ? wanted : 1;
  const start = (page - 1) * size;
  const end = Math.min(start + size, items.length);

  function turnTo(next: number) {
    setPage(next);
    if (list.current && list.current.getBoundingClientRect().top < 0) list.current.scrollIntoView();
  }

  return (
    <>
      <ul ref={list} {...props}>
        {items.slice(start, end).map((item) => children(item))}
      </ul>
      {items.length > size && (
        <div class="row apart">
          <Button kind="small" disabled={start === 0} onClick={() => turnTo(page - 1)}>
            Previous
          </Button>
          <span class="hint" aria-live="polite">
            {count(start + 1)}–{count(end)} of {count(items.length)}
          </span>
          <Button kind="small" disabled={end === items.length} onClick={() => turnTo(page + 1)}>
            Next
          </Button>
        </div>
      )}
    </>
  );
}
