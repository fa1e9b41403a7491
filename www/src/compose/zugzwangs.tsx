import type { Zugzwang } from 'endgame-tablebase';
import { exploreLink, route } from '../app/route';
import { tablebase } from '../app/tablebase';
import { useAddressForm } from '../ui/address-form';
import { Form } from '../ui/controls';
import { EndingField } from '../ui/ending-field';
import { Tile } from '../ui/tile';
import { Finds } from './finds';
import { type LastFound, useScan } from './scan';

const KINDS: Record<Zugzwang['kind'], [title: string, note: string]> = {
  'draw-loss': ['Black to move loses', 'White to move only draws'],
  'loss-draw': ['White to move loses', 'Black to move only draws'],
  'loss-loss': ['Whoever moves loses', 'A full-point zugzwang'],
};

const last: LastFound<Zugzwang> = {};

export function Zugzwangs() {
  const form = useAddressForm('compose/zugzwangs', { ending: 'KRvKN' });
  const scan = useScan(
    last,
    route.value.query.has('find')
      ? {
          ending: form.submitted.ending,
          reads: { metric: 'wdl' },
          stream: async (ending, options) => (await tablebase).zugzwangs(ending, options),
        }
      : undefined,
  );
  const find = () => form.submit({ find: '1' }) || scan.task.retry();

  return (
    <>
      <Form class="card stack" onSubmit={find}>
        <div class="row bottom">
          <EndingField {...form.bind('ending')} />
          <button type="submit" class="button primary">
            Find zugzwangs
          </button>
          <p class="hint grow">Mirror images count once, and the 50-move rule is left aside.</p>
        </div>
      </Form>
      <Finds scan={scan} noun="mutual zugzwang" kind="zugzwangs" isOutdated={form.isEdited}>
        {({ fen, kind }) => (
          <Tile key={fen} href={exploreLink(fen, { rule50: 'false' })} fen={fen} title={KINDS[kind][0]}>
            <span class="hint">{KINDS[kind][1]}</span>
          </Tile>
        )}
      </Finds>
    </>
  );
}
