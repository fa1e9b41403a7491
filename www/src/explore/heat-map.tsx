import { read } from '@lichess-org/chessground/fen';
import type { Category, DistanceMetric, HeatmapSquare } from 'endgame-tablebase';
import type { SquareLabel } from 'endgame-tablebase/element';
import { useMemo } from 'preact/hooks';
import { tablebase } from '../app/tablebase';
import { Button } from '../ui/controls';
import { useCostGate } from '../ui/cost-gate';
import { plural } from '../ui/format';
import { Card } from '../ui/page';
import { PieceIcon } from '../ui/pieces';
import { TaskStatus, useQuery } from '../ui/task';
import { changeSettings, settings } from './address';
import { manOrKing } from './follow-man';
import { sideToMove } from './setup';

type Tone = SquareLabel['tone'];

const TONES: Record<Category, Tone> = {
  win: 'win',
  'syzygy-win': 'win',
  'cursed-win': 'cursed-win',
  draw: 'draw',
  'blessed-loss': 'blessed-loss',
  'syzygy-loss': 'loss',
  loss: 'loss',
  unknown: 'plain',
};

/** Each result has a sign as well as a colour, for visitors who cannot tell the colours apart. */
const LEGEND: Record<Tone, { sign: string; name: string }> = {
  win: { sign: '+', name: 'Wins' },
  'cursed-win': { sign: '=+', name: 'Wins but for the 50-move rule' },
  draw: { sign: '=', name: 'Draws' },
  'blessed-loss': { sign: '=−', name: 'Loses but for the 50-move rule' },
  loss: { sign: '−', name: 'Loses' },
  plain: { sign: '?', name: 'Not known' },
};

function labelOf(cell: HeatmapSquare, distance: DistanceMetric): SquareLabel {
  const tone = TONES[cell.category];
  const plies = Math.abs(cell[distance] ?? 0);
  const length = distance === 'dtm' ? Math.ceil(plies / 2) : plies;
  const about = distance === 'dtz' && plies && cell.precise_dtz === null ? '≈' : '';
  return { square: cell.square, tone, text: cell.checkmate ? '#' : `${LEGEND[tone].sign}${about}${length || ''}` };
}

export function useHeatMap(fen: string | undefined) {
  const { metric, rule50, heat } = settings.value;
  const on = heat !== undefined;
  const men = [...read(fen ?? '8/8/8/8/8/8/8/8')];
  const square = fen && manOrKing(heat, fen);

  const gate = useCostGate(on ? fen : undefined, metric, 'The heat map');
  const task = useQuery(
    async (watch) => {
      if (!gate.isOpen || !fen || !square) return [];
      const options = { metrics: [metric], rule50, missing: gate.missing, ...watch };
      const map = await (await tablebase).heatmap(fen, square, options);
      return map.squares.flatMap((cell) => (cell ? labelOf(cell, metric) : []));
    },
    [gate.isOpen, fen, square, metric, rule50],
  );

  return {
    on,
    fen,
    men,
    square,
    task,
    gate,
    labels: useMemo(() => task.value ?? [], [task.value]),
    toggle: () => changeSettings({ heat: on ? undefined : square || 'king' }),
    pick: (picked: string) => on && men.some(([key]) => key === picked) && changeSettings({ heat: picked }),
  };
}

export function HeatMapPanel({ heat }: { heat: ReturnType<typeof useHeatMap> }) {
  const { metric } = settings.value;
  const unit = metric === 'dtm' ? 'moves to mate' : `half-moves of ${metric.toUpperCase()}`;
  const isRounded = heat.labels.some(({ text }) => text.includes('≈'));
  return (
    <Card title="Heat map" lead="Pick a man, here or on the board, to try it on every square.">
      <div class="row">
        {heat.men.map(([square, piece]) => (
          <Button
            key={square}
            label={`${piece.color} ${piece.role} on ${square}`}
            pressed={square === heat.square}
            onClick={() => heat.pick(square)}
          >
            <PieceIcon piece={piece} />
            {square}
          </Button>
        ))}
      </div>
      {heat.gate.isOpen ? <TaskStatus task={heat.task} doing="Trying every square" /> : heat.gate.notice}
      {heat.fen && heat.labels.length > 0 && (
        <div class="legend">
          <p class="hint">
            Results are for {sideToMove(heat.fen)}, who is to move. Numbers count {unit}.
            {isRounded && ' Syzygy files may have rounded those with ≈ down by one.'}
          </p>
          {Object.entries(LEGEND).map(([tone, { sign, name }]) => {
            const labels = heat.labels.filter((label) => label.tone === tone);
            return labels.length === 0 ? null : (
              <details key={tone}>
                <summary>
                  <strong>{sign}</strong> {name}: {plural(labels.length, 'square')}
                </summary>
                <p class="hint">{labels.map(({ square, text }) => `${square}\u00a0${text}`).join(', ')}</p>
              </details>
            );
          })}
        </div>
      )}
    </Card>
  );
}
