import type { DistanceMetric, Found } from 'endgame-tablebase';
import { amend, exploreLink, route } from '../app/route';
import { DISTANCES } from '../app/settings';
import { tablebase } from '../app/tablebase';
import { sideToMove } from '../explore/setup';
import { useAddressForm } from '../ui/address-form';
import { Button, Check, Form, Select, TextField } from '../ui/controls';
import { EndingField } from '../ui/ending-field';
import { plural } from '../ui/format';
import { Tile } from '../ui/tile';
import { Finds } from './finds';
import { type LastFound, useScan } from './scan';

const OUTCOMES: Record<Found['outcome'], string> = {
  win: 'Wins',
  'cursed-win': 'Wins but for the 50-move rule',
  draw: 'Draws',
  'blessed-loss': 'Loses but for the 50-move rule',
  loss: 'Loses',
};

const TURNS = { white: 'White', black: 'Black', either: 'Either' };

const LIMITS = { 100: '100', 1000: '1,000', 10000: '10,000', 100000: '100,000' };

const INITIAL = {
  ending: 'KRvKN',
  outcome: 'win' as Found['outcome'],
  turn: 'white' as keyof typeof TURNS,
  metric: 'dtm' as DistanceMetric,
  min: '',
  max: '',
  squares: '',
  limit: '100',
  onlyMove: false,
  rule50: true,
};

function filterOf({ outcome, turn, metric, min, max, squares, onlyMove, rule50 }: typeof INITIAL) {
  const distance = { ...(min && { min: Number(min) }), ...(max && { max: Number(max) }) };
  return {
    outcome,
    metric,
    onlyMove,
    rule50,
    squares: squares.split(/[\s,;]+/).filter(Boolean),
    ...(turn !== 'either' && { turn }),
    ...((min || max) && { distance }),
  };
}

const last: LastFound<Found> = {};

export function Search() {
  const choices = { outcome: OUTCOMES, turn: TURNS, metric: DISTANCES, limit: LIMITS };
  const { submitted, isEdited, bind, submit } = useAddressForm('compose/search', INITIAL, choices);
  const [filter, limit] = [filterOf(submitted), Number(submitted.limit)];
  const scan = useScan(
    last,
    route.value.query.has('find')
      ? {
          ending: submitted.ending,
          reads: { metric: submitted.outcome === 'draw' ? 'wdl' : submitted.metric, withMoves: submitted.onlyMove },
          filter,
          limit,
          stream: async (ending, options) =>
            (await tablebase).search(ending, { ...filter, limit: limit + 1, ...options }),
        }
      : undefined,
  );
  const settings = { metric: submitted.metric, rule50: `${submitted.rule50}` };
  const find = () => submit({ find: '1' }) || scan.task.retry();

  return (
    <>
      <Form class="card stack" onSubmit={find}>
        <div class="fields wide">
          <EndingField {...bind('ending')} />
          <Select label="Side to move" options={TURNS} {...bind('turn')} />
          <Select label="Its result" options={OUTCOMES} {...bind('outcome')} />
          <TextField label="Men on squares (black in lower case)" placeholder="Ke1 kh8" {...bind('squares')} />
          <Select label="Distance" options={DISTANCES} {...bind('metric')} />
          <TextField label="At least, in half-moves" type="number" {...bind('min')} />
          <TextField label="At most, in half-moves" type="number" {...bind('max')} />
          <Select<string> label="Stop after" options={LIMITS} {...bind('limit')} />
        </div>
        <div class="row roomy">
          <Check label="Only one move works" {...bind('onlyMove')} />
          <Check label="50-move rule" {...bind('rule50')} />
          <button type="submit" class="button primary">
            Find positions
          </button>
        </div>
      </Form>
      <Finds scan={scan} noun="position" kind="search" isOutdated={isEdited} more={<More limit={limit} />}>
        {({ fen, outcome, distance, onlyMove }) => (
          <Tile key={fen} href={exploreLink(fen, settings)} fen={fen} title={`${sideToMove(fen)} to move`}>
            <span class="hint">
              {OUTCOMES[outcome]}
              {distance ? `, ${plural(Math.abs(distance), 'half-move')}` : ''}
            </span>
            {onlyMove && <span class="tag good">Only {onlyMove.san}</span>}
          </Tile>
        )}
      </Finds>
    </>
  );
}

function More({ limit }: { limit: number }) {
  const next = Object.entries(LIMITS).find(([higher]) => Number(higher) > limit);
  return next ? (
    <Button kind="small" onClick={() => amend({ limit: next[0] })}>
      Find up to {next[1]}
    </Button>
  ) : (
    <span>
      Narrow the search, or have the command <code>tablebase search</code> list them all.
    </span>
  );
}
