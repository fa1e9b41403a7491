// The methods that work on whole tables, each in a workshop of its own.
import type { Bytes } from '../channel/protocol.js';
import { TablebaseError } from '../errors.js';
import type { TableId } from '../library/types.js';
import type { RequestOptions, SearchOptions } from '../options.js';
import type { Found, Histogram, Zugzwang } from '../results.js';
import type { Tablebase } from '../tablebase.js';
import type { ScanOrder } from '../worker/scan.js';
import type { Call } from './call.js';
import * as check from './check.js';
import type { Session } from './session.js';
import type { Job, Lease } from './workshops.js';

const USUAL_SAMPLE = 20_000;
/** What an analysis takes besides its tables: mostly decoded rows. */
const WORKING_BYTES = 64 * 1024 * 1024;
const SIDES = ['white', 'black'] as const;

/** Gets the tables of an analysis, whose progress is then reported under the name of `subject`. */
export async function prepare({ desk }: Session, call: Call, subject: TableId, tables: TableId[]): Promise<Job> {
  await call.obtain(tables);
  const facts = await desk.catalogue.describe(tables);
  call.beginAnalysis(subject);
  let done = 0;
  return {
    isAnalysis: true,
    tables,
    bytes: facts.reduce((sum, { bytes }) => sum + bytes, WORKING_BYTES),
    load: (table) => call.readFile(table),
    signal: call.signal,
    onProgress(_isCompressing, fraction) {
      done = Math.max(done, fraction);
      call.analysed(done);
    },
  };
}

function rangeOf(distance: SearchOptions['distance']): object | undefined {
  if (distance === undefined || distance === null) return undefined;
  const ends =
    typeof distance !== 'object'
      ? [distance, distance]
      : 'length' in distance
        ? distance
        : [distance.min, distance.max];
  const [min, max] = ends.map((end) => (end === Infinity ? undefined : check.count('distance', end)));
  return check.given({ min, max });
}

const filterOf = (options: SearchOptions): object =>
  check.given({
    outcome: check.choice('outcome', options.outcome, ['win', 'cursed-win', 'draw', 'blessed-loss', 'loss']),
    turn: check.choice('turn', options.turn, SIDES),
    distance: rangeOf(options.distance),
    metric: check.choice('metric', options.metric, check.DISTANCES),
    squares: check.texts('squares', options.squares),
    onlyMove: check.flag('onlyMove', options.onlyMove),
    rule50: check.flag('rule50', options.rule50),
    limit: check.count('limit', options.limit),
  });

const histogram = (counts: { win: [number, number][]; loss: [number, number][]; draw: number }): Histogram => ({
  win: Object.fromEntries(counts.win),
  loss: Object.fromEntries(counts.loss),
  draw: counts.draw,
});

/** The batches of a scan. After a repair it starts again, and passes over those that it has given. */
async function* scan<Batch>(session: Session, options: RequestOptions, orderFor: () => Promise<ScanOrder>) {
  const call = session.begin(options);
  let given = 0;
  try {
    const order = await call.run(orderFor);
    const subject = order.kind === 'flat' ? order.table : `${order.ending}.wdl`;
    const tables = await call.run(() => session.analyst.look('tablesToScan', order));
    for (;;) {
      const lease: Lease = await call.run(async () =>
        session.workshops.lease(await prepare(session, call, subject, tables)),
      );
      try {
        const fileName = await lease.worker.call('openScan', order);
        for (let index = 0; ; index++) {
          const { batch, fraction } = await lease.worker.call('nextBatch');
          call.analysed(batch === null ? 1 : fraction);
          if (batch === null) return await lease.handBack();
          if (index < given) continue;
          given++;
          yield { batch: batch as Batch, fileName };
        }
      } catch (error) {
        if (!(await call.repair(error))) throw error;
      } finally {
        lease.end();
      }
    }
  } finally {
    call.end();
  }
}

export function analysisMethods(session: Session) {
  const { desk, analyst, library, workshops } = session;

  async function canonical(name: string): Promise<string> {
    const ending = await desk.catalogue.canonical(check.ending(name));
    if (ending !== 'KvK') return ending;
    throw new TablebaseError('invalid-material', 'Two bare kings always draw, and have no table.');
  }

  return {
    stats: (name, given) =>
      session.run(given, async (call, options) => {
        const metric = check.choice('metric', options.metric, check.DISTANCES) ?? 'dtz';
        const ending = await canonical(name);
        call.along = async () => [`${ending}.wdl`];
        const counts = await desk.ask(call, 'stats', `${ending}.${metric}`);
        const longest = counts.longest.map(([fen, plies]) => ({ fen, plies }));
        return { white: histogram(counts.white), black: histogram(counts.black), longest };
      }),

    verify: (name, given) =>
      session.run(given, async (call, options) => {
        const ending = await canonical(name);
        const stored = (await library.list()).filter((table) => table.ending === ending).map(({ metric }) => metric);
        const asked = options.sample ?? (/^K\wvK(-|$)/.test(ending) ? 'all' : USUAL_SAMPLE);
        const checks = check.given({
          metrics: check.metrics(options.metrics) ?? stored,
          sample: asked === 'all' ? undefined : check.count('sample', asked, 1),
          seed: check.seed(options.seed),
        });
        const job = await prepare(session, call, `${ending}.wdl`, await analyst.look('tablesToVerify', ending, checks));
        const report = await workshops.run(job, (worker) => worker.call('verify', ending, checks));
        return { ending, ok: report.errors === 0, ...report };
      }),

    async *zugzwangs(name, given) {
      const order = async (): Promise<ScanOrder> => ({ kind: 'zugzwangs', ending: await canonical(name) });
      for await (const { batch } of scan<Zugzwang[]>(session, check.options(given), order)) yield* batch;
    },

    async *search(name, given) {
      const options = check.options(given);
      const filter = filterOf(options);
      const order = async (): Promise<ScanOrder> => ({ kind: 'search', ending: await canonical(name), filter });
      for await (const { batch } of scan<Found[]>(session, options, order)) yield* batch;
    },

    sample: (name, given) =>
      session.run(given, async (call, options) => {
        const [filter, seed] = [filterOf(options), check.seed(options.seed ?? Math.random()) ?? 0];
        const ending = await canonical(name);
        const tables = await analyst.look('tablesToScan', { kind: 'search', ending, filter });
        const job = await prepare(session, call, `${ending}.wdl`, tables);
        return workshops.run(job, (worker) => worker.call('sample', ending, filter, seed));
      }),

    async exportFlat(name, given) {
      const options = check.options(given);
      const metric = check.choice('metric', options.metric, check.METRICS) ?? 'dtm';
      const isWhite = check.choice('turn', options.turn, SIDES) !== 'black';
      const order = async (): Promise<ScanOrder> => ({
        kind: 'flat',
        table: `${await canonical(name)}.${metric}`,
        isWhite,
      });
      // A blob for each chunk lets the browser move them to disk as they come.
      const chunks: Blob[] = [];
      let fileName = '';
      for await (const step of scan<Bytes>(session, options, order)) {
        chunks.push(new Blob([step.batch]));
        fileName = step.fileName;
      }
      return new File(chunks, fileName, { type: 'application/octet-stream' });
    },
  } satisfies Partial<Tablebase>;
}
