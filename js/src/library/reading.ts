import { TablebaseError } from '../errors.js';
import type { Keeper } from './keeper.js';
import { type Bytes, isIntact, join, locatePage, type Range, wholePart } from './parts.js';
import type { TableRecord } from './stores/ledger.js';
import type { Catalogue, PageWant, TableId } from './types.js';

interface Piece {
  record: TableRecord;
  range: Range;
}

/** `undefined` if a part has gone, in which case its table is dropped so that it can be got again. */
async function readPieces(keeper: Keeper, pieces: readonly Piece[]): Promise<Bytes[] | undefined> {
  const found = await keeper.store.read(pieces.map((piece) => piece.range));
  if (found.every((data) => data !== undefined)) {
    for (const record of new Set(pieces.map((piece) => piece.record))) keeper.activity.noteRead(record.table);
    return found;
  }
  await keeper.refresh();
  // Looks again, since another tab may have been putting the same table back.
  await dropUnless(keeper, [...new Set(pieces.filter((_, i) => !found[i]).map((piece) => piece.record.table))], () =>
    Promise.resolve(true),
  );
  return undefined;
}

/** All pages in one read, or `undefined` unless all their tables are stored. A page past the end is empty. */
export async function readPages(keeper: Keeper, wants: readonly PageWant[]): Promise<Bytes[] | undefined> {
  const pieces: (Piece | undefined)[] = [];
  for (const { table, page } of wants) {
    const record = keeper.ledger.tables.get(table);
    if (!record) return undefined;
    const range = locatePage(record, page);
    pieces.push(range && { record, range });
  }
  const found = await readPieces(
    keeper,
    pieces.filter((piece) => piece !== undefined),
  );
  let next = 0;
  return found && pieces.map((piece) => (piece && found[next++]) || new Uint8Array());
}

export async function readFile(keeper: Keeper, table: TableId): Promise<Bytes | undefined> {
  const record = keeper.ledger.tables.get(table);
  if (!record) return undefined;
  const found = await readPieces(
    keeper,
    record.parts.map((part) => ({ record, range: wholePart(part) })),
  );
  return found && (found.length === 1 ? found[0] : join(found));
}

/** The parts of a table, or `undefined` if one does not match its hash. */
export async function readIntact(keeper: Keeper, record: TableRecord): Promise<Bytes[] | undefined> {
  const pieces = await keeper.store.read(record.parts.map(wholePart));
  for (const [i, part] of record.parts.entries()) if (!(await isIntact(part, pieces[i]))) return undefined;
  return pieces.filter((piece) => piece !== undefined);
}

async function dropUnless(
  keeper: Keeper,
  tables: readonly TableId[],
  isSound: (table: TableId, pieces: Bytes[]) => Promise<boolean>,
): Promise<TableId[]> {
  const damaged: TableRecord[] = [];
  for (const table of tables) {
    const record = keeper.ledger.tables.get(table);
    if (!record) continue;
    const pieces = await readIntact(keeper, record);
    if (!pieces || !(await isSound(table, pieces))) damaged.push(record);
  }
  await keeper.drop(damaged);
  return damaged.map((record) => record.table);
}

/**
 * Removes those of the suspects that are damaged. The hashes are checked first: they tell a damaged
 * version field from a file that really is of a newer format, and such a file is kept.
 */
export function dropDamaged(keeper: Keeper, catalogue: Catalogue, suspects: readonly TableId[]): Promise<TableId[]> {
  return dropUnless(keeper, [...new Set(suspects)], (table, pieces) =>
    catalogue.check(join(pieces)).then(
      (found) => found === table,
      (error) => !(error instanceof TablebaseError && error.code === 'corrupt-table'),
    ),
  );
}

/** Throws unless a file that came from outside is a sound table, and the one it is listed as. */
export async function checkArrival(catalogue: Catalogue, table: TableId, file: Bytes, source: string): Promise<void> {
  let found: TableId;
  try {
    found = await catalogue.check(file);
  } catch (cause) {
    if (!(cause instanceof TablebaseError)) throw cause;
    throw new TablebaseError(cause.code, `${table} from ${source} cannot be used: ${cause.message}`, { cause });
  }
  if (found !== table) throw new TablebaseError('corrupt-table', `What ${source} lists as ${table} is ${found}.`);
}
