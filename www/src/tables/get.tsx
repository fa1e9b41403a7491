import type { Metric, RequestOptions } from 'endgame-tablebase';
import { useState } from 'preact/hooks';
import { jobs, mirror, storedTables, tablebase } from '../app/tablebase';
import { endingNamed } from '../endings/search';
import { Button, Check, Select } from '../ui/controls';
import { costInWords } from '../ui/cost';
import { EndingField } from '../ui/ending-field';
import { plural } from '../ui/format';
import { Card } from '../ui/page';
import { useQuery } from '../ui/task';
import { keepOffline } from './keep-offline';
import { request } from './requests';

const SETS = {
  common: 'Common endings',
  three: 'Three men',
  four: 'Up to four men',
  five: 'Up to five men',
  one: 'One ending',
};

const DISTANCES = { dtz: 'DTZ, for the 50-move rule', dtm: 'DTM, to mate', dtc: 'DTC, to conversion' };

/** A mirror may have only a part of a set, and many have no DTM or DTC. It gives words that say what was left out. */
async function fetchWhatThereIs(what: string, metrics: Metric[], options: RequestOptions): Promise<string> {
  const tb = await tablebase;
  const { missing } = await tb.plan(what, { ...options, metrics, missing: 'auto' });
  const named = (wanted: string) => missing.filter(({ action }) => action === wanted).map(({ table }) => table);
  // A plan says to build whatever it cannot fetch, and does not say why.
  if (named('fetch').length === 0 && missing.length > 0) await tb.mirrorTables(options);
  await tb.ensure(named('fetch'), { ...options, metrics: [] });
  const lacking = named('build').map((table) => table.slice(-3).toUpperCase());
  const kinds = [...new Set(lacking)].sort();
  const isExtra = kinds.every((kind) => kind === 'DTM' || kind === 'DTC');
  const left = isExtra ? kinds.reverse().join(' and ') : plural(lacking.length, 'table');
  return lacking.length > 0 ? `, except for the ${left} that the mirror does not have` : '';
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

  function get(missing: 'build' | 'fetch') {
    request(name, async (watch) => {
      // A download that was chosen pauses while the network is down, and never turns into a build.
      const options = { missing, priority: 'background', waitForNetwork: missing === 'fetch', ...watch } as const;
      if (missing === 'fetch') return `${name}: ready${await fetchWhatThereIs(what, metrics, options)}.`;
      await (await tablebase).ensure(what, { metrics, ...options });
      return `${name}: ready.`;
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
        <Button kind="primary" disabled={!!plan.error} onClick={() => keepOffline({ name, what, metrics })}>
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
