// Turns a coach's text into positions, and finds out which of them a pupil can play.
import { type GameTree, readText } from 'endgame-tablebase';
import { tablebase } from '../app/tablebase';
import { count, messageOf } from '../ui/format';
import type { PgnSource } from '../ui/pgn-input';
import type { Watch } from '../ui/task';
import { type Assignment, asAssignment } from './assignment';
import { asTitle, MAX_POSITIONS } from './lists';
import { titledFen } from './titled-fen';
import { defenceIn, SOLVING_SECONDS, worthOf } from './worth';

interface Entry {
  /** Where it stands in the input, like "Line 3". */
  place: string;
  title: string;
  fen: string;
  assignment?: Assignment | undefined;
  /** Why a game could not be read. It names the game. */
  error?: string | undefined;
}

/** A tag, or a first move. The line of a numbered list of FENs can begin like a move, but goes on with a slash. */
const STARTS_A_GAME = /^[ \t]*(\[\w+[ \t]+"|\[Event |1\.\s*\p{Lu}?[a-h]\d(?!\w*\/))/mu;
const MAX_BYTES = 4 * 1024 * 1024;
const NO_TABLES = { table: '', tablesDone: 0, tablesTotal: 0, bytesDone: 0, bytesTotal: 0 };

/** The exercises that a review writes have their assignments in their tags, and in their first comments. */
function assignmentIn({ tags, comments }: GameTree): Assignment | undefined {
  const tag = (name: string) => tags.find((tag) => tag.name === name)?.value;
  const history =
    tag('History')
      ?.split(',')
      .map((fen) => fen.trim()) ?? [];
  return asAssignment({ goal: tag('Goal'), task: tag('Task'), history, reason: comments.join(' ') });
}

async function entriesOf(source: PgnSource): Promise<Entry[]> {
  if ((typeof source === 'string' ? source.length : source.size) > MAX_BYTES) {
    throw new Error('A list is made from at most 4 MiB of text.');
  }
  const text = await readText(source);
  if (STARTS_A_GAME.test(text)) {
    const games = await (await tablebase).startPositions(text);
    const trees =
      text.includes('[Task ') && games.length <= MAX_POSITIONS ? await (await tablebase).readGames(text) : [];
    const assignments = trees.map(assignmentIn);
    return games.map(({ number, title, fen, error }) => ({
      assignment: assignments[number - 1],
      place: `Game ${number}`,
      title,
      fen: fen ?? '',
      error: error?.message,
    }));
  }
  return text
    .split(/\r\n|\r|\n/)
    .flatMap((line, index) => (line.trim() ? { place: `Line ${index + 1}`, ...titledFen(line) } : []));
}

export type Checked = Omit<Entry, 'error'> &
  (
    | { kind: 'playable' }
    /** The side to move loses. After its `defence`, the pupil can take the other side. */
    | { kind: 'lost'; defence: { san: string; fen: string } }
    /** The solver ran out of time, but the pupil's board can get tables for it. */
    | { kind: 'undecided' }
    | { kind: 'unusable'; reason: string }
  );

async function check({ place, title, fen: text, assignment }: Entry, signal: AbortSignal): Promise<Checked> {
  const { fen, uncovered, over } = await (await tablebase).describe(text);
  if (over) throw new Error('The game is already over in this position.');
  const position = { place, title: asTitle(title), fen };
  if (assignment) return { ...position, assignment, kind: 'playable' };
  const worth = await worthOf(fen, signal);
  if (worth === 'unknown' && uncovered) {
    throw new Error(`No table holds this position, and it could not be solved within ${SOLVING_SECONDS} seconds.`);
  }
  const defence = worth === 'loss' && (await defenceIn(fen, signal));
  if (defence) return { ...position, kind: 'lost', defence };
  return { ...position, kind: worth === 'unknown' ? 'undecided' : 'playable' };
}

export async function readList(source: PgnSource, { signal, onProgress }: Watch): Promise<Checked[]> {
  const entries = await entriesOf(source);
  if (entries.length === 0) throw new Error('There is no position in that.');
  if (entries.length > MAX_POSITIONS) {
    throw new Error(`A list holds up to ${MAX_POSITIONS} positions, and this has ${count(entries.length)}.`);
  }
  const start = performance.now();
  const checked: Checked[] = [];
  for (const entry of entries) {
    const unusable = (reason: string): Checked => ({ ...entry, kind: 'unusable', reason });
    checked.push(
      entry.error
        ? unusable(entry.error)
        : await check(entry, signal).catch((error) => unusable(`${entry.place}: ${messageOf(error)}`)),
    );
    signal.throwIfAborted();
    const fraction = checked.length / entries.length;
    const secondsLeft = ((performance.now() - start) / 1000) * (1 / fraction - 1);
    onProgress({ ...NO_TABLES, phase: 'analysing', fraction, secondsLeft });
  }
  return checked;
}
