import type { PartialTable } from '../results.js';
import type { FileRange, RangeRead } from '../rpc/protocol.js';
import { ignore, limiter } from '../util/async.js';
import { type Bytes, sum } from '../util/bytes.js';
import { distinct, type TableId } from '../util/table-id.js';
import type { SideFiles } from './backend.js';
import type { Entry } from './parts.js';

/** A range's name says all about it, so the list of names is the only index, and no lock is needed. */
const RANGE_NAME = /^([A-Za-z0-9-]+\.[a-z0-9]+)~([0-9a-f]{16})~(\d+)~(\d+)~(\d+)~(\d+)$/;

/** The name of the file that holds the address of the mirror from which this edition of a table is read. */
const sourceName = ({ table, edition }: Kept): string => `${table}~${edition}~source`;

/** How long the list of names is trusted, though other tabs and processes may add to it. */
const LIST_LIFE_MS = 5000;

interface Kept extends FileRange {
  name: string;
  /** Tells the files of a mirror that was rebuilt from the earlier ones. */
  edition: string;
  tableBytes: number;
  written: number;
  /** Its contents, until they have been written. */
  unsaved?: Bytes | undefined;
}

const editionOf = ({ parts }: Entry): string => parts[0]?.hash.slice(0, 16) ?? '';
const sizeOf = ({ start, end, tableBytes }: Kept): number => Math.min(end, tableBytes) - start;

export const overlap = (a: FileRange, b: FileRange): boolean =>
  a.table === b.table && a.start < b.end && b.start < a.end;

/** The stretches of `want` that none of `covered` holds. */
export function uncovered(want: FileRange, covered: readonly FileRange[]): FileRange[] {
  const gaps: FileRange[] = [];
  let { start } = want;
  for (const range of covered.filter((range) => overlap(range, want)).sort((a, b) => a.start - b.start)) {
    if (range.start > start) gaps.push({ table: want.table, start, end: range.start });
    start = Math.max(start, range.end);
  }
  return start < want.end ? [...gaps, { ...want, start }] : gaps;
}

function parse(name: string): Kept | undefined {
  const [, table, edition = '', ...numbers] = RANGE_NAME.exec(name) ?? [];
  const [tableBytes = 0, start = 0, end = 0, written = 0] = numbers.map(Number);
  return table ? { name, table, edition, tableBytes, start, end, written } : undefined;
}

/**
 * The ranges of tables that were read from a mirror, kept so that they answer offline. They are not trusted: Rust
 * checks each block against its checksum whenever it reads one. They are never more than a cache, so a failure to
 * write or delete them is not reported.
 */
export class RangeCache {
  private byTable = new Map<TableId, Kept[]>();
  private readonly lastRead = new Map<TableId, number>();
  private listed = -Infinity;
  private readonly limited = limiter(1);

  constructor(private readonly files: SideFiles) {}

  of(table: TableId): readonly Kept[] {
    return this.byTable.get(table) ?? [];
  }

  async list(): Promise<PartialTable[]> {
    await this.refresh();
    const describe = async (table: TableId): Promise<PartialTable> => {
      const ranges = this.of(table);
      const address = ranges[0] && (await this.files.get(sourceName(ranges[0])).catch(ignore));
      const source = address ? new TextDecoder().decode(address) : null;
      return { table, bytes: sum(ranges, sizeOf), tableBytes: ranges[0]?.tableBytes ?? 0, source };
    };
    return Promise.all([...this.byTable.keys()].sort().map(describe));
  }

  /** The kept ranges that hold these wants, or `undefined` unless they hold all. */
  async read(wants: readonly FileRange[]): Promise<RangeRead[] | undefined> {
    const isLacking = (): boolean => wants.some((want) => uncovered(want, this.of(want.table)).length > 0);
    if (isLacking() && performance.now() - this.listed > LIST_LIFE_MS) await this.refresh();
    if (isLacking()) return undefined;
    const ranges = new Set(wants.flatMap((want) => this.of(want.table).filter((kept) => overlap(kept, want))));
    const found: RangeRead[] = [];
    for (const kept of ranges) {
      const { table, start, end } = kept;
      const bytes = kept.unsaved?.slice() ?? (await this.files.get(kept.name).catch(ignore));
      if (bytes?.length !== sizeOf(kept)) return void (await this.drop([table]));
      found.push({ table, start, end, bytes });
      this.lastRead.set(table, Date.now());
    }
    return found;
  }

  /** They can be read at once, and are written in the background. `room` is the most that all ranges may take. */
  keep(entry: Entry, source: string, ranges: readonly RangeRead[], room: () => Promise<number>): Promise<void> {
    const added = ranges.flatMap(({ table, start, end, bytes }) => {
      const kept = parse([table, editionOf(entry), entry.bytes, start, end, Date.now()].join('~'));
      return kept && bytes.length > 0 ? [{ ...kept, unsaved: bytes as Bytes | undefined }] : [];
    });
    this.byTable.set(entry.table, [...this.of(entry.table), ...added]);
    return this.inTurn(async () => {
      await this.evict(await room());
      const left = added.filter((kept) => this.of(kept.table).includes(kept));
      const files = new Map(left.map(({ name, unsaved }) => [name, unsaved as Bytes]));
      if (left[0]) files.set(sourceName(left[0]), new TextEncoder().encode(source));
      try {
        await this.files.put(files);
        for (const kept of left) kept.unsaved = undefined;
      } catch {
        await this.delete([entry.table]);
      }
    });
  }

  /** Whether some kept ranges of this table are from another file than the one that the mirror now has. */
  isStale(entry: Entry): boolean {
    return this.of(entry.table).some(({ edition }) => edition !== editionOf(entry));
  }

  drop(tables: readonly TableId[]): Promise<void> {
    return this.inTurn(() => this.delete(tables));
  }

  /** Gives up the ranges of whole tables, the longest idle first, until the rest take at most `room`. */
  trim(room: number): Promise<void> {
    return this.inTurn(() => this.evict(room));
  }

  /** Waits for the writes that are under way, and reads the list of names again. */
  refresh(): Promise<void> {
    return this.inTurn(async () => {
      const saved = (await this.files.names()).flatMap((name) => parse(name) ?? []);
      const unsaved = [...this.byTable.values()].flat().filter((kept) => kept.unsaved);
      this.listed = performance.now();
      this.byTable = new Map();
      for (const kept of [...saved, ...unsaved]) {
        if (!this.byTable.get(kept.table)?.push(kept)) this.byTable.set(kept.table, [kept]);
      }
    });
  }

  settled(): Promise<void> {
    return this.limited(ignore);
  }

  private inTurn(task: () => Promise<void>): Promise<void> {
    return this.limited(task).catch(ignore);
  }

  private async evict(room: number): Promise<void> {
    const lastUse = (table: TableId): number =>
      this.of(table).reduce((latest, { written }) => Math.max(latest, written), this.lastRead.get(table) ?? 0);
    let held = sum([...this.byTable.values()].flat(), sizeOf);
    if (held <= room) return;
    for (const table of [...this.byTable.keys()].sort((a, b) => lastUse(a) - lastUse(b))) {
      if (held <= room) break;
      held -= sum(this.of(table), sizeOf);
      await this.delete([table]);
    }
  }

  private async delete(tables: readonly TableId[]): Promise<void> {
    const names = distinct(tables.flatMap((table) => this.of(table).flatMap((kept) => [kept.name, sourceName(kept)])));
    for (const table of tables) this.byTable.delete(table);
    if (names.length > 0) await this.files.delete(names);
  }
}
