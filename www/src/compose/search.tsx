import type { DistanceMetric, Found } from 'endgame-tablebase';
import { useState } from 'preact/hooks';
import { exploreLink } from '../app/route';
import { DISTANCES } from '../app/settings';
import { tablebase } from '../app/tablebase';
import { sideToMove } from '../explore/setup';
import { Check, Form, Select, TextField } from '../ui/controls';
import { EndingField } from '../ui/ending-field';
import { plural } from '../ui/format';
import { Tile } from '../ui/tile';
import { Finds, useFinds } from './finds';

const OUTCOMES: Record<Found['outcome'], string> = {
  win: 'Wins',
  'cursed-win': 'Wins but for the 50-move rule',
  draw: 'Draws',
  'blessed-loss': 'Loses but for the 50-move rule',
  loss: 'Loses',
};

const LIMITS = { 100: '100', 1000: '1,000', 10000: '10,000', 100000: '100,000' };

const INITIAL = {
  ending: 'KRvKN',
  outcome: 'win' as Found['outcome'],
  turn: 'white' as 'white' | 'black' | 'either',
  metric: 'dtm' as DistanceMetric,
  min: '',
  max: '',
  squares: '',
  limit: '100',
  onlyMove: false,
  rule50: true,
};

function filterOf({ outcome, turn, metric, min, max, squares, limit, onlyMove, rule50 }: typeof INITIAL) {
  const distance = { ...(min && { min: Number(min) }), ...(max && { max: Number(max) }) };
  return {
    outcome,
    metric,
    onlyMove,
    rule50,
    limit: Number(limit),
    squares: squares.split(/[\s,;]+/).filter(Boolean),
    ...(turn !== 'either' && { turn }),
    ...((min || max) && { distance }),
  };
}

export function Search() {
  const [form, setForm] = useState(INITIAL);
  const finds = useFinds<Found>();
  const bind = <Name extends keyof typeof form>(name: Name) => ({
    value: form[name],
    onChange: (value: (typeof form)[Name]) => setForm({ ...form, [name]: value }),
  });
  const find = () =>
    finds.start(`${form.ending}-search`, async (watch) =>
      (await tablebase).search(form.ending, { ...filterOf(form), ...watch }),
    );

  return (
    <>
      <Form class="card stack" onSubmit={find}>
        <div class="fields wide">
          <EndingField {...bind('ending')} />
          <Select
            label="Side to move"
            options={{ white: 'White', black: 'Black', either: 'Either' }}
            {...bind('turn')}
          />
          <Select label="Its result" options={OUTCOMES} {...bind('outcome')} />
          <TextField label="Men on squares (black in lower case)" placeholder="Ke1 kh8" {...bind('squares')} />
          <Select label="Distance" options={DISTANCES} {...bind('metric')} />
          <TextField label="At least, in half-moves" type="number" {...bind('min')} />
          <TextField label="At most, in half-moves" type="number" {...bind('max')} />
          <Select<string> label="Stop after" options={LIMITS} {...bind('limit')} />
        </div>
        <div class="row roomy">
          <button type="submit" class="button primary">
            Find positions
          </button>
          <Check label="Only one move works" {...bind('onlyMove')} />
          <Check label="50-move rule" {...bind('rule50')} />
        </div>
      </Form>
      <Finds finds={finds} noun="position">
        {({ fen, outcome, distance, onlyMove }) => (
          <Tile key={fen} href={exploreLink(fen)} fen={fen} title={`${sideToMove(fen)} to move`}>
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
