import type { ComponentChildren } from 'preact';
import { exploreLink, fenForLink, link } from '../app/route';
import { DISTANCE_MEANINGS, DISTANCES } from '../app/settings';
import { Check, Select } from '../ui/controls';
import { Card } from '../ui/page';
import { Tile } from '../ui/tile';
import { changeSettings, settings } from './address';

const EXAMPLES = [
  { title: 'Réti’s study', note: 'A king with two aims', fen: '7K/8/k1P5/7p/8/8/8/8 w - - 0 1' },
  { title: 'The Lucena position', note: 'Five men, proved as you watch', fen: '1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1' },
  { title: 'Castling with check', note: 'The right changes the result', fen: '8/3k4/8/8/8/8/1r6/R3K3 w Q - 0 1' },
  { title: 'Facing pawns', note: 'Six men, with no table of their own', fen: '7K/R3bk2/8/8/8/p7/P7/8 w - - 0 1' },
];

export function Examples() {
  return (
    <section class="stack" aria-label="Positions to try">
      <h2>Positions to try</h2>
      <ul class="tiles">
        {EXAMPLES.map(({ title, note, fen }) => (
          <Tile key={fen} href={exploreLink(fen)} fen={fen} title={title} onClick={() => scrollTo(0, 0)}>
            <span class="hint">{note}</span>
          </Tile>
        ))}
      </ul>
    </section>
  );
}

/** `children` stand under the 50-move rule. */
export function Options({ fen, children }: { fen: string | undefined; children: ComponentChildren }) {
  const { metric, rule50 } = settings.value;
  return (
    <Card title="Analysis">
      <div>
        <Select label="Distance" options={DISTANCES} value={metric} onChange={(to) => changeSettings({ metric: to })} />
        <p class="hint below">{DISTANCE_MEANINGS[metric]}</p>
      </div>
      <div>
        <Check label="50-move rule" value={rule50} onChange={(on) => changeSettings({ rule50: on })} />
        <p class="hint below">
          With the rule, a win that needs over 50 moves with no capture or pawn move is a draw. Studies ignore it.
        </p>
      </div>
      {children}
      {fen && (
        <a class="button" href={link('train/position', { fen: fenForLink(fen) })}>
          Practise this position
        </a>
      )}
    </Card>
  );
}

const KEYS = { '←': 'Step back', '→': 'Step forward', Space: 'Play the best move', F: 'Flip the board' };

export function Keys() {
  return (
    <div class="with-keyboard">
      <Card title="Keys">
        <dl class="keys hint">
          {Object.entries(KEYS).map(([key, meaning]) => (
            <div key={key}>
              <dt>
                <kbd>{key}</kbd>
              </dt>
              <dd>{meaning}</dd>
            </div>
          ))}
        </dl>
      </Card>
    </div>
  );
}
