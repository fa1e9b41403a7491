// A link or a tile can start work that reads whole tables. With five men that can take minutes, so it first asks.
import { isQuick, type Metric, type Plan } from 'endgame-tablebase';
import { tablebase } from '../app/tablebase';
import { costInWords } from './cost';

/** The steps that the visitor has agreed to. To agree to a download is not to agree to a build. */
const agreed = new Set<string>();
const stepsOf = ({ missing }: Plan) => missing.map(({ action, table }) => `${action} ${table}`);

/** Stops a task until the visitor agrees to a cost. `TaskStatus` shows it, and starts the task again. */
export class NeedsAgreement extends Error {
  readonly agree: () => void;

  constructor(what: string, plan: Plan) {
    super(`This needs ${what}. ${costInWords(plan)}`);
    this.agree = () => {
      for (const step of stepsOf(plan)) agreed.add(step);
    };
  }
}

/** What a pass over a whole ending reads. */
export interface Reading {
  metric: Metric;
  /** Whether it judges moves, for which it also reads the results of the endings that they lead to. */
  withMoves?: boolean;
}

/**
 * Throws `NeedsAgreement` if the tables for a pass are not quick, and the visitor has not agreed to them. Otherwise it
 * gives the options for the work, under which a download that was agreed to pauses in an outage and does not become a build.
 */
export async function askForEnding(ending: string, { metric, withMoves }: Reading, signal: AbortSignal) {
  const tables = [`${ending}.${metric}`, ...(withMoves ? [ending] : [])];
  const plan = await (await tablebase).plan(tables, { metrics: [], signal });
  const isAgreed = stepsOf(plan).every((step) => agreed.has(step));
  if (!isAgreed && !isQuick(plan)) throw new NeedsAgreement(`the whole of ${ending}`, plan);
  return { waitForNetwork: isAgreed && plan.downloadBytes > 0 };
}
