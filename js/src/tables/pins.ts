// Pinning a table pins all that it needs. The index records who asked for what, so that unpinning one ending frees
// only the tables that nothing else was pinned for.
import type { Draft, PinRequest } from '../store/store-index.js';
import type { TableId } from '../util/table-id.js';

/** Says what each of these tables needs for its ending to be played out. */
export type RequestsFor = (tables: TableId[]) => Promise<PinRequest[]>;

const neededBy = (requests: readonly PinRequest[]): Set<TableId> => new Set(requests.flatMap(({ needs }) => needs));

/**
 * The requests that still hold. Pins that none of them explains come from a store that recorded no requests, or
 * outlived the table that they were for. Those that no other such pin needs are taken to be the user's own.
 */
async function currentRequests({ pins, pinRequests }: Draft, requestsFor: RequestsFor): Promise<PinRequest[]> {
  const recorded = pinRequests.filter(({ table }) => pins.has(table));
  const explained = neededBy(recorded);
  const guessed = await requestsFor([...pins].filter((table) => !explained.has(table)));
  const forOthers = new Set(guessed.flatMap(({ table, needs }) => needs.filter((need) => need !== table)));
  return [...recorded, ...guessed.filter(({ table }) => !forOthers.has(table))];
}

export async function pin(draft: Draft, added: readonly PinRequest[], requestsFor: RequestsFor): Promise<void> {
  const byTable = new Map<TableId, PinRequest>();
  for (const request of [...(await currentRequests(draft, requestsFor)), ...added]) {
    const needs = [...neededBy([request, byTable.get(request.table) ?? request])];
    byTable.set(request.table, { table: request.table, needs });
  }
  draft.pinRequests = [...byTable.values()];
  for (const table of neededBy(added)) draft.pins.add(table);
}

/** `singles` are the tables that were named one by one, as a list of the stored tables names them. */
export async function unpin(draft: Draft, named: TableId[], singles: TableId[], requestsFor: RequestsFor) {
  const requests = await currentRequests(draft, requestsFor);
  const freed = neededBy(requests.filter(({ table }) => named.includes(table)));
  // Such a list cannot name a pin on a table that was never stored, so that pin does not hold the others back.
  draft.pinRequests = requests
    .filter(({ table }) => !named.includes(table))
    .map(({ table, needs }) => ({
      table,
      needs: needs.filter((need) => draft.tables.has(table) || !singles.includes(need)),
    }));
  const kept = neededBy(draft.pinRequests);
  for (const table of [...freed, ...named]) if (!kept.has(table)) draft.pins.delete(table);
}
