// The methods that work on whole tables.
import { TablebaseError } from '../errors.js';
import type { RequestOptions, SearchOptions } from '../options.js';
import type { Found, Histogram, Zugzwang } from '../results.js';
import type { ScanOrder, SearchFilter } from '../rpc/protocol.js';
import type { Tablebase } from '../tablebase.js';
import type { Bytes } from '../util/bytes.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';
import { type Emit, itemsOf } from './stream.js';

const SIDES = ['white', 'black'] as const;

function rangeOf(distance: SearchOptions['distance']): SearchFilter['distance'] {
  if (distance === undefined || distance === null) return undefined;
  const ends =
    typeof distance !== 'object'
      ? [distance, distance]
      : 'length' in distance
        ? distance
        : [distance.min, distance.max];
  const [min, max] = ends.map((end) => (end === Infinity ? undefined : check.count('distance', end)));
  return check.defined({ min, max });
}

const filterOf = (options: SearchOptions): SearchFilter =>
  check.defined({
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

/** The name under which the tables of an ending are kept. */
export async function canonicalEnding({ prober }: Session, name: string): Promise<string> {
  const ending = await prober.call('canonical', check.ending(name));
  if (ending !== 'KvK') return ending;
  throw new TablebaseError('invalid-material', 'Two bare kings always draw, and have no table.');
}

export function analysisMethods(session: Session) {
  const { prober, fullProber } = session;
  const canonical = (name: string): Promise<string> => canonicalEnding(session, name);

  /**
   * Passes over a whole table, and gives the name of the file that the scan writes, if it writes one. A scan that
   * starts again emits its batches again, with the same numbers.
   */
  async function scan<Batch>(call: Call, order: ScanOrder, emit: Emit<Batch>): Promise<string> {
    const subject = `${order.ending}.${order.kind === 'flat' ? order.metric : 'wdl'}`;
    return call.analyse(subject, await fullProber.call('tablesToScan', order), async (worker, advance) => {
      const fileName = await worker.call('openScan', order);
      for (let index = 0; ; index++) {
        const { batch, fraction } = await worker.call('nextBatch');
        advance(batch === null ? 1 : fraction);
        if (batch === null) return fileName;
        await emit(batch as Batch, index);
      }
    });
  }

  async function* positions<T>(given: RequestOptions | undefined, orderFor: () => Promise<ScanOrder>) {
    for await (const batch of itemsOf<T[]>(session, given, async (call, emit) => scan(call, await orderFor(), emit))) {
      yield* batch;
    }
  }

  return {
    stats: (name, given) =>
      session.run(given, async (call, options) => {
        const metric = check.choice('metric', options.metric, check.DISTANCES) ?? 'dtz';
        const ending = await canonical(name);
        call.options.along = async () => [`${ending}.wdl`];
        const counts = await prober.call('stats', `${ending}.${metric}`, call.readPages);
        const longest = counts.longest.map(([fen, plies]) => ({ fen, plies }));
        return { white: histogram(counts.white), black: histogram(counts.black), longest };
      }),

    zugzwangs: (name, given) =>
      positions<Zugzwang>(given, async () => ({ kind: 'zugzwangs', ending: await canonical(name) })),

    search: (name, given) =>
      positions<Found>(given, async () => ({
        kind: 'search',
        filter: filterOf(given ?? {}),
        ending: await canonical(name),
      })),

    sample: (name, given) =>
      session.run(given, async (call, options) => {
        const [filter, seed] = [filterOf(options), check.seed(options.seed ?? Math.random()) ?? 0];
        const ending = await canonical(name);
        const needed = await fullProber.call('tablesToScan', { kind: 'search', ending, filter });
        return call.analyse(`${ending}.wdl`, needed, (worker) => worker.call('sample', ending, filter, seed));
      }),

    exportFlat: (name, given) =>
      session.run(given, async (call, options) => {
        const metric = check.choice('metric', options.metric, check.METRICS) ?? 'dtm';
        const isWhite = check.choice('turn', options.turn, SIDES) !== 'black';
        // A blob for each chunk lets the browser move them to disk as they come.
        const chunks: Blob[] = [];
        const order = { kind: 'flat', ending: await canonical(name), metric, isWhite } as const;
        const fileName = await scan<Bytes>(call, order, async (chunk, index) => {
          chunks[index] = new Blob([chunk]);
        });
        return new File(chunks, fileName, { type: 'application/octet-stream' });
      }),
  } satisfies Partial<Tablebase>;
}
