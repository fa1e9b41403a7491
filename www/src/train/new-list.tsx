import { useState } from 'preact/hooks';
import { go } from '../app/route';
import { tablebase } from '../app/tablebase';
import { Button, TextField } from '../ui/controls';
import { count, messageOf, plural } from '../ui/format';
import { Card, Heading } from '../ui/page';
import { PgnInput, type PgnSource } from '../ui/pgn-input';
import { TaskStatus, useTask } from '../ui/task';
import { asTitle, type List, listLink, MAX_POSITIONS, save } from './lists';

interface Entry {
  /** Where it stands in the input, like "Line 3". */
  place: string;
  title: string;
  fen: string;
  /** Why a game could not be read. It names the game. */
  error?: string | undefined;
}

const MAX_BYTES = 4 * 1024 * 1024;

async function textOf(source: PgnSource): Promise<string> {
  if (typeof source === 'string') return source;
  const bytes = new Uint8Array(await source.arrayBuffer());
  const encoding = bytes[0] === 0xff ? 'utf-16le' : bytes[0] === 0xfe ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

async function entriesOf(source: PgnSource): Promise<Entry[]> {
  if ((typeof source === 'string' ? source.length : source.size) > MAX_BYTES) {
    throw new Error('A list is made from at most 4 MiB of text.');
  }
  const text = await textOf(source);
  if (/^[ \t]*(\[\w+[ \t]+"|1\.\s*[a-hN][a-h]?\d)/m.test(text)) {
    const games = await (await tablebase).startPositions(source);
    return games.map(({ number, title, fen, error }) => ({
      place: `Game ${number}`,
      title,
      fen: fen ?? '',
      error: error?.message,
    }));
  }
  return text
    .split(/\r\n|\r|\n/)
    .flatMap((line, index) => (line.trim() ? { place: `Line ${index + 1}`, title: '', fen: line } : []));
}

async function read(source: PgnSource): Promise<{ positions: List['positions']; problems: string[] }> {
  const entries = await entriesOf(source);
  if (entries.length === 0) throw new Error('There is no position in that.');
  if (entries.length > MAX_POSITIONS) {
    throw new Error(`A list holds up to ${MAX_POSITIONS} positions, and this has ${count(entries.length)}.`);
  }
  const positions: List['positions'] = [];
  const problems: string[] = [];
  for (const entry of entries) {
    if (entry.error) {
      problems.push(entry.error);
      continue;
    }
    try {
      const { fen, uncovered, over } = await (await tablebase).describe(entry.fen);
      if (uncovered || over) throw new Error(uncovered ?? 'The game is already over in this position.');
      positions.push({ fen, title: asTitle(entry.title) || `Position ${positions.length + 1}` });
    } catch (error) {
      problems.push(`${entry.place}: ${messageOf(error)}`);
    }
  }
  return { positions, problems };
}

export function NewListPage() {
  const [name, setName] = useState('');
  const task = useTask<Awaited<ReturnType<typeof read>>>();
  const { value } = task;

  function finish(positions: List['positions']) {
    const list = { name: asTitle(name) || 'My endgames', positions };
    save(list);
    go(listLink(list));
  }

  function make(source: PgnSource) {
    task.run(async ({ signal }) => {
      const found = await read(source);
      if (found.problems.length === 0 && !signal.aborted) finish(found.positions);
      return found;
    });
  }

  return (
    <>
      <Heading
        title="Make a list"
        lead="Pupils play the side to move, and have to win or to hold the draw, whichever the position allows."
      />
      <PgnInput
        label="One FEN on each line, or a PGN with one position in each game"
        placeholder="8/8/4k3/8/3K4/8/4P3/8 w - - 0 1"
        action="Make the list"
        onSubmit={make}
      >
        <TextField label="Name of the list" placeholder="My endgames" value={name} onChange={setName} />
      </PgnInput>
      <TaskStatus task={task} doing="Reading the positions" />
      {value && value.problems.length > 0 && (
        <Card title="Some positions cannot be used">
          <ul class="notice problem">
            {value.problems.map((problem) => (
              <li key={problem}>{problem}</li>
            ))}
          </ul>
          {value.positions.length > 0 && (
            <div class="row">
              <Button onClick={() => finish(value.positions)}>
                Go on with {plural(value.positions.length, 'position')}
              </Button>
            </div>
          )}
        </Card>
      )}
    </>
  );
}
