// Checks the stored tables of an ending, and deals with what it finds. This file is loaded when `verify` is first called.
import { TablebaseError, unlessMissing } from '../errors.js';
import type { Metric, VerifyOptions } from '../options.js';
import type { VerifyReport } from '../results.js';
import type { VerifySettings } from '../rpc/protocol.js';
import type { TableRecord } from '../store/store-index.js';
import { removeWrongTables } from '../tables/wrong-tables.js';
import { countMen, distinct, endingOf, metricOf, type TableId } from '../util/table-id.js';
import { canonicalEnding } from './analysis.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';

const USUAL_SAMPLE = 20_000;

/** With three men every position is checked, which `undefined` stands for. */
const usualSample = (ending: string): number | undefined =>
  countMen(`${ending}.wdl`) === 3 ? undefined : USUAL_SAMPLE;

/** The checks of one call. */
class Verifier {
  /** The endings that were looked into for the cause of a wrong value. */
  private readonly visited = new Map<string, TableRecord[]>();

  constructor(
    private readonly session: Session,
    private readonly call: Call,
  ) {}

  /** Checks the values of an ending. `wrong` has the tables that are to blame for those that do not follow. */
  async check(ending: string, given: VerifySettings) {
    const { fullProber, tables } = this.session;
    const settings = check.defined(given);
    const needed = await fullProber.call('tablesToVerify', ending, settings);
    const { records, metrics, ...counts } = await this.call.analyse(`${ending}.wdl`, needed, async (worker) => ({
      records: tables.store.index.tables,
      ...(await worker.call('verify', ending, settings)),
    }));
    if (counts.errors === 0) return { ...counts, wrong: [] };
    // A right table does not follow from a wrong one that it leads to, so those are suspected first.
    const below = await this.wrongAmong(
      needed.filter((table) => endingOf(table) !== ending),
      settings,
    );
    // Distances are read with the sign that WDL gives them, so a wrong WDL makes right distances look wrong.
    const own = (metrics.includes('wdl') ? ['wdl'] : metrics).flatMap((one) => records.get(`${ending}.${one}`) ?? []);
    return { ...counts, wrong: below.length > 0 ? below : own };
  }

  private async wrongAmong(tables: TableId[], { sample, seed }: VerifySettings): Promise<TableRecord[]> {
    const wrong: TableRecord[] = [];
    for (const ending of distinct(tables.map(endingOf))) {
      const metrics = tables.filter((table) => endingOf(table) === ending).map((table) => metricOf(table) as Metric);
      const settings = { metrics, seed, sample: sample && Math.max(sample, USUAL_SAMPLE) };
      // An ending is passed over if checking it needs a table that `missing` does not allow to be got.
      const found = this.visited.get(ending) ?? (await this.check(ending, settings).catch(unlessMissing))?.wrong ?? [];
      this.visited.set(ending, found);
      wrong.push(...found);
    }
    return distinct(wrong);
  }
}

const listed = (names: Iterable<string>): string => new Intl.ListFormat('en-GB').format(names);

function withOrigin({ table, origin, source }: VerifyReport['wrong'][number]): string {
  return `${table} (${origin}${source ? ` from ${source}` : ''})`;
}

function messageFor({ damaged, wrong, removed }: Pick<VerifyReport, 'damaged' | 'wrong' | 'removed'>): string | null {
  const others = removed.filter((table) => !wrong.some((record) => record.table === table));
  const sentences = [
    damaged.length > 0 && `Found damage in ${listed(damaged)}, and got a new copy.`,
    wrong.length > 0 && `Found wrong values in ${listed(wrong.map(withOrigin))}, and removed that copy.`,
    others.length > 0 && `Also removed what was built from it or with it: ${listed(others)}.`,
    wrong.some(({ origin }) => origin === 'fetched') && 'That mirror is not used again until it is corrected.',
  ];
  return sentences.filter(Boolean).join(' ') || null;
}

export async function verify(session: Session, name: string, given: VerifyOptions | undefined): Promise<VerifyReport> {
  const { tables } = session;
  // A repair makes the call start again with a table fewer, so these two are kept from one attempt to the next.
  const damaged = new Set<TableId>();
  let stored: Metric[] | undefined;

  async function attempt(call: Call, options: VerifyOptions): Promise<VerifyReport> {
    const ending = await canonicalEnding(session, name);
    const asked = options.sample ?? usualSample(ending) ?? 'all';
    const sample = asked === 'all' ? undefined : check.count('sample', asked, 1);
    await tables.store.refresh();
    stored ??= check.METRICS.filter((metric) => tables.store.has(`${ending}.${metric}`));
    const settings = { metrics: check.metrics(options.metrics) ?? stored, sample, seed: check.seed(options.seed) };

    // A sample reads only some of a file, so the hashes of the ending's own files are checked first.
    const needed = await session.fullProber.call('tablesToVerify', ending, check.defined(settings));
    for (const table of needed.filter((table) => endingOf(table) === ending && tables.store.has(table))) {
      if (await tables.dropIfDamaged(table)) damaged.add(table);
    }
    call.options.onDamaged = (table) => damaged.add(table);
    const { wrong: records, ...counts } = await new Verifier(session, call).check(ending, settings);
    // A table that was found damaged as the input of a build may not have been needed again.
    await call.obtain([...damaged]);

    const removed = records.length > 0 ? await removeWrongTables(tables, records) : [];
    const wrong = records.map(({ table, origin, source }) => ({ table, origin, source }));
    const found = { damaged: [...damaged], wrong, removed };
    return { ending, ok: counts.errors === 0 && damaged.size === 0, ...counts, ...found, message: messageFor(found) };
  }

  return session.run(given, attempt).catch((cause: unknown) => {
    const lost = [...damaged].filter((table) => !tables.store.has(table));
    if (lost.length === 0 || !(cause instanceof TablebaseError)) throw cause;
    const message = `Found damage in ${listed(lost)} and removed it, but could not get a new copy. ${cause.message}`;
    throw new TablebaseError('corrupt-table', message, { cause, table: lost[0] });
  });
}
