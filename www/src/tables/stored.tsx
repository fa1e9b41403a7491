import type { Metric, StoredTable } from 'endgame-tablebase';
import { useState } from 'preact/hooks';
import { storedTables, tablebase } from '../app/tablebase';
import { endingSearch } from '../endings/search';
import { Button, download, FileButton, TextField } from '../ui/controls';
import { bytes, plural } from '../ui/format';
import { Card } from '../ui/page';
import { Paged } from '../ui/paged';
import { Origins } from './origins';
import { request } from './requests';

const PAGE = 12;
const VERIFIED_POSITIONS = 5000;
const day = new Intl.DateTimeFormat('en', { dateStyle: 'medium' });
const namesOf = (tables: StoredTable[]) => tables.map(({ table }) => table);
const sizeOf = (tables: StoredTable[]) => bytes(tables.reduce((sum, table) => sum + table.bytes, 0));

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
    await (await tablebase).unpin(namesOf(tables));
    return 'No table is pinned now.';
  });
}

function removeAll(tables: StoredTable[]) {
  if (!confirm(`Remove ${plural(tables.length, 'table')}, pinned ones included?`)) return;
  request('Remove', async () => {
    await (await tablebase).remove(namesOf(tables));
    return `Removed ${plural(tables.length, 'table')}.`;
  });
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
          <Button disabled={!tables.some(({ pinned }) => pinned)} onClick={() => unpinAll(tables)}>
            Unpin all
          </Button>
          <Button disabled={tables.length === 0} onClick={() => removeAll(tables)}>
            Remove all
          </Button>
        </div>
      </div>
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
      await tb[pinned ? 'unpin' : 'pin'](ending);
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
      if (message) throw new Error(message);
      return `${ending} is sound in a random sample of ${plural(positions, 'position')}.`;
    });
  const remove = () =>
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
