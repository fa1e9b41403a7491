import type { Metric, RequestOptions } from 'endgame-tablebase';
import { useState } from 'preact/hooks';
import { jobs, mirror, storedTables, tablebase } from '../app/tablebase';
import { endingNamed } from '../endings/search';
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

/** Many mirrors have no DTM or DTC, or have them only for small endings. It gives words that say what was left out. */
async function fetchWhatThereIs(what: string, metrics: Metric[], options: RequestOptions): Promise<string> {
  const tb = await tablebase;
  const extras = metrics.filter((metric) => metric === 'dtm' || metric === 'dtc');
  await tb.ensure(what, { ...options, metrics: metrics.filter((metric) => metric === 'wdl' || metric === 'dtz') });
  const lacking: string[] = [];
  for (const metric of extras) {
    const { missing } = await tb.plan(what, { ...options, metrics: [metric], missing: 'auto' });
    const fetchable = missing.filter(({ action }) => action === 'fetch').map(({ table }) => table);
    await tb.ensure(fetchable, { ...options, metrics: [] });
    if (fetchable.length < missing.length) lacking.push(metric.toUpperCase());
  }
  return lacking.length > 0 ? `, except for the ${lacking.join(' and ')} that the mirror does not have` : '';
}

export function GetTables() {
  const [set, setSet] = useState<keyof typeof SETS>('four');
  const [ending, setEnding] = useState('KRPvKR');
  const [distances, setDistances] = useState<Metric[]>(['dtz', 'dtm']);
  const what = set === 'one' ? endingNamed(ending) : set;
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
      // A download that was chosen pauses while the network is down, and never turns into a build.
      const { downloadBytes } = plan.value ?? (await tb.plan(what, { metrics, ...watch }));
      const waitForNetwork = missing !== 'build' && downloadBytes > 0;
      const options = { missing, priority: 'background', waitForNetwork, ...watch } as const;
      if (missing === 'fetch') return `${name}: ready${await fetchWhatThereIs(what, metrics, options)}.`;
      await tb.ensure(what, { metrics, ...options });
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
