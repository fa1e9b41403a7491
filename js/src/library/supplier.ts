import { TablebaseError } from '../errors.js';
import type { Intake } from './intake.js';
import type { Job } from './job.js';
import type { Keeper } from './keeper.js';
import type { Turn } from './lane.js';
import { downloadSeconds, type Mirror } from './mirror.js';
import { verdictsFirst } from './names.js';
import { type Bytes, MIB, split } from './parts.js';
import { checkArrival, dropDamaged, readFile } from './reading.js';
import type { Builder, Catalogue, TableFile, TableId } from './types.js';
import { checkAborted, ignore } from './waiting.js';

/** The next job starts while tables are being stored, unless this much is waiting to be. */
const MAX_BACKLOG_BYTES = 96 * MIB;

/** What a library is made of. */
export interface Sources {
  keeper: Keeper;
  intake: Intake;
  catalogue: Catalogue;
  builder: Builder;
  mirror: Mirror | undefined;
}

export const notStored = (table: TableId): TablebaseError =>
  new TablebaseError('missing-table', `The table ${table} is not stored. Build or fetch it first.`, { table });

/** Builds or fetches a job's tables, unless another tab or process has stored them by now. */
export async function supply(sources: Sources, job: Job, turn: Turn): Promise<void> {
  const { keeper, intake } = sources;
  await keeper.refresh();
  checkAborted(turn.signal);
  for (const table of job.tables) if (keeper.has(table)) job.deliver(table);
  const tables = verdictsFirst(job.tables).filter((table) => !keeper.has(table));
  const [table] = tables;
  if (table === undefined) return;

  const beginStoring = (bytes: number): void => {
    job.report('storing', 1);
    if (intake.backlog + bytes < MAX_BACKLOG_BYTES) turn.leave();
  };
  if (job.action === 'fetch') return fetchTable(sources, table, job, turn.signal, beginStoring);

  // From here on cancelling is not looked at: a finished table is kept.
  const files = await solve(sources, tables, job, turn.signal);
  beginStoring(files.reduce((bytes, { file }) => bytes + file.length, 0));
  const release = keeper.activity.hold(tables);
  try {
    for (const table of tables) {
      const built = files.find((file) => file.table === table);
      if (!built) throw new TablebaseError('missing-table', `Building ${table} gave no table.`);
      await intake.add({ entry: await split(built), file: built.file, origin: 'built', cost: job.seconds });
      job.deliver(table);
    }
  } finally {
    release();
  }
}

async function solve(sources: Sources, tables: TableId[], job: Job, signal: AbortSignal): Promise<TableFile[]> {
  const { keeper, catalogue, builder } = sources;
  const inputs = [...job.inputs];
  const load = async (input: TableId): Promise<Bytes> => {
    const file = await readFile(keeper, input);
    if (!file) throw notStored(input);
    return file;
  };
  job.report('solving', 0);
  try {
    checkAborted(signal);
    return await builder.build({
      tables,
      inputs,
      isSmall: !job.runsAlone,
      load,
      signal,
      onProgress: (phase, fraction) => {
        if (!signal.aborted && job.phase !== 'storing') job.report(phase, fraction);
      },
    });
  } catch (error) {
    // A request that finds an input gone gets it again and asks once more.
    if (error instanceof TablebaseError && (error.code === 'corrupt-table' || error.code === 'unsupported')) {
      await dropDamaged(keeper, catalogue, inputs);
    }
    throw error;
  }
}

async function fetchTable(
  { keeper, intake, catalogue, mirror }: Sources,
  table: TableId,
  job: Job,
  signal: AbortSignal,
  beginStoring: (bytes: number) => void,
): Promise<void> {
  if (!mirror) throw notStored(table);
  if (mirror.isResting && [...job.waiters].every((waiter) => waiter.canBuild)) {
    throw new TablebaseError('network', `Could not fetch ${table}: ${mirror.name} is not answering.`);
  }
  const { downloads } = keeper.store;
  job.report('downloading', 0);
  const { entry, file } = await mirror.download({
    table,
    downloads,
    signal,
    approve: (entry) => intake.checkRoom(entry),
    onProgress: (fraction) => job.report('downloading', fraction),
  });
  try {
    await checkArrival(catalogue, table, file, mirror.name);
    beginStoring(entry.bytes);
    await intake.add({ entry, file, origin: 'fetched', cost: downloadSeconds(entry.bytes) });
  } finally {
    if (entry.parts.length > 1) await downloads.delete(entry.parts.map((part) => part.hash)).catch(ignore);
  }
}
