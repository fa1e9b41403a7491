// The Why view of Explore: what a book would say of the position, and a choice of what the board draws.
import type { Category, Explanation, Side } from 'endgame-tablebase';
import type { EndgameBoard, Explained } from 'endgame-tablebase/element';
import { useState } from 'preact/hooks';
import { tablebase } from '../app/tablebase';
import { Button } from '../ui/controls';
import { capitalised } from '../ui/format';
import { Card } from '../ui/page';
import { SavePicture } from '../ui/save-picture';
import { TableHead } from '../ui/table-head';
import { TaskStatus, useQuery } from '../ui/task';
import { changeSettings, settings } from './address';

/** The board waits for the prover while the view has it, so the view has it only for a while, and offers to go on. */
const SECONDS_A_TURN = 5;
const SECONDS_TO_GO_ON = 30;

const DRAWINGS: [Explained, string][] = [
  ['key-squares', 'Key squares'],
  ['corresponding', 'Corresponding squares'],
  ['white-zone', 'White king’s zone'],
  ['black-zone', 'Black king’s zone'],
];
const SIDES: Side[] = ['white', 'black'];

const RESULTS: Partial<Record<Category, string>> = {
  win: 'wins',
  'cursed-win': 'draws, by the 50-move rule',
  draw: 'draws',
  'blessed-loss': 'draws, by the 50-move rule',
  loss: 'loses',
};

export function WhyChoice() {
  return (
    <fieldset class="row" aria-label="What the board draws">
      {DRAWINGS.map(([why, name]) => (
        <Button key={why} kind="small" pressed={why === settings.value.why} onClick={() => changeSettings({ why })}>
          {name}
        </Button>
      ))}
    </fieldset>
  );
}

function Tempo({ why: { turn, category, ifPassed, zugzwang } }: { why: Explanation }) {
  const [side, moving, passing] = [capitalised(turn), RESULTS[category], ifPassed && RESULTS[ifPassed]];
  if (!moving) return null;
  return (
    <p>
      {zugzwang && <strong>{side} is in zugzwang. </strong>}
      {side}, who has to move, {moving}.{' '}
      {passing &&
        (passing === moving
          ? 'So it is with the other side to move.'
          : `With the other side to move, ${side} ${passing}.`)}
    </p>
  );
}

function Facts({ why: { keySquares, numbered, mistakes } }: { why: Explanation }) {
  const [explained, others] = [mistakes.filter(({ reason }) => reason), mistakes.filter(({ reason }) => !reason)];
  return (
    <>
      {SIDES.filter((side) => keySquares[side].length > 0).map((side) => (
        <p key={side}>
          The {side} king only has to reach{' '}
          {new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(keySquares[side])} to win.
        </p>
      ))}
      {numbered.length > 0 && (
        <table>
          <caption>Corresponding squares</caption>
          <TableHead titles={['Number', 'White', 'Black']} />
          <tbody>
            {numbered.map(({ white, black }, index) => (
              <tr key={index}>
                <th scope="row">{index + 1}</th>
                <td>{white.join(', ')}</td>
                <td>{black.join(', ')}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {mistakes.length > 0 && (
        <div>
          <h3>Moves that fail</h3>
          <ul class="stack">
            {explained.map(({ uci, san, reason }) => (
              <li key={uci}>
                <strong>{san}?</strong> {reason?.text}
              </li>
            ))}
            {others.length > 0 && (
              <li>
                <strong>{others.map(({ san }) => `${san}?`).join(' ')}</strong> No simple fact shows why. Play one to
                see the answer.
              </li>
            )}
          </ul>
        </div>
      )}
    </>
  );
}

/** It waits until the board `isReady` with the result, so that it does not delay that. */
export function WhyPanel({ fen, board, isReady }: { fen: string; board: EndgameBoard; isReady: boolean }) {
  const { rule50 } = settings.value;
  const key = `${fen} ${rule50}`;
  const [shown, setShown] = useState<{ key: string; why: Explanation }>();
  const [thoroughFor, setThoroughFor] = useState<string>();
  const thorough = thoroughFor === key;
  const task = useQuery(
    async (watch) => {
      if (!isReady) return;
      const onBounds = (why: Explanation) => setShown({ key, why });
      const seconds = thorough ? SECONDS_TO_GO_ON : SECONDS_A_TURN;
      onBounds(
        await (await tablebase).explain(fen, { rule50, seconds, thorough, waitForTurn: true, onBounds, ...watch }),
      );
    },
    [key, thorough, isReady],
  );
  const why = shown?.key === key ? shown.why : undefined;
  return (
    <Card title="Why" lead="All of this is proved.">
      {!isReady && <p class="hint">There is nothing to explain until the result is proved.</p>}
      {why && <Tempo why={why} />}
      {why && <Facts why={why} />}
      <TaskStatus task={task} doing="Trying the kings on every square" />
      {why?.incomplete && !task.running && (
        <div class="row apart notice" role="status">
          What is not proved is left out.
          <Button kind="small" onClick={() => (thorough ? task.retry() : setThoroughFor(key))}>
            Prove more
          </Button>
        </div>
      )}
      <SavePicture board={board} />
    </Card>
  );
}
