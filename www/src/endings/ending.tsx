import type { DistanceMetric, Stats } from 'endgame-tablebase';
import { amend, exploreLink, link, resumeLink, route } from '../app/route';
import { DISTANCE_MEANINGS, DISTANCES } from '../app/settings';
import { tablebase } from '../app/tablebase';
import { sideToMove } from '../explore/setup';
import { Select } from '../ui/controls';
import { oneEnding } from '../ui/ending-field';
import { plural } from '../ui/format';
import { askForEnding } from '../ui/large-tables';
import { Card, Heading } from '../ui/page';
import { TaskStatus, useCachedQuery, useQuery } from '../ui/task';
import { Tile } from '../ui/tile';
import { Distances, Shares } from './charts';
import { endingInWords, sidesInWords } from './names';

const counted = new Map<string, Stats>();

export function EndingPage({ name }: { name: string }) {
  const asked = route.value.query.get('metric');
  const metric = asked === 'dtm' || asked === 'dtc' ? asked : 'dtz';
  const ending = useQuery(() => oneEnding(name), [name]).value;
  const stats = useCachedQuery(counted, `${name}.${metric}`, async (watch) => {
    const wanted = await oneEnding(name);
    const agreed = await askForEnding(wanted, { metric }, watch.signal);
    return (await tablebase).stats(wanted, { metric, ...agreed, ...watch });
  });
  const { value } = stats;

  return (
    <>
      <Heading
        title={ending ? endingInWords(ending) : 'Ending'}
        lead={ending && `${ending}: ${sidesInWords(ending)}. Mirror images count once.`}
        back={{ href: resumeLink('endings/'), text: 'All endings' }}
      >
        {ending && (
          <>
            <a class="button" href={link('train/drill', { ending })}>
              Drill this ending
            </a>
            <a class="button" href={link('compose/zugzwangs', { ending, find: '1' })}>
              Its zugzwangs
            </a>
          </>
        )}
      </Heading>
      <div class="row bottom">
        <Select label="Distance" options={DISTANCES} value={metric} onChange={(to) => amend({ metric: to })} />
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
          const distance = metric === 'dtm' ? `Mate in ${Math.ceil(length / 2)}` : plural(length, 'half-move');
          const title = length === 0 ? 'Checkmate' : distance;
          return (
            <Tile key={fen} href={exploreLink(fen, { metric })} fen={fen} title={title}>
              <span class="hint">
                {sideToMove(fen)} {length === 0 ? 'is mated' : `to move and ${plies > 0 ? 'win' : 'lose'}`}
              </span>
              {metric === 'dtz' && length > 100 && <span class="tag warning">50-move draw</span>}
            </Tile>
          );
        })}
      </ul>
    </section>
  );
}
