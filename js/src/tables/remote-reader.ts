import type { Mirror } from '../mirror/mirror.js';
import { joinNear, withHeader } from '../mirror/ranges.js';
import type { FileRange, RangeRead } from '../rpc/protocol.js';
import type { Entry } from '../store/parts.js';
import { overlap, uncovered } from '../store/range-cache.js';
import { abortable, ignore, notify } from '../util/async.js';
import { sum } from '../util/bytes.js';
import { distinct } from '../util/table-id.js';
import { progressOf, waitingForMirror } from './progress.js';
import { manifestOf, watchMirror } from './slow-mirror.js';
import type { ObtainOptions, Sources } from './sources.js';

/** A range that is on its way. It goes on if its caller leaves, since others may be waiting for it too. */
type Fetching = FileRange & { done: Promise<RangeRead[]> };

/** Reads tables that are not stored straight from a mirror, a few ranges at a time: the policy `pages`. */
export class RemoteReader {
  private readonly fetching = new Set<Fetching>();

  constructor(private readonly sources: Sources) {}

  /**
   * One round: it asks for all of `wants` together, and for as many of `ahead` as the mirror has. It gives the ranges
   * that it fetched. The others were kept or were on their way already, and are now on the device.
   */
  async read(mirror: Mirror, wants: FileRange[], ahead: FileRange[], options: ObtainOptions): Promise<RangeRead[]> {
    const { store } = this.sources;
    const { signal, onProgress } = options;
    const table = wants[0]?.table ?? '';
    const watch = { onWaiting: () => notify(onProgress, waitingForMirror(table)) };
    const manifest = await manifestOf(mirror, table, options);
    const lacking = wants.find((want) => !manifest.has(want.table));
    if (lacking) throw mirror.lacks(lacking.table);

    const all = [...wants, ...ahead].filter((want) => !store.has(want.table));
    const entries = distinct(all.map((want) => want.table)).flatMap((name) => manifest.get(name) ?? []);
    const stale = entries.filter((entry) => store.ranges.isStale(entry)).map((entry) => entry.table);
    if (stale.length > 0) await store.dropRanges(stale);
    const awaited = [...this.fetching].filter((range) => wants.some((want) => overlap(range, want)));
    const started = entries.flatMap((entry) => {
      const covered = [...store.ranges.of(entry.table), ...this.fetching];
      const gaps = all
        .filter((want) => want.table === entry.table)
        .flatMap((want) => uncovered(withHeader(want), covered));
      return joinNear(gaps).map((range) => this.fetch(mirror, entry, range));
    });

    const began = performance.now();
    const bytesTotal = sum(started, ({ start, end }) => end - start);
    let bytesDone = 0;
    return watchMirror(mirror, watch, signal, async (signal, advance) => {
      const arriving = started.map(async (range) => {
        // A range that was only expected is not worth failing for.
        const isWanted = wants.some((want) => overlap(range, want));
        const read = await abortable(isWanted ? range.done : range.done.catch(() => []), signal);
        bytesDone += range.end - range.start;
        const fraction = bytesDone / bytesTotal;
        advance(fraction);
        notify(onProgress, { ...progressOf(range.table, 'downloading', fraction, began), bytesDone, bytesTotal });
        return read;
      });
      const [read] = await Promise.all([Promise.all(arriving), ...awaited.map(({ done }) => done)]);
      // The cache holds these buffers until it has written them, and one part may have served several ranges.
      return distinct(read.flat()).map((range) => ({ ...range, bytes: range.bytes.slice() }));
    });
  }

  private fetch(mirror: Mirror, entry: Entry, range: FileRange): Fetching {
    const { store, writer } = this.sources;
    const done = mirror
      .readRange(entry, range)
      .then((read) => {
        const fresh = read.filter((piece) => uncovered(piece, store.ranges.of(piece.table)).length > 0);
        void store.ranges
          .keep(entry, mirror.address, fresh, () => writer.roomLeft())
          .then(() => store.changes.emit([]));
        return read;
      })
      .finally(() => this.fetching.delete(fetching));
    const fetching = { ...range, done };
    done.catch(ignore);
    this.fetching.add(fetching);
    return fetching;
  }
}
