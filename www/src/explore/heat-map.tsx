import { read } from '@lichess-org/chessground/fen';
import type { Bound, Category, DistanceMetric, Heatmap, HeatmapSquare } from 'endgame-tablebase';
import type { SquareLabel } from 'endgame-tablebase/element';
import { useMemo, useState } from 'preact/hooks';
import { tablebase } from '../app/tablebase';
import { Button } from '../ui/controls';
import { useDistances } from '../ui/distances';
import { plural } from '../ui/format';
import { Card } from '../ui/page';
import { PieceIcon } from '../ui/pieces';
import { TaskStatus, useQuery } from '../ui/task';
import { changeSettings, settings } from './address';
import { manOrKing } from './follow-man';
import { sideToMove } from './setup';

type Tone = Bound | 'plain';

/** The board waits for the prover while the map has it, so the map has it only for a while, and offers to go on. */
const SECONDS_A_TURN = 5;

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
  plain: { sign: '?', name: 'Not proved' },
};

function labelOf(cell: HeatmapSquare, distance: DistanceMetric): SquareLabel {
  const tone = TONES[cell.category];
  if (tone === 'plain') {
    const bound = cell.least !== 'loss' ? '≥=' : cell.most !== 'win' ? '≤=' : LEGEND.plain.sign;
    return { square: cell.square, tone, text: bound };
  }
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

  const distances = useDistances(`${fen} ${metric}`, 'Distances need');
  const inputs = [on, fen, square, metric, rule50];
  // The squares appear as they are proved.
  const [shown, setShown] = useState<{ key: string; map: Heatmap }>();
  const key = inputs.join();
  const task = useQuery(
    async (watch) => {
      if (!on || !fen || !square) return;
      const onBounds = (map: Heatmap) => setShown({ key, map });
      const limit = distances.isAccepted ? {} : { seconds: SECONDS_A_TURN, waitForTurn: true };
      const options = { metrics: [metric], rule50, onBounds, ...limit, ...distances.options, ...watch };
      onBounds(await (await tablebase).heatmap(fen, square, options));
    },
    [...inputs, distances.isAccepted],
  );
  const map = shown?.key === key ? shown.map : undefined;

  return {
    on,
    fen,
    men,
    square,
    task,
    distances,
    stopped: task.running ? null : map?.stopped,
    labels: useMemo(() => map?.squares.flatMap((cell) => (cell ? labelOf(cell, metric) : [])) ?? [], [map]),
    toggle: () => changeSettings({ heat: on ? undefined : square || 'king', why: undefined }),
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
      <TaskStatus task={heat.task} doing="Trying every square" />
      {heat.stopped && (
        <div class="row apart notice" role="status">
          Some squares are not proved. ≥= means at least a draw, and ≤= at most a draw.
          {heat.stopped === 'time' && (
            <Button kind="small" onClick={heat.task.retry}>
              Go on solving
            </Button>
          )}
        </div>
      )}
      {heat.distances.notice}
      {heat.fen && heat.labels.length > 0 && (
        <div class="legend">
          <p class="hint">
            Results are for {sideToMove(heat.fen)}, who is to move.
            {heat.labels.some(({ text }) => /\d/.test(text)) && ` Numbers count ${unit}.`}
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
