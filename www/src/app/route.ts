import { signal } from '@preact/signals';
import { keep, kept } from './kept';
import { asText } from './stored';

/** The address after `#`. Routes live there so that any static host, at any sub-path, serves them all. */
export interface Route {
  page: string;
  /** The rest of the path, such as the ending in `#/endings/KRvKB`. */
  topic: string;
  query: URLSearchParams;
  /** Names this entry of the browser's history. It is the same after Back and after a reload. */
  entry: string;
}

export type Query = Record<string, string | undefined>;

function currentEntry(): string {
  if (!history.state?.entry) history.replaceState({ entry: Math.random().toString(36).slice(2) }, '');
  return history.state.entry;
}

function current(): Route {
  const [path = '', ...query] = location.hash.replace(/^#\/?/, '').split('?');
  const [page = '', topic = ''] = path.split('/');
  // Without a hash, `?fen=` is read as other tablebase sites read it.
  const search = location.hash ? query.join('?') : location.search;
  return { page: page || 'explore', topic, query: new URLSearchParams(search), entry: currentEntry() };
}

export const route = signal(current());
// Unlike `hashchange`, this also fires between two entries that have the same address.
addEventListener('popstate', () => (route.value = current()));

route.subscribe(({ page, topic }) => {
  for (const path of [page, `${page}/${topic}`]) keep(`last-visit/${path}`, location.hash);
});

/** The link to a page or a topic as the visitor last left it. */
export const resumeLink = (path: string) => kept(`last-visit/${path}`, asText) || link(path);

export function link(path: string, query: Query = {}): string {
  const fields = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value !== undefined) fields.set(name, value);
  const search = fields.toString().replaceAll('%2F', '/');
  return search ? `#/${path}?${search}` : `#/${path}`;
}

/** Past the library's limit for a FEN, so that what is cut here is refused there, and short enough for an address. */
const LONGEST_TEXT = 24_000;

/** Underscores keep a FEN readable in a link, and the library reads them as spaces. */
export const fenForLink = (fen: string) => fen.trim().slice(0, LONGEST_TEXT).replaceAll(' ', '_');
/** A pasted link to another site is left for the library to read. */
export const fenFromLink = (text: string) => (/[:?]/.test(text) ? text : text.replaceAll('_', ' '));
/** `settings` are those under which the position was found, such as `metric` and `rule50`. */
export const exploreLink = (fen: string, settings: Query = {}) =>
  link('explore', { fen: fenForLink(fen), ...settings });

export function go(target: string, how: 'push' | 'replace' = 'push'): void {
  if (target === location.hash) return;
  if (how === 'push') history.pushState(null, '', target);
  else history.replaceState(history.state, '', target);
  route.value = current();
}

/** Changes some fields of the address, and adds no entry to the history. */
export function amend(changes: Query): void {
  const { page, topic, query } = route.value;
  go(link(topic ? `${page}/${topic}` : page, { ...Object.fromEntries(query), ...changes }), 'replace');
}

/** A link or a file of this site, as another site or person needs it. */
export const absolute = (path: string) => new URL(path, location.origin + location.pathname).href;
