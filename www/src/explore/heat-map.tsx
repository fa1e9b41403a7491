import { read } from '@lichess-org/chessground/fen';
import type { Category, DistanceMetric, HeatmapSquare } from 'endgame-tablebase';
import type { SquareLabel } from 'endgame-tablebase/element';
import { useMemo, useState } from 'preact/hooks';
import { metric, rule50 } from '../app/settings';
import { tablebase } from '../app/tablebase';
import { Button } from '../ui/controls';
import { plural } from '../ui/format';
import { Card } from '../ui/page';
import { PieceIcon } from '../ui/pieces';
import { TaskStatus, useQuery } from '../ui/task';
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

/** The sign carries the result by itself, for those to whom the colours do not. */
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
  return { square: cell.square, tone, text: cell.checkmate ? '#' : `${LEGEND[tone].sign}${length || ''}` };
}

export function useHeatMap(fen: string | undefined) {
  const [on, setOn] = useState(false);
  const [picked, setPicked] = useState<string>();
  const men = [...read(fen ?? '8/8/8/8/8/8/8/8')];
  const has = (square: string | undefined) => men.some(([key]) => key === square);
  // Until a man is picked, or once he has moved, the king of the side to move shows the most.
  const mover = sideToMove(fen ?? '').toLowerCase();
  const square = has(picked) ? picked : men.find(([, { role, color }]) => role === 'king' && color === mover)?.[0];
  const [distance, ruled] = [metric.value, rule50.value];

  const task = useQuery(
    async (watch) => {
      if (!on || !fen || !square) return [];
      const map = await (await tablebase).heatmap(fen, square, { metrics: [distance], rule50: ruled, ...watch });
      return map.squares.flatMap((cell) => (cell ? labelOf(cell, distance) : []));
    },
    [on, fen, square, distance, ruled],
  );

  return {
    on,
    fen,
    men,
    square,
    task,
    labels: useMemo(() => task.value ?? [], [task.value]),
    toggle: () => setOn(!on),
    pick: (key: string) => has(key) && setPicked(key),
  };
}

export function HeatMapPanel({ heat }: { heat: ReturnType<typeof useHeatMap> }) {
  const unit = metric.value === 'dtm' ? 'moves to mate' : `half-moves of ${metric.value.toUpperCase()}`;
  return (
    <Card title="Heat map" lead="Pick a man, here or on the board, to try him on every square.">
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
      <TaskStatus task={heat.task} doing="Trying every square" />
      {heat.fen && heat.labels.length > 0 && (
        <div class="legend">
          <p class="hint">
            Results are for {sideToMove(heat.fen)}, who is to move. Numbers count {unit}.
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
