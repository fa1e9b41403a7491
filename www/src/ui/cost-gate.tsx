import type { DistanceMetric, Missing } from 'endgame-tablebase';
import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import { tablebase } from '../app/tablebase';
import { Button } from './controls';
import { costInWords } from './cost';
import { Problem } from './page';
import { useQuery } from './task';

/** Work above either limit waits for a click, as it does in a board. */
const CHEAP = { seconds: 4, bytes: 4e6 };

interface CostGate {
  /** Whether the cost has been worked out. */
  isKnown: boolean;
  /** How the work should get its tables. */
  missing: Missing;
  /** Whether the work may start: its tables are stored, cheap or on a mirror, or the visitor has agreed to their cost. */
  isOpen: boolean;
  /** The cost with a button to agree to it, or the reason why there are no tables for the position. */
  notice: ComponentChildren;
}

/** Holds back a question about `fen` until its tables may be got. `purpose` names the result, as in "The heat map". */
export function useCostGate(fen: string | undefined, metric: DistanceMetric, purpose: string): CostGate {
  const [accepted, setAccepted] = useState<string[]>([]);
  const planning = useQuery(
    async ({ signal }) =>
      fen && { fen, metric, plan: await (await tablebase).plan(fen, { metrics: [metric], signal }) },
    [fen, metric],
  );
  const { value } = planning;
  // For one render after the position has changed, the plan is still that of the position before.
  if (!value || value.fen !== fen || value.metric !== metric) {
    return { isKnown: !!planning.error, missing: 'fail', isOpen: false, notice: <Problem>{planning.error}</Problem> };
  }
  const { plan } = value;
  const tables = plan.missing.map(({ table }) => table);
  const isCheap = plan.seconds <= CHEAP.seconds && plan.downloadBytes <= CHEAP.bytes;
  const isOnMirror = tables.length > 0 && plan.missing.every(({ action }) => action === 'fetch');
  const known = { isKnown: true, missing: isOnMirror ? 'pages' : 'auto' } as const;
  if (isOnMirror || isCheap || tables.every((table) => accepted.includes(table))) {
    return { ...known, isOpen: true, notice: null };
  }
  const notice = (
    <div class="row apart notice">
      {purpose} needs whole tables. {costInWords(plan)}
      <Button kind="small" onClick={() => setAccepted([...accepted, ...tables])}>
        Get the tables
      </Button>
    </div>
  );
  return { ...known, isOpen: false, notice };
}
