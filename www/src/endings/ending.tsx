import type { DistanceMetric, Stats } from 'endgame-tablebase';
import { exploreLink, go, link, route } from '../app/route';
import { DISTANCE_MEANINGS, DISTANCES } from '../app/settings';
import { tablebase } from '../app/tablebase';
import { sideToMove } from '../explore/setup';
import { Select } from '../ui/controls';
import { plural } from '../ui/format';
import { Card, Heading } from '../ui/page';
import { TaskStatus, useQuery } from '../ui/task';
import { Tile } from '../ui/tile';
import { Distances, Shares } from './charts';
import { endingInWords } from './names';

export function EndingPage({ name }: { name: string }) {
  const asked = route.value.query.get('metric');
  const metric = asked === 'dtm' || asked === 'dtc' ? asked : 'dtz';
  const [ending] = useQuery(async () => (await tablebase).endings(name), [name]).value ?? [];
  const stats = useQuery(async (watch) => (await tablebase).stats(name, { metric, ...watch }), [name, metric]);
  const { value } = stats;

  return (
    <>
      <Heading
        title={ending ? endingInWords(ending) : 'Ending'}
        lead={ending && `${ending}, with White as the side named first. Mirror images count once.`}
      >
        <a class="button" href={link('train/drill', { ending })}>
          Drill this ending
        </a>
        <a class="button" href={link('compose/zugzwangs', { ending })}>
          Its zugzwangs
        </a>
      </Heading>
      <div class="row bottom">
        <Select
          label="Distance"
          options={DISTANCES}
          value={metric}
          onChange={(to) => go(link(`endings/${name}`, { metric: to }), 'replace')}
        />
        <p class="hint grow">{DISTANCE_MEANINGS[metric]}</p>
      </div>
      <TaskStatus task={stats} doing="Reading the table" />
      {value && (
        <div class="columns">
          {(['white', 'black'] as const).map((turn) => (
            <Card key={turn} title={turn === 'white' ? 'White to move' : 'Black to move'}>
              <Shares histogram={value[turn]} turn={turn} ruled={metric === 'dtz'} />
              <Distances histogram={value[turn]} turn={turn} ruled={metric === 'dtz'} />
            </Card>
          ))}
        </div>
      )}
      {value && value.longest.length > 0 && <Longest longest={value.longest} metric={metric} />}
    </>
  );
}

function Longest({ longest, metric }: { longest: Stats['longest']; metric: DistanceMetric }) {
  return (
    <section class="stack" aria-label="Longest positions">
      <h2>Longest positions</h2>
      <ul class="tiles">
        {longest.map(({ fen, plies }) => {
          const length = Math.abs(plies);
          const title = metric === 'dtm' ? `Mate in ${Math.ceil(length / 2)}` : plural(length, 'half-move');
          return (
            <Tile key={fen} href={exploreLink(fen)} fen={fen} title={title}>
              <span class="hint">
                {sideToMove(fen)} to move and {plies > 0 ? 'win' : 'lose'}
              </span>
              {metric === 'dtz' && length > 100 && <span class="tag warning">50-move draw</span>}
            </Tile>
          );
        })}
      </ul>
    </section>
  );
}
