import { signal } from '@preact/signals';

/** The address after `#`. Routes live there so that any static host, at any sub-path, serves them all. */
export interface Route {
  page: string;
  /** The rest of the path, such as the ending in `#/endings/KRvKB`. */
  topic: string;
  query: URLSearchParams;
}

type Query = Record<string, string | undefined>;

function current(): Route {
  const [path = '', ...query] = location.hash.replace(/^#\/?/, '').split('?');
  const [page = '', topic = ''] = path.split('/');
  // Without a hash, `?fen=` is read as other tablebase sites read it.
  const search = location.hash ? query.join('?') : location.search;
  return { page: page || 'explore', topic, query: new URLSearchParams(search) };
}

export const route = signal(current());
addEventListener('hashchange', () => (route.value = current()));

export function link(path: string, query: Query = {}): string {
  const fields = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value !== undefined) fields.set(name, value);
  const search = fields.toString().replaceAll('%2F', '/');
  return search ? `#/${path}?${search}` : `#/${path}`;
}

/** Past the library's limit for a FEN, so that what is cut here is refused there, and short enough for an address. */
const LONGEST_TEXT = 8192;

/** Underscores keep a FEN readable in a link, and the library reads them as spaces. */
export const fenForLink = (fen: string) => fen.trim().slice(0, LONGEST_TEXT).replaceAll(' ', '_');
/** A pasted link to another site is left for the library to read. */
export const fenFromLink = (text: string) => (/[:?]/.test(text) ? text : text.replaceAll('_', ' '));
export const exploreLink = (fen: string) => link('explore', { fen: fenForLink(fen) });

export function go(target: string, how: 'push' | 'replace' = 'push'): void {
  if (target === location.hash) return;
  if (how === 'push') history.pushState(null, '', target);
  else history.replaceState(null, '', target);
  route.value = current();
}

/** A link or a file of this site, as another site or person needs it. */
export const absolute = (path: string) => new URL(path, location.origin + location.pathname).href;
