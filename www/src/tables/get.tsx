import type { Metric } from 'endgame-tablebase';
import { useState } from 'preact/hooks';
import { jobs, mirror, storedTables, tablebase } from '../app/tablebase';
import { Button, Check, Select } from '../ui/controls';
import { costInWords } from '../ui/cost';
import { EndingField } from '../ui/ending-field';
import { Card } from '../ui/page';
import { useQuery } from '../ui/task';
import { request } from './requests';

const SETS = {
  common: 'Common endings',
  three: 'Three men',
  four: 'Up to four men',
  five: 'Up to five men',
  one: 'One ending',
};

const DISTANCES = { dtz: 'DTZ, for the 50-move rule', dtm: 'DTM, to mate', dtc: 'DTC, to conversion' };

export function GetTables() {
  const [set, setSet] = useState<keyof typeof SETS>('four');
  const [ending, setEnding] = useState('KRPvKR');
  const [distances, setDistances] = useState<Metric[]>(['dtz', 'dtm']);
  const what = set === 'one' ? ending : set;
  const name = set === 'one' ? ending : SETS[set];
  const metrics: Metric[] = ['wdl', ...distances];

  const plan = useQuery(
    async ({ signal }) => (await tablebase).plan(what, { metrics, signal }),
    [what, distances, mirror.value, jobs.value.length > 0 ? 'busy' : storedTables.value?.length],
  );

  function get(missing: 'auto' | 'build' | 'fetch') {
    const keep = missing === 'auto';
    request(name, async (watch) => {
      const tb = await tablebase;
      // Pinned first, so that the start of a large set is not evicted to make room for its end.
      if (keep) await tb.pin(what, { metrics });
      await tb.ensure(what, { metrics, missing, priority: 'background', ...watch });
      return `${name}: ${keep ? 'kept offline' : 'ready'}.`;
    });
  }

  return (
    <Card title="Get tables">
      <div class="row bottom">
        <Select label="Which" options={SETS} value={set} onChange={setSet} />
        {set === 'one' && <EndingField value={ending} onChange={setEnding} />}
      </div>
      <fieldset>
        <legend>Distances, besides the result</legend>
        <div class="row roomy">
          {(['dtz', 'dtm', 'dtc'] as const).map((metric) => (
            <Check
              key={metric}
              label={DISTANCES[metric]}
              value={distances.includes(metric)}
              onChange={(on) => setDistances(on ? [...distances, metric] : distances.filter((m) => m !== metric))}
            />
          ))}
        </div>
      </fieldset>
      <p class={`notice ${plan.error ? 'problem' : ''}`}>
        {plan.value ? costInWords(plan.value) : (plan.error ?? 'Working out the cost…')}
      </p>
      <div class="row">
        <Button kind="primary" disabled={!!plan.error} onClick={() => get('auto')}>
          Keep offline
        </Button>
        <Button disabled={!!plan.error} onClick={() => get('build')}>
          Build
        </Button>
        <Button disabled={!!plan.error || !mirror.value} onClick={() => get('fetch')}>
          Fetch
        </Button>
        <span class="hint grow">Keeping pins the tables as well.{!mirror.value && ' Fetching needs a mirror.'}</span>
      </div>
    </Card>
  );
}
