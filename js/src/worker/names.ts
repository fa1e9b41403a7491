// Which endings and tables a user's names stand for. A name is an ending, a set of endings, or one table.
import type { Metric } from '../options.js';
import { distinct, type TableId } from '../util/table-id.js';
import { wasm } from './module.js';

/** The five-man endings that games reach most. docs/storage.md says how they were chosen. */
const COMMON = ['KRPvKR', 'KPPvKP', 'KPPPvK', 'KQPvKQ', 'KBPvKB', 'KBPvKN', 'KNPvKB', 'KNPvKN', 'KBPvKP', 'KNPvKP'];

const MEN: Record<string, number> = { three: 3, four: 4, five: 5 };

const upTo = (men: number): string[] => (men < 3 ? [] : [...upTo(men - 1), ...wasm.allEndings(men)]);

/** The endings of a set such as `common`, `4`, `4-men` or `four`, or `undefined` if the name is no set. */
function setNamed(name: string): string[] | undefined {
  const word = name.trim().toLowerCase();
  if (word === 'common') return [...upTo(4), ...COMMON];
  const count = /^([345]|three|four|five)(?:[- ]?m[ae]n)?$/.exec(word)?.[1];
  return count === undefined ? undefined : upTo(MEN[count] ?? Number(count));
}

function tableNamed(name: string): TableId | undefined {
  const [, ending, metric] = /^(.*)\.(wdl|dt[zmc])$/i.exec(name.trim()) ?? [];
  return ending && metric ? `${wasm.canonicalEnding(ending)}.${metric.toLowerCase()}` : undefined;
}

const inMetrics = (endings: string[], metrics: readonly Metric[]): TableId[] =>
  endings.flatMap((ending) => metrics.map((metric) => `${ending}.${metric}`));

const endings = (names: string[]): string[] =>
  distinct(names.flatMap((name) => setNamed(name) ?? wasm.canonicalEnding(name)));

/** These tables, and those that reading them needs: a probe looks up captures in the smaller endings. */
const tablesToRead = (tables: TableId[]): TableId[] => distinct(tables.flatMap((table) => wasm.tableNeeds(table)));

/** Exactly the tables that are named. */
const tablesNamed = (names: string[], metrics: readonly Metric[]): TableId[] =>
  names.flatMap((name) => tableNamed(name) ?? inMetrics(endings([name]), metrics));

/**
 * Enough to play an ending out, or to read a set or a single table. A set is not played out, since promotions lead
 * from `common` to all 145 endings.
 */
function tablesReached(names: string[], metrics: readonly Metric[]): TableId[] {
  const tables = names.flatMap((name) => tableNamed(name) ?? []);
  const sets = names.flatMap((name) => setNamed(name) ?? []);
  const played = wasm.endingsReached(endings(names.filter((name) => !tableNamed(name) && !setNamed(name))));
  return tablesToRead([...tables, ...inMetrics([...sets, ...played], ['wdl', ...metrics])]);
}

/** For each table that is named, all that pinning it pins. */
const pinRequests = (names: string[], metrics: readonly Metric[]) =>
  names.flatMap((name) =>
    (tableNamed(name) ? (['wdl'] as const) : metrics).flatMap((metric) =>
      tablesNamed([name], [metric]).map((table) => ({
        table,
        needs: setNamed(name) ? tablesToRead([table, `${table.slice(0, -3)}wdl`]) : tablesReached([name], [metric]),
      })),
    ),
  );

export const nameMethods = { endings, tablesToRead, tablesNamed, tablesReached, pinRequests };
