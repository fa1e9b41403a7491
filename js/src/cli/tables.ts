// The commands that change or show what is stored.
import { openAsBlob } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename } from 'node:path';
import type { Command } from 'commander';
import type { Metric, StoredTable } from '../node.js';
import { saveFile } from './files.js';
import { columns, formatBytes, formatSeconds, plural } from './format.js';
import { metricsOption, wholeNumber } from './options.js';
import { type Session, UsageError, withSession } from './session.js';

const ENDINGS = 'such as KRPvKR, or a set: 3, 4, 5 or common';

const bytesOf = (tables: { bytes: number }[]) => tables.reduce((sum, table) => sum + table.bytes, 0);
const summary = (tables: { bytes: number }[]) => `${plural(tables.length, 'table')}, ${formatBytes(bytesOf(tables))}`;

function without(tables: StoredTable[], others: StoredTable[]): StoredTable[] {
  const names = new Set(others.map(({ table }) => table));
  return tables.filter(({ table }) => !names.has(table));
}

async function build(session: Session, names: string[], options: { metrics?: Metric[]; men?: number; plan?: boolean }) {
  const { tablebase, request } = session;
  const endings = options.men ? [...names, String(options.men)] : names;
  if (endings.length === 0) throw new UsageError('Name an ending such as KRPvKR, a set such as common, or --men 4.');
  // The library takes a FEN only by itself.
  const subject = endings.length === 1 ? String(endings[0]) : endings;
  const wanted = { ...request, metrics: options.metrics };

  if (options.plan) {
    const plan = await tablebase.plan(subject, wanted);
    const rows = plan.missing.map((step) => [
      step.action,
      step.table,
      formatBytes(step.bytes),
      formatSeconds(step.seconds),
    ]);
    const total = `About ${summary(plan.missing)}, in ${formatSeconds(plan.seconds)} with ${formatBytes(plan.memory)} of memory.`;
    return session.print(plan, () => (rows.length > 0 ? `${columns('llrr', rows)}\n${total}` : 'Nothing is missing.'));
  }

  const before = await tablebase.list();
  const start = performance.now();
  await tablebase.ensure(subject, wanted);
  const seconds = (performance.now() - start) / 1000;
  const added = without(await tablebase.list(), before);
  await session.print({ tables: added.map(({ table }) => table), bytes: bytesOf(added), seconds }, () =>
    added.length > 0 ? `Added ${summary(added)}, in ${formatSeconds(seconds)}.` : 'Every table was already stored.',
  );
}

async function list(session: Session): Promise<void> {
  const tables = await session.tablebase.list();
  const row = ({ table, bytes, origin, source, lastUsed, pinned }: StoredTable) => [
    table,
    formatBytes(bytes),
    source ? `${origin} from ${source}` : origin,
    new Date(lastUsed).toISOString().slice(0, 10),
    pinned ? 'pinned' : '',
  ];
  await session.print(tables, () =>
    tables.length > 0
      ? `${columns('lrlll', [['Table', 'Size', 'Origin', 'Last used'], ...tables.map(row)])}\n${summary(tables)}.`
      : 'No tables are stored.',
  );
  const { notice, partial } = await session.tablebase.storage();
  if (partial) session.note(`Pages read from a mirror are kept of ${summary(partial)}. build completes a table.`);
  if (notice) session.note(notice);
}

async function remove(session: Session, endings: string[], options: { metrics?: Metric[] }): Promise<void> {
  const before = await session.tablebase.list();
  await session.tablebase.remove(endings, options);
  const removed = without(before, await session.tablebase.list());
  await session.print({ tables: removed.map(({ table }) => table) }, () => `Removed ${summary(removed)}.`);
}

function pinning(change: 'pin' | 'unpin') {
  return async (session: Session, endings: string[], options: { metrics?: Metric[] }): Promise<void> => {
    await session.tablebase[change](endings, options);
    const pinned = (await session.tablebase.list()).filter((table) => table.pinned);
    await session.print({ pinned: pinned.map(({ table }) => table) }, () => `Now pinned: ${summary(pinned)}.`);
  };
}

async function exportArchive(session: Session, file: string, endings: string[]): Promise<void> {
  const { tablebase, request } = session;
  let bytes = 0;
  async function* stream() {
    for await (const piece of tablebase.exportStream(endings.length > 0 ? endings : undefined, request)) {
      bytes += piece.length;
      yield piece;
    }
  }
  await saveFile(file, { stream }, request.signal);
  await session.print({ file, bytes }, () => `Wrote ${file}, ${formatBytes(bytes)}.`);
}

async function importArchive(session: Session, file: string): Promise<void> {
  // `openAsBlob` does not say why it cannot open a path.
  if (!(await stat(file)).isFile()) throw new UsageError(`${file} is not a file.`);
  const tables = await session.tablebase.import(new File([await openAsBlob(file)], basename(file)), session.request);
  await session.print({ tables }, () => `Imported ${plural(tables.length, 'table')}.`);
}

export function addBuildCommand(program: Command): void {
  program
    .command('build')
    .description('build or fetch endings, and the tables they depend on')
    .argument('[ending...]', `${ENDINGS}; or one FEN`)
    .addOption(metricsOption('the tables to build (default: wdl,dtz,dtm)'))
    .option('--men <count>', 'every ending of up to this many men', wholeNumber(3, 5))
    .option('--plan', 'only say what is missing, and estimate its cost')
    .action(withSession(build));
}

export function addStorageCommands(program: Command): void {
  program.command('list').description('show the stored tables').action(withSession(list));
  const changes = [
    ['remove', 'delete the tables of endings', remove],
    ['pin', 'keep endings from being evicted', pinning('pin')],
    ['unpin', 'let endings be evicted again', pinning('unpin')],
  ] as const;
  for (const [name, description, action] of changes) {
    const command = program.command(name).description(description).argument('<ending...>', ENDINGS);
    command.addOption(metricsOption('only these')).action(withSession(action));
  }

  const archive = program.command('archive').description('carry tables to another device as one file');
  archive
    .command('export')
    .description('write stored tables to a file')
    .argument('<file>')
    .argument('[ending...]', 'with none, every stored table')
    .action(withSession(exportArchive));
  archive
    .command('import')
    .description('store the tables of a file')
    .argument('<file>')
    .action(withSession(importArchive));
}
