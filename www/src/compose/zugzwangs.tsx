import type { Zugzwang } from 'endgame-tablebase';
import { useState } from 'preact/hooks';
import { exploreLink, route } from '../app/route';
import { tablebase } from '../app/tablebase';
import { Form } from '../ui/controls';
import { EndingField } from '../ui/ending-field';
import { Tile } from '../ui/tile';
import { Finds, useFinds } from './finds';

const KINDS: Record<Zugzwang['kind'], [title: string, note: string]> = {
  'draw-loss': ['Black to move loses', 'White to move only draws'],
  'loss-draw': ['White to move loses', 'Black to move only draws'],
  'loss-loss': ['Whoever moves loses', 'A full-point zugzwang'],
};

export function Zugzwangs() {
  const [ending, setEnding] = useState(route.value.query.get('ending') ?? 'KRvKN');
  const finds = useFinds<Zugzwang>();
  const find = () => finds.start(`${ending}-zugzwangs`, async (watch) => (await tablebase).zugzwangs(ending, watch));

  return (
    <>
      <Form class="card stack" onSubmit={find}>
        <div class="row bottom">
          <EndingField value={ending} onChange={setEnding} />
          <button type="submit" class="button primary">
            Find zugzwangs
          </button>
          <p class="hint grow">Mirror images count once, and the 50-move rule is left aside.</p>
        </div>
      </Form>
      <Finds finds={finds} noun="mutual zugzwang">
        {({ fen, kind }) => (
          <Tile key={fen} href={exploreLink(fen)} fen={fen} title={KINDS[kind][0]}>
            <span class="hint">{KINDS[kind][1]}</span>
          </Tile>
        )}
      </Finds>
    </>
  );
}
