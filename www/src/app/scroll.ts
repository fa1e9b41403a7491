import type { RefObject } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { keep, kept } from './kept';
import { route } from './route';
import { asNumber } from './stored';

// The browser would restore the position before the page is drawn, when it is still too short for that.
history.scrollRestoration = 'manual';

let shownEntry = route.value.entry;
const keepScroll = () => keep(`${shownEntry}/scroll`, scrollY);
addEventListener('pagehide', keepScroll);
route.subscribe(({ entry }) => {
  if (entry !== shownEntry) keepScroll();
  shownEntry = entry;
});

/**
 * Scrolls and moves the focus as a real navigation does. A new `view` starts at its top, with the focus off the link
 * that has vanished. Back, Forward and a reload return to where the visitor was.
 */
export function useArrival(main: RefObject<HTMLElement | null>, view: string): void {
  const { entry } = route.value;
  const lastView = useRef(view);
  useLayoutEffect(() => {
    const isNewView = view !== lastView.current;
    lastView.current = view;
    if (isNewView) main.current?.focus({ preventScroll: true });
    const top = kept(`${entry}/scroll`, asNumber) ?? (isNewView ? 0 : undefined);
    if (top === undefined) return;
    // What the page shows may still be on its way, so room is held for it.
    document.body.style.minHeight = `${top + innerHeight}px`;
    scrollTo(0, top);
  }, [entry, view]);
}
