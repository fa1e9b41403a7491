import type { PartialTable } from 'endgame-tablebase';
import { mirror, storage, tablebase } from '../app/tablebase';
import { Button } from '../ui/controls';
import { endingOfTable } from '../ui/cost';
import { bytes } from '../ui/format';
import { Card } from '../ui/page';
import { Paged } from '../ui/paged';
import { Origins } from './origins';
import { request } from './requests';

const PAGE = 6;
const total = (tables: PartialTable[], size: 'bytes' | 'tableBytes') =>
  bytes(tables.reduce((sum, table) => sum + table[size], 0));

/** The tables of which only some pages were read from a mirror. */
export function PartlyRead() {
  const byEnding = new Map<string, PartialTable[]>();
  for (const table of storage.value?.partial ?? []) {
    const ending = endingOfTable(table.table);
    byEnding.set(ending, [...(byEnding.get(ending) ?? []), table]);
  }
  if (byEnding.size === 0) return null;
  return (
    <Card
      title="Partly read"
      lead="These pages came from a mirror. The positions that you have seen also work offline."
    >
      <Paged class="rows" items={[...byEnding]} size={PAGE}>
        {([ending, tables]) => <Row key={ending} ending={ending} tables={tables} />}
      </Paged>
    </Card>
  );
}

function Row({ ending, tables }: { ending: string; tables: PartialTable[] }) {
  const names = tables.map(({ table }) => table);
  const complete = () =>
    request(ending, async (watch) => {
      await (await tablebase).ensure(names, {
        missing: 'fetch',
        waitForNetwork: true,
        priority: 'background',
        ...watch,
      });
      return `${ending}: ready.`;
    });
  const remove = () =>
    request(`Remove pages of ${ending}`, async () => {
      await (await tablebase).remove(names);
      return `Removed the pages of ${ending}.`;
    });

  return (
    <li>
      <div class="row">
        <div class="grow">
          <strong>{ending}</strong>{' '}
          <span class="muted">
            {total(tables, 'bytes')} of {total(tables, 'tableBytes')}
          </span>
          <Origins tables={tables} />
        </div>
        <div class="row">
          <Button kind="small" label={`Complete ${ending}`} disabled={!mirror.value} onClick={complete}>
            Complete
          </Button>
          <Button kind="small" label={`Remove pages of ${ending}`} onClick={remove}>
            Remove
          </Button>
        </div>
      </div>
    </li>
  );
}
