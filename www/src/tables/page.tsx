import { useEffect } from 'preact/hooks';
import { jobs, refreshTables, storage, tablebase } from '../app/tablebase';
import { Button } from '../ui/controls';
import { bytes, count, duration } from '../ui/format';
import { Card, Heading } from '../ui/page';
import { Meter } from '../ui/task';
import { GetTables } from './get';
import { PartlyRead } from './partial';
import { requests } from './requests';
import { Mirror, Syzygy } from './sources';
import { Stored } from './stored';

export function TablesPage() {
  // Times of last use change without notice.
  useEffect(() => void refreshTables(), []);
  return (
    <>
      <Heading
        title="Tables"
        lead="Tables are built or fetched when a position needs them. Here you can get them ahead of time."
      />
      <div class="with-aside">
        <div class="stack loose">
          <GetTables />
          <Queue />
          <Stored />
          <PartlyRead />
        </div>
        <div class="stack loose">
          <Storage />
          <Mirror />
          <Syzygy />
        </div>
      </div>
      <Outcomes />
    </>
  );
}

const SHOWN_JOBS = 5;

async function stop([table]: string[]) {
  if (table) (await tablebase).cancel(table);
}

function Queue() {
  const running = requests.value.filter(({ outcome }) => !outcome);
  const queued = jobs.value;
  return (
    <Card title="Queue" lead={running.length + queued.length === 0 && 'Nothing is being built or fetched.'}>
      {running.map(({ id, label, progress, cancel }) => (
        <Meter key={id} label={label} progress={progress} onCancel={cancel} />
      ))}
      {queued.length > 0 && (
        <ul class="rows hint">
          {queued.slice(0, SHOWN_JOBS).map(({ tables, phase, fraction, secondsLeft }) => (
            <li key={tables.join()}>
              <div>
                <span>
                  {tables.join(', ')}: {phase}
                  {phase !== 'waiting' && `, ${Math.floor(fraction * 100)}%, ${duration(secondsLeft)} left`}
                </span>
                <Button kind="small" label={`Stop ${tables.join(', ')}`} onClick={() => void stop(tables)}>
                  Stop
                </Button>
              </div>
            </li>
          ))}
          {queued.length > SHOWN_JOBS && (
            <li>
              <div>and {count(queued.length - SHOWN_JOBS)} more</div>
            </li>
          )}
        </ul>
      )}
    </Card>
  );
}

/** At the foot of the window, where it is seen from any row of a long list. */
function Outcomes() {
  const dismiss = (id: number) => (requests.value = requests.value.filter((other) => other.id !== id));
  return (
    <div class="toasts stack" role="status">
      {requests.value.map(
        ({ id, outcome }) =>
          outcome && (
            <div key={id} class={`notice row ${outcome.ok ? '' : 'problem'}`}>
              <p class="grow">{outcome.text}</p>
              <Button kind="small" onClick={() => dismiss(id)}>
                Close
              </Button>
            </div>
          ),
      )}
    </div>
  );
}

function Storage() {
  if (!storage.value) return null;
  const { usedBytes, budgetBytes, quotaBytes, persistent } = storage.value;
  return (
    <Card title="Storage">
      <p>
        <strong>{bytes(usedBytes)}</strong> used{budgetBytes !== null && ` of ${bytes(budgetBytes)}`}
      </p>
      {budgetBytes !== null && <progress aria-label="Storage used" max={budgetBytes} value={usedBytes} />}
      <p class="hint">
        {quotaBytes !== null && `The browser’s quota for this site is ${bytes(quotaBytes)}. `}
        When room runs short, unpinned tables that are little used go first.{' '}
        {persistent
          ? 'The browser will not clear them by itself.'
          : 'The browser may clear them too; pinning a table asks it not to.'}
      </p>
    </Card>
  );
}
