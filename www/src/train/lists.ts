import { fenForLink, fenFromLink, link } from '../app/route';
import { isRecord, storedSignal } from '../app/stored';
import { type Assignment, asAssignment, assignmentForLink, assignmentFromLink } from './assignment';

/** A coach's list. All of it is in its link, so sharing one needs no server. */
export interface List {
  name: string;
  positions: { title: string; fen: string; assignment?: Assignment | undefined }[];
}

export const MAX_POSITIONS = 100;
const MAX_TITLE = 80;

export const asTitle = (text: string) => [...text.replace(/\s+/g, ' ').trim()].slice(0, MAX_TITLE).join('');

/** `positions` has a line for each: its FEN with underscores, a space, its title, and after a tab its assignment. */
export function listLink({ name, positions }: List, number?: number): string {
  const lines = positions.map(({ fen, title, assignment }) =>
    [`${fenForLink(fen)} ${title}`, assignmentForLink(assignment) ?? []].flat().join('\t'),
  );
  return link('train/list', { name, positions: lines.join('\n'), number: number?.toString() });
}

export function listOf(query: URLSearchParams): List {
  const lines = (query.get('positions') ?? '').split('\n').filter(Boolean);
  const positions = lines.slice(0, MAX_POSITIONS).map((line, index) => {
    const [position = '', json] = line.split('\t');
    const [fen = '', ...words] = position.split(' ');
    return {
      fen: fenFromLink(fen),
      title: asTitle(words.join(' ')) || `Position ${index + 1}`,
      assignment: assignmentFromLink(json),
    };
  });
  return { name: asTitle(query.get('name') ?? '') || 'A list of endgames', positions };
}

function isList(value: unknown): value is List {
  return (
    isRecord(value) &&
    typeof value.name === 'string' &&
    Array.isArray(value.positions) &&
    value.positions.every(
      (entry) =>
        isRecord(entry) &&
        typeof entry.fen === 'string' &&
        typeof entry.title === 'string' &&
        (!entry.assignment || asAssignment(entry.assignment)),
    )
  );
}

export const asLists = (value: unknown): List[] => (Array.isArray(value) ? value.filter(isList) : []);

export const savedLists = storedSignal<List[]>('lists', [], asLists);

export const isSaved = (list: List) => savedLists.value.some((other) => listLink(other) === listLink(list));

export function save(list: List): void {
  if (!isSaved(list)) savedLists.value = [...savedLists.value, list];
}
