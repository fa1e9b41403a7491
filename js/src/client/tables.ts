// The methods that look after the stored tables.
import { TablebaseError } from '../errors.js';
import { endingOf, metricOf } from '../library/names.js';
import { isSet } from '../library/sets.js';
import type { TableId } from '../library/types.js';
import type { Endings, Metric, PlanOptions } from '../options.js';
import type { Tablebase } from '../tablebase.js';
import * as check from './check.js';
import { valuesOf } from './positions.js';
import type { Session } from './session.js';

/** A FEN has slashes, also when it is part of a link, and no name of an ending has. */
const isFen = (subject: unknown): subject is string => typeof subject === 'string' && /\/|%2f/i.test(subject);

const tablesOf = (endings: string[], metrics: readonly Metric[]): TableId[] =>
  endings.flatMap((ending) => metrics.map((metric) => `${ending}.${metric}`));

const allUnless = (metrics: readonly Metric[] | undefined) => check.metrics(metrics) ?? check.METRICS;

const listening = <T>(listener: T): T =>
  typeof listener === 'function' ? listener : check.refuse('A listener', 'a function', listener);

export function tableMethods(session: Session) {
  const { desk, analyst, library, platform } = session;

  /** Tells names of single tables from those of endings and sets, and makes them all canonical. */
  async function read(subject: Endings): Promise<{ tables: TableId[]; endings: string[] }> {
    const tables: TableId[] = [];
    const names: string[] = [];
    for (const name of check.endings(subject)) {
      const [, ending, metric] = /^(.*)\.(wdl|dt[zmc])$/i.exec(name.trim()) ?? [];
      if (ending && metric) tables.push(`${await desk.catalogue.canonical(ending)}.${metric.toLowerCase()}`);
      else names.push(name);
    }
    return { tables, endings: await library.endings(names) };
  }

  async function named(subject: Endings, metrics: readonly Metric[]): Promise<TableId[]> {
    const { tables, endings } = await read(subject);
    return [...tables, ...tablesOf(endings, metrics)];
  }

  /** Enough to play an ending out, or to read a set or a single table. Promotions lead from `common` to all 145. */
  async function reached(subject: Endings, metrics: readonly Metric[]): Promise<TableId[]> {
    const names = check.endings(subject);
    const { tables, endings } = await read(names.filter((name) => !isSet(name)));
    const all = [...(await library.endings(names.filter(isSet))), ...(await desk.look('endingsReached', endings))];
    return desk.look('tablesToRead', [...tables, ...tablesOf(all, ['wdl', ...metrics])]);
  }

  async function wanted(subject: Endings, options: PlanOptions): Promise<TableId[]> {
    const values = { ...valuesOf(options), partial: check.flag('partial', options.partial) ?? false };
    if (!isFen(subject)) return reached(subject, values.metrics);
    const fen = check.fen(subject);
    if (analyst.hasSyzygy && (await isAnswered(fen, values))) return [];
    return desk.look('tablesToProbe', fen, values);
  }

  /** Only asking shows what Syzygy files cover. */
  async function isAnswered(fen: string, values: object): Promise<boolean> {
    try {
      await session.run({ missing: 'fail' }, (call) => analyst.ask(call, 'probe', fen, values));
      return true;
    } catch (error) {
      if (error instanceof TablebaseError && error.code === 'missing-table') return false;
      throw error;
    }
  }

  return {
    endings: (names) => session.run({}, () => library.endings(check.endings(names))),

    plan: (subject, given) =>
      session.run(given, async (call, options) => library.plan(await wanted(subject, options), call.options)),

    ensure: (subject, given) =>
      session.run(given, async (call, options) => call.obtain(await wanted(subject, options))),

    list: () => session.run({}, () => library.list()),
    storage: () => session.run({}, () => library.storage()),

    remove: (endings, given) =>
      session.run(given, async (_call, { metrics }) => library.remove(await named(endings, allUnless(metrics)))),

    pin: (endings, given) =>
      session.run(given, async (_call, { metrics }) => library.pin(await reached(endings, allUnless(metrics)))),

    // What an ending that stays pinned leads to stays pinned as well.
    unpin: (endings, given) =>
      session.run(given, async (_call, options) => {
        const metrics = allUnless(options.metrics);
        const freed = new Set(await reached(endings, metrics));
        const others = (await library.list()).filter(({ table, pinned }) => pinned && !freed.has(table));
        for (const metric of check.METRICS) {
          const kept = others.filter(({ table }) => metricOf(table) === metric).map(({ table }) => endingOf(table));
          for (const table of await reached(kept, [metric])) freed.delete(table);
        }
        await library.unpin([...freed, ...(await named(endings, metrics))]);
      }),

    export: (endings) =>
      session.run({}, async () => {
        const stored = (await library.list()).map(({ table }) => table);
        if (endings === undefined) return library.exportBlob(stored);
        const isStored = (table: TableId) => stored.includes(table);
        if (!(await named(endings, check.METRICS)).some(isStored)) {
          throw new TablebaseError('missing-table', 'None of those tables is stored, so there is nothing to export.');
        }
        return library.exportBlob((await reached(endings, check.METRICS)).filter(isStored));
      }),

    import: (file, given) =>
      session.run(given, ({ signal }) =>
        library.import(check.isFile(file) ? file : check.refuse('What is imported', 'a file', file), { signal }),
      ),

    addSyzygy: (files) =>
      session.run({}, async () => {
        const isList = Symbol.iterator in Object(files) || 'length' in Object(files);
        if (!isList && !check.isFile(files)) check.refuse('Syzygy files', 'a list', files);
        return analyst.addSyzygy(await platform.syzygyFiles(files));
      }),

    setMirror: (url) => library.setMirror(check.address('mirror', url)),
    queue: () => library.queue(),
    cancel: (table) => library.cancel(check.text('A table', table)),
    onQueue: (listener) => library.onQueue(listening(listener)),
    onChange: (listener) => library.onChange(listening(listener)),
  } satisfies Partial<Tablebase>;
}
