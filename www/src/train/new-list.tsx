import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { useKept } from '../app/kept';
import { exploreLink, go } from '../app/route';
import { asText } from '../app/stored';
import { sideToMove } from '../explore/setup';
import { Button, Select, TextField } from '../ui/controls';
import { plural } from '../ui/format';
import { Card, Heading } from '../ui/page';
import { asPgnSource, PgnInput, type PgnSource } from '../ui/pgn-input';
import { TaskStatus, useTask } from '../ui/task';
import { asTitle, type List, listLink, save } from './lists';
import { type Checked, readList } from './read-list';

const FOR_LOST = { swap: 'Let the pupil take the other side', drop: 'Leave them out' };
type ForLost = keyof typeof FOR_LOST;

function positionsOf(checked: Checked[], forLost: ForLost): List['positions'] {
  return checked
    .filter(({ kind }) => kind !== 'unusable' && (kind !== 'lost' || forLost === 'swap'))
    .map((entry, index) => ({
      title: entry.title || `Position ${index + 1}`,
      fen: entry.kind === 'lost' ? entry.defence.fen : entry.fen,
      assignment: entry.assignment,
    }));
}

/** Outlives the page, so that the author can look at a position and come back to the findings. */
const findings: { source?: PgnSource; checked?: Checked[] } = {};

export function NewListPage() {
  const [name = '', setName] = useKept('new-list/name', asText);
  const [source = '', setSource] = useKept('new-list/source', asPgnSource);
  const task = useTask<void>();
  const checked = findings.source === source ? findings.checked : undefined;
  // The name may be typed while the positions are being checked.
  const latestName = useRef(name);
  latestName.current = name;

  function finish(positions: List['positions']) {
    const list = { name: asTitle(latestName.current) || 'My endgames', positions };
    save(list);
    setName(undefined);
    go(listLink(list));
  }

  function make(given: PgnSource) {
    task.run(async (watch) => {
      const read = await readList(given, watch);
      if (read.every(({ kind }) => kind === 'playable')) finish(positionsOf(read, 'drop'));
      else Object.assign(findings, { source: given, checked: read });
    });
  }

  function edit(to: PgnSource) {
    task.reset();
    setSource(to);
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
        value={source}
        onChange={edit}
        onSubmit={make}
      >
        <TextField label="Name of the list" placeholder="My endgames" value={name} onChange={setName} />
      </PgnInput>
      <TaskStatus task={task} doing="Checking the positions" />
      {checked && !task.running && <Findings checked={checked} onAccept={finish} />}
    </>
  );
}

function Findings({ checked, onAccept }: { checked: Checked[]; onAccept: (positions: List['positions']) => void }) {
  const [forLost, setForLost] = useState<ForLost>('swap');
  const top = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => top.current?.focus(), []);
  const [unusable, lost, undecided] = [
    checked.filter((entry) => entry.kind === 'unusable'),
    checked.filter((entry) => entry.kind === 'lost'),
    checked.filter((entry) => entry.kind === 'undecided'),
  ];
  const positions = positionsOf(checked, forLost);

  return (
    <div ref={top} class="stack" tabIndex={-1}>
      {unusable.length > 0 && (
        <Card title="Some positions cannot be used">
          <ul class="notice problem">
            {unusable.map(({ place, reason }) => (
              <li key={place}>{reason}</li>
            ))}
          </ul>
        </Card>
      )}
      {lost.length > 0 && (
        <Card
          title="Some positions are lost for the pupil"
          lead="If the pupil takes the other side, the exercise begins after the loser's move."
        >
          <ul>
            {lost.map((entry) => (
              <Finding key={entry.place} entry={entry}>
                {sideToMove(entry.fen)} is to move and loses. {sideToMove(entry.defence.fen)} would start after{' '}
                {entry.defence.san}.
              </Finding>
            ))}
          </ul>
          <div class="row">
            <Select label="What to do with them" options={FOR_LOST} value={forLost} onChange={setForLost} />
          </div>
        </Card>
      )}
      {undecided.length > 0 && (
        <Card title="Some positions could not be checked" lead="They stay in the list, but pupils will need tables.">
          <ul>
            {undecided.map((entry) => (
              <Finding key={entry.place} entry={entry}>
                It was not solved in time, and may be lost for the pupil.
              </Finding>
            ))}
          </ul>
        </Card>
      )}
      <div class="row">
        <Button kind="primary" disabled={positions.length === 0} onClick={() => onAccept(positions)}>
          Go on with {plural(positions.length, 'position')}
        </Button>
      </div>
    </div>
  );
}

function Finding({ entry: { place, title, fen }, children }: { entry: Checked; children: ComponentChildren }) {
  return (
    <li>
      <a href={exploreLink(fen)}>{title ? `${place}, ${title}` : place}</a>: {children}
    </li>
  );
}
