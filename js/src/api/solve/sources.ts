// The sources of an answer, in the order in which they are asked. Nothing else in the package knows that order.
import { hasCode, TablebaseError } from '../../errors.js';
import type { Plan } from '../../results.js';
import { metricOf } from '../../util/table-id.js';
import { isQuick } from './cost.js';
import type { Known, Question } from './question.js';

type Source = (question: Question<Known>) => Promise<void>;

/** Up to this size tables are downloaded whole. That takes fewer round trips than pages do, and serves every move. */
const SMALL_DOWNLOAD_BYTES = 200_000;

/** Each adds to what is known, and does nothing if it cannot. */
const SOURCES: Source[] = [storedTables, rules, smallDownloads, mirrorPages, newTables, proof];

export async function askSources<T extends Known>(question: Question<T>): Promise<T> {
  for (const source of SOURCES) await source(question);
  const { known, subject } = question;
  return { ...known, stopped: subject.isSettled(known) ? null : (known.stopped ?? 'too-complex') };
}

/** The tables on this device, and the user's Syzygy files. */
async function storedTables(question: Question<Known>): Promise<void> {
  await lookUpWhatThereIs(question, 'fail');
}

/** The rules of chess are a part of every look-up. They are asked alone if none has succeeded. */
async function rules(question: Question<Known>): Promise<void> {
  question.known ??= await question.subject.lookUp([], null);
}

async function smallDownloads(question: Question<Known>): Promise<void> {
  const isSmall = ({ bytes, downloadBytes }: Plan) => bytes === downloadBytes && bytes <= SMALL_DOWNLOAD_BYTES;
  if (question.settings.mayGet && (await question.reachesMirror())) await getTables(question, isSmall);
}

async function mirrorPages(question: Question<Known>): Promise<void> {
  if (await question.reachesMirror()) await question.inTime(() => lookUpWhatThereIs(question, 'pages'));
}

/** Whole tables, built or fetched. They are got for their distances, since a proof gives the result sooner. */
async function newTables(question: Question<Known>): Promise<void> {
  const { waitsForTables, metrics } = question.settings;
  if (!waitsForTables) return getTables(question, () => true);
  if (question.lacks(metrics) && !question.position.uncovered) await question.lookUp(metrics, question.missing);
}

async function proof(question: Question<Known>): Promise<void> {
  const { isSettled, subject, known, settings } = question;
  if ((isSettled && !subject.lacksDistance?.(known)) || settings.without.includes('proof')) return;
  const { proverOf } = await import('./prover.js');
  await proverOf(question.session).prove(question);
}

/** Looks the subject up, and does without each distance for which a table is not to be had in that way. */
async function lookUpWhatThereIs(question: Question<Known>, missing: 'fail' | 'pages'): Promise<void> {
  for (let { metrics } = question.settings; question.lacks(metrics); ) {
    try {
      await question.lookUp(metrics, missing);
    } catch (error) {
      if (!hasCode(error, 'missing-table', 'corrupt-table') || error.table === undefined) throw error;
      if (error.code === 'corrupt-table') question.session.warn(error);
      const lacking = error.table;
      const others = metrics.filter((metric) => metric !== metricOf(lacking));
      question.lacking = lacking;
      if (others.length === metrics.length) return;
      metrics = others;
    }
  }
}

/** DTZ comes with the results and is enough to play by, so those are got and told first, and DTM or DTC after them. */
async function getTables(question: Question<Known>, isWanted: (plan: Plan) => boolean): Promise<void> {
  const { metrics: all, mayGet } = question.settings;
  if (!mayGet) return;
  for (const metrics of [all.filter((metric) => metric === 'dtz'), all]) {
    const attempt = async (): Promise<boolean> => {
      const plan = question.lacks(metrics) && (await question.plan(metrics));
      if (
        !plan ||
        !isWanted(plan) ||
        !(await mayGet(plan, metrics.length === all.length)) ||
        plan.seconds > question.secondsForTables
      )
        return false;
      try {
        await question.get(plan, metrics, isQuick(plan));
        // A draw may need no further table.
        await storedTables(question);
        return false;
      } catch (error) {
        if (!(error instanceof TablebaseError) || plan.downloadBytes === 0 || !question.usesMirror) throw error;
        question.doWithoutMirror(error);
        return true;
      }
    };
    // A download that fails becomes a build only if that is agreed to as well.
    await question.inTime(async () => (await attempt()) && attempt());
  }
}
