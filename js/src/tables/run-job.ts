// What a job of the queue does: it builds or downloads tables, and stores them.
import { TablebaseError } from '../errors.js';
import { downloadSeconds } from '../mirror/mirror.js';
import type { ReadPart } from '../rpc/protocol.js';
import { partsOf, sameContents, split } from '../store/parts.js';
import { notStored, TableLostError } from '../store/table-store.js';
import { checkAborted, ignore } from '../util/async.js';
import { type Bytes, MIB, sum } from '../util/bytes.js';
import { endingOf, metricOf, type TableId, wdlFirst } from '../util/table-id.js';
import { buildSecondsOf } from './planner.js';
import type { Job } from './queue.js';
import { watchMirror } from './slow-mirror.js';
import type { Sources } from './sources.js';

/** The next job starts while tables are being stored, unless this much is waiting to be. */
const MAX_BACKLOG_BYTES = 96 * MIB;

/** Gets a job's tables, unless another tab or process has stored them by now. */
export async function runJob(sources: Sources, job: Job, signal: AbortSignal): Promise<void> {
  const { store } = sources;
  await store.refresh();
  checkAborted(signal);
  for (const table of job.task.tables) if (store.has(table)) job.deliver(table);
  const tables = wdlFirst(job.task.tables).filter((table) => !store.has(table));
  const [table] = tables;
  if (table === undefined) return;
  await (job.task.action === 'fetch' ? download(sources, table, job, signal) : build(sources, tables, job, signal));
}

/** Throws unless a file that came from outside is a sound table, and the one that it is listed as. */
export async function checkFile({ catalogue }: Sources, table: TableId, read: ReadPart, source: string): Promise<void> {
  const found = await catalogue.check(read).catch((cause) => {
    if (!(cause instanceof TablebaseError)) throw cause;
    throw new TablebaseError(cause.code, `${table} from ${source} cannot be used: ${cause.message}`, { cause });
  });
  if (found !== table) throw new TablebaseError('corrupt-table', `What ${source} lists as ${table} is ${found}.`);
}

function beginStoring({ writer }: Sources, job: Job, bytes: number): void {
  job.report('storing', 1);
  if (writer.backlog + bytes < MAX_BACKLOG_BYTES) job.leaveTurn();
}

async function build(sources: Sources, tables: TableId[], job: Job, signal: AbortSignal): Promise<void> {
  const { store, writer, pool } = sources;
  job.report('solving', 0);
  const { inputs } = job.task;
  const before = store.index.tables;
  const files = await pool.build(endingOf(tables[0] as TableId), tables.map(metricOf), {
    kind: job.runsAlone || pool.smallBuildsAtOnce === 1 ? 'large' : 'small',
    isBuild: true,
    tables: inputs,
    load: (input) => store.readFile(input),
    bytes: job.task.memory + store.bytesOf(inputs),
    signal,
    onProgress: (isCompressing, fraction) => job.report(isCompressing ? 'compressing' : 'solving', fraction),
  });

  // An input that has gone meanwhile may have been a wrong one, which `verify` has removed.
  await store.refresh();
  const lost = inputs.find((input) => !sameContents(before.get(input), store.index.tables.get(input)));
  if (lost) throw new TableLostError(lost);

  // From here on cancelling is not looked at: a finished table is kept.
  beginStoring(
    sources,
    job,
    sum(files, (file) => file.length),
  );
  const release = store.usage.hold(tables);
  try {
    for (const [index, table] of tables.entries()) {
      const file = files[index] as Bytes;
      const entry = await split(table, file);
      await writer.add({ entry, read: partsOf(entry, file), origin: 'built', source: null, cost: job.task.seconds });
      job.deliver(table);
    }
  } finally {
    release();
  }
}

async function download(sources: Sources, table: TableId, job: Job, signal: AbortSignal): Promise<void> {
  const { store, writer, mirror } = sources;
  if (!mirror) throw notStored(table);
  const canBuild = (): boolean => [...job.waiters.keys()].every((waiter) => waiter.canBuild);
  if (mirror.seemsDown && canBuild()) {
    throw new TablebaseError('network', `Could not fetch ${table}: ${mirror.name} is not answering.`);
  }
  job.report('downloading', 0);
  const { downloads } = store.backend;
  const buildSeconds = buildSecondsOf(sources, [table]);
  const watch = {
    onWaiting: () => job.report('downloading', job.fraction, true),
    buildSeconds: async () => (canBuild() ? buildSeconds() : Infinity),
  };
  const { entry, file } = await watchMirror(mirror, watch, signal, async (signal, advance) => {
    const entry = (await mirror.manifest(signal)).get(table);
    if (!entry) throw mirror.lacks(table);
    await writer.checkRoom(entry);
    const file = await mirror.download(entry, downloads, signal, (fraction) => {
      advance(fraction);
      job.report('downloading', fraction);
    });
    return { entry, file };
  });
  try {
    await checkFile(sources, table, partsOf(entry, file), mirror.name);
    beginStoring(sources, job, entry.bytes);
    const cost = downloadSeconds(entry.bytes);
    await writer.add({ entry, read: partsOf(entry, file), origin: 'fetched', source: mirror.address, cost });
    job.deliver(table);
  } finally {
    if (entry.parts.length > 1) await downloads.delete(entry.parts.map((part) => part.hash)).catch(ignore);
  }
}
