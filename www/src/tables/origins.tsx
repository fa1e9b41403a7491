import type { PartialTable, StoredTable } from 'endgame-tablebase';

function originOf(table: StoredTable | PartialTable): string {
  const origin = 'origin' in table ? table.origin : 'read';
  if (origin === 'built') return 'built on this device';
  const unknown = origin === 'imported' ? 'a file whose name is not known' : 'a mirror whose address is not known';
  return `${origin} from ${table.source ?? unknown}`;
}

/** Says where the tables of one ending came from, with a line for each place. */
export function Origins({ tables }: { tables: (StoredTable | PartialTable)[] }) {
  const metricsFrom = (origin: string) =>
    tables.filter((table) => originOf(table) === origin).map(({ table }) => table.split('.').at(-1)?.toUpperCase());
  return (
    <>
      {[...new Set(tables.map(originOf))].map((origin) => (
        <p key={origin} class="hint origin">
          {metricsFrom(origin).join(', ')} · {origin}
        </p>
      ))}
    </>
  );
}
