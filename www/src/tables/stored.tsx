import type { Metric, StoredTable } from 'endgame-tablebase';
import { useState } from 'preact/hooks';
import { forgetProofs } from '../app/proofs';
import { jobs, storage, storedTables, tablebase } from '../app/tablebase';
import { endingSearch } from '../endings/search';
import { Button, download, FileButton, TextField } from '../ui/controls';
import { bytes, plural } from '../ui/format';
import { Card } from '../ui/page';
import { Paged } from '../ui/paged';
import { keepOffline } from './keep-offline';
import { Origins } from './origins';
import { request } from './requests';

const PAGE = 12;
const VERIFIED_POSITIONS = 5000;
const day = new Intl.DateTimeFormat('en', { dateStyle: 'medium' });
const namesOf = (tables: StoredTable[]) => tables.map(({ table }) => table);
const sizeOf = (tables: StoredTable[]) => bytes(tables.reduce((sum, table) => sum + table.bytes, 0));

const missingPins = () => storage.value?.missingPins ?? [];
const partlyRead = () => storage.value?.partial?.map(({ table }) => table) ?? [];

/** An ending goes with all that it leads to, since a probe reads the tables after each capture and promotion. */
function exportTables(ending?: string) {
  request('Export', async () => {
    const tb = await tablebase;
    const archive = await tb.export(ending);
    download(`${ending ?? 'endgames'}.tables`, archive);
    if (!ending) return `Exported every table, ${bytes(archive.size)}.`;
    const metrics = (await tb.list()).filter((table) => table.ending === ending).map(({ metric }) => metric as Metric);
    const { missing } = await tb.plan(ending, { metrics, missing: 'build' });
    const rest = ` It leads to ${plural(missing.length, 'more table')} that this device does not have.`;
    return `Exported ${ending} with the endings that it leads to, ${bytes(archive.size)}.${missing.length > 0 ? rest : ''}`;
  });
}

function importTables(files: File[]) {
  for (const file of files) {
    request(`Import ${file.name}`, async ({ signal }) => {
      const tables = await (await tablebase).import(file, { signal });
      return `Imported ${plural(tables.length, 'table')}.`;
    });
  }
}

function unpinAll(tables: StoredTable[]) {
  request('Unpin', async () => {
    await (await tablebase).unpin([...namesOf(tables), ...missingPins()]);
    return 'No table is pinned now.';
  });
}

function removeAll(tables: StoredTable[]) {
  const names = [...new Set([...namesOf(tables), ...partlyRead()])];
  if (!confirm(`Remove ${plural(names.length, 'table')}, pinned and partly read ones included?`)) return;
  request('Remove', async () => {
    await (await tablebase).remove([...names, ...missingPins()]);
    return `Removed ${plural(names.length, 'table')}.`;
  });
}

/** While tables are being got, it is no news that some are missing. */
function MissingPins() {
  const missing = missingPins();
  if (missing.length === 0 || jobs.value.length > 0) return null;
  const unpin = () =>
    request('Unpin', async () => {
      await (await tablebase).unpin(missing);
      return 'They are no longer pinned, unless a stored ending needs them.';
    });
  return (
    <div class="row notice" role="note">
      <span class="grow">{plural(missing.length, 'pinned table is', 'pinned tables are')} not on this device.</span>
      <Button kind="small" onClick={() => keepOffline({ name: 'The pinned tables', what: missing, metrics: [] })}>
        Get them
      </Button>
      <Button kind="small" onClick={unpin}>
        Unpin them
      </Button>
    </div>
  );
}

export function Stored() {
  const [typed, setTyped] = useState('');
  const tables = storedTables.value ?? [];
  const byEnding = new Map<string, StoredTable[]>();
  for (const table of tables) byEnding.set(table.ending, [...(byEnding.get(table.ending) ?? []), table]);
  const matches = endingSearch(typed);
  const rows = [...byEnding].filter(([ending]) => matches(ending)).sort(([a], [b]) => a.localeCompare(b));

  return (
    <Card
      title="On this device"
      lead={tables.length > 0 ? `${plural(byEnding.size, 'ending')}, ${sizeOf(tables)}.` : 'Nothing yet.'}
    >
      <div class="row bottom">
        {(byEnding.size > PAGE || typed) && <TextField label="Find an ending" value={typed} onChange={setTyped} />}
        <div class="row">
          <FileButton label="Import" multiple onFiles={importTables} />
          <Button disabled={tables.length === 0} onClick={() => exportTables()}>
            Export all
          </Button>
          <Button
            disabled={!tables.some(({ pinned }) => pinned) && missingPins().length === 0}
            onClick={() => unpinAll(tables)}
          >
            Unpin all
          </Button>
          <Button disabled={tables.length + partlyRead().length === 0} onClick={() => removeAll(tables)}>
            Remove all
          </Button>
        </div>
      </div>
      <MissingPins />
      <Paged class="rows" items={rows} size={PAGE}>
        {([ending, tables]) => <Row key={ending} ending={ending} tables={tables} />}
      </Paged>
    </Card>
  );
}

function Row({ ending, tables }: { ending: string; tables: StoredTable[] }) {
  const pinned = tables.some((table) => table.pinned);
  const lastUsed = day.format(Math.max(...tables.map((table) => table.lastUsed)));

  const togglePin = () =>
    request(ending, async () => {
      const tb = await tablebase;
      await (pinned ? tb.unpin(ending) : tb.pin(ending, { metrics: tables.map(({ metric }) => metric as Metric) }));
      if (!pinned) return `${ending} is pinned, and will not be evicted.`;
      const isNeeded = (await tb.list()).some((table) => table.ending === ending && table.pinned);
      return isNeeded
        ? `${ending} stays pinned, because another pinned ending needs it.`
        : `${ending} is no longer pinned.`;
    });
  const verify = () =>
    request(`Verify ${ending}`, async (watch) => {
      const { message, positions } = await (await tablebase).verify(ending, {
        sample: VERIFIED_POSITIONS,
        ...watch,
      });
      if (message) {
        forgetProofs();
        throw new Error(message);
      }
      return `${ending} is sound in a random sample of ${plural(positions, 'position')}.`;
    });
  const remove = () =>
    (!pinned ||
      confirm(`${ending} is pinned, or a pinned ending needs it. Those may stop working offline. Remove it?`)) &&
    request(`Remove ${ending}`, async () => {
      await (await tablebase).remove(ending);
      return `Removed ${ending}.`;
    });

  return (
    <li>
      <div class="row">
        <div class="grow">
          <strong>{ending}</strong> <span class="muted">{sizeOf(tables)}</span>
          <Origins tables={tables} />
          <p class="hint">Used {lastUsed}</p>
        </div>
        <div class="row">
          <Button kind="small" label={`Pin ${ending}`} pressed={pinned} onClick={togglePin}>
            Pin
          </Button>
          <Button kind="small" label={`Verify ${ending}`} onClick={verify}>
            Verify
          </Button>
          <Button kind="small" label={`Export ${ending}`} onClick={() => exportTables(ending)}>
            Export
          </Button>
          <Button kind="small" label={`Remove ${ending}`} onClick={remove}>
            Remove
          </Button>
        </div>
      </div>
    </li>
  );
}
