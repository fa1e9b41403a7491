// The methods that look after the stored tables.
import { hasCode, refuse, TablebaseError } from '../errors.js';
import type { Endings, Metric, MetricsOptions, PlanOptions } from '../options.js';
import type { ProbeSettings } from '../rpc/protocol.js';
import { writeArchive } from '../store/archive.js';
import type { Tablebase } from '../tablebase.js';
import { pin, type RequestsFor, unpin } from '../tables/pins.js';
import { onlyFetches } from '../tables/sources.js';
import { notify } from '../util/async.js';
import type { Bytes } from '../util/bytes.js';
import { endingOf, metricOf, type TableId } from '../util/table-id.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';
import { itemsOf, type Produce, streamOf } from './stream.js';

/** A FEN has slashes, also when it is part of a link, and no name of an ending has. */
const isFen = (subject: unknown): subject is string => typeof subject === 'string' && /\/|%2f/i.test(subject);

const metricsOrAll = ({ metrics }: MetricsOptions) => check.metrics(metrics) ?? check.METRICS;

const listening = <T>(listener: T): T =>
  typeof listener === 'function' ? listener : refuse('A listener', 'a function', listener);

export function tableMethods(session: Session) {
  const { prober, fullProber, tables: manager, platform } = session;
  const { store, queue } = manager;

  const named = (names: Endings, metrics: readonly Metric[]) =>
    prober.call('tablesNamed', check.endings(names), metrics);
  const reached = (names: Endings, metrics: readonly Metric[]) =>
    prober.call('tablesReached', check.endings(names), metrics);

  // A pin that this version cannot name was made by a newer one, and stands for itself alone.
  const requestsFor: RequestsFor = (tables) =>
    Promise.all(
      tables.map(async (table) => {
        const needs = await reached(endingOf(table), [metricOf(table) as Metric]).catch(() => [table]);
        return { table, needs };
      }),
    );

  async function tablesFor(subject: Endings, options: PlanOptions): Promise<TableId[]> {
    const settings = check.probeSettings(options);
    if (!isFen(subject)) return reached(subject, settings.metrics);
    const fen = check.fen(subject);
    if (fullProber.hasSyzygy && (await isAnswered(fen, settings))) return [];
    return prober.call('tablesToProbe', fen, settings);
  }

  /** DTM that was not asked for by name is not missed where it could only come from a mirror that has none. */
  async function wanted(subject: Endings, options: PlanOptions, { options: request }: Call): Promise<TableId[]> {
    const tables = await tablesFor(subject, options);
    const isSpare = (table: TableId): boolean => metricOf(table) === 'dtm' && !store.has(table);
    if (!manager.mirror || !onlyFetches(request) || options.metrics || !tables.some(isSpare)) return tables;
    const byName = isFen(subject) ? [] : await named(subject, []);
    const manifest = await manager.mirror.manifest(request.signal);
    return tables.filter((table) => !isSpare(table) || manifest.has(table) || byName.includes(table));
  }

  /** Only asking shows what Syzygy files cover. */
  const isAnswered = (fen: string, settings: ProbeSettings): Promise<boolean> =>
    session
      .run({ missing: 'fail' }, (call) => fullProber.call('probe', fen, settings, call.readPages))
      .then(
        () => true,
        (error) => (hasCode(error, 'missing-table') ? false : Promise.reject(error)),
      );

  async function toExport(names: Endings | undefined): Promise<TableId[]> {
    await store.refresh();
    if (names === undefined) return [...store.index.tables.keys()];
    if (!(await named(names, check.METRICS)).some((table) => store.has(table))) {
      throw new TablebaseError('missing-table', 'None of those tables is stored, so there is nothing to export.');
    }
    return (await reached(names, check.METRICS)).filter((table) => store.has(table));
  }

  /** Under the policy `fail`, a damaged table ends the export, where a repair would leave it out in silence. */
  function archiveOf(names: Endings | undefined): Produce<Bytes> {
    // If the call starts again it must go on with the same archive.
    let tables: TableId[] | undefined;
    return async (call, emit) => {
      tables ??= await toExport(names);
      await call.obtain(tables);
      let index = 0;
      for await (const piece of writeArchive(store, tables)) await emit(piece, index++);
    };
  }

  return {
    endings: (names) => session.run({}, () => prober.call('endings', check.endings(names))),
    list: () => session.run({}, () => store.list()),
    storage: () => session.run({}, () => manager.writer.storage()),

    plan: (subject, given) =>
      session.run(given, async (call, options) => manager.plan(await wanted(subject, options, call), call.options)),

    ensure: (subject, given) =>
      session.run(given, async (call, options) => call.obtain(await wanted(subject, options, call))),

    remove: (names, given) =>
      session.run(given, async (_call, options) => store.remove(await named(names, metricsOrAll(options)))),

    pin: (names, given) =>
      session.run(given, async (_call, options) => {
        const metrics = metricsOrAll(options);
        const added = await prober.call('pinRequests', check.endings(names), metrics.length > 0 ? metrics : ['wdl']);
        store.backend.persist?.();
        await store.update((draft) => pin(draft, added, requestsFor));
      }),

    unpin: (names, given) =>
      session.run(given, async (_call, options) => {
        const metrics = metricsOrAll(options);
        const [all, singles] = [await named(names, metrics.length > 0 ? metrics : ['wdl']), await named(names, [])];
        await store.update((draft) => unpin(draft, all, singles, requestsFor));
      }),

    export: (names) => platform.blobOf(itemsOf(session, { missing: 'fail' }, archiveOf(names))),
    exportStream: (names, given) => streamOf(session, { missing: 'fail', signal: given?.signal }, archiveOf(names)),

    import: (file, given) =>
      session.run(given, async (call) => {
        if (!check.isFile(file)) refuse('What is imported', 'a file', file);
        return manager.import('arrayBuffer' in file ? file : new Blob([file as Bytes]), call.options.signal);
      }),

    addSyzygy: (files, given) =>
      session.run(given, async (_call, options) => {
        const onWarning = check.callback('onWarning', options.onWarning) ?? session.warn;
        const isList = Symbol.iterator in Object(files) || 'length' in Object(files);
        if (!isList && !check.isFile(files)) refuse('Syzygy files', 'a list', files);
        const warn = (warning: TablebaseError) => notify(onWarning, warning);
        return fullProber.addSyzygy(await platform.syzygyFiles(files, warn), warn);
      }),

    setMirror: (url) => manager.setMirror(check.address('mirror', url)),
    mirrorTables: (given) =>
      session.run(given, async (call) => {
        if (!manager.pageMirror) throw new TablebaseError('missing-table', 'No mirror is set.');
        return [...(await manager.pageMirror.manifest(call.options.signal, 0)).keys()];
      }),
    queue: () => queue.list(),
    cancel: (table) => queue.jobFor(check.text('A table', table))?.end(),
    onQueue: (listener) => queue.changes.add(listening(listener)),
    onChange: (listener) => store.changes.add(listening(listener)),
  } satisfies Partial<Tablebase>;
}
