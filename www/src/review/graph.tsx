import type { Category, ReviewedPosition } from 'endgame-tablebase';

/** Up for White and down for Black. A draw keeps a thin band, so that every move has a mark. */
const BANDS: Record<Category, { y: number; height: number }> = {
  win: { y: 0, height: 10 },
  'cursed-win': { y: 6, height: 4 },
  draw: { y: 9.2, height: 1.6 },
  'blessed-loss': { y: 10, height: 4 },
  loss: { y: 10, height: 10 },
  'syzygy-win': { y: 3, height: 7 },
  'syzygy-loss': { y: 10, height: 7 },
  unknown: { y: 10, height: 0 },
};

interface GraphProps {
  positions: ReviewedPosition[];
  at: number;
  onPick: (index: number) => void;
}

/** The result over a game. Keyboards move through the same positions on the board. */
export function ResultGraph({ positions, at, onPick }: GraphProps) {
  function pick({ currentTarget, clientX }: PointerEvent & { currentTarget: Element }) {
    const { left, width } = currentTarget.getBoundingClientRect();
    onPick(Math.min(Math.floor(((clientX - left) / width) * positions.length), positions.length - 1));
  }

  return (
    <figure class="chart result-graph">
      <div class="y" aria-hidden="true">
        <span>White wins</span>
        <span>Draw</span>
        <span>Black wins</span>
      </div>
      <svg
        viewBox={`0 0 ${positions.length} 20`}
        preserveAspectRatio="none"
        role="img"
        aria-label="The result after each move"
        onPointerDown={pick}
      >
        {[0, 10, 20].map((y) => (
          <line key={y} x1={0} x2={positions.length} y1={y} y2={y} />
        ))}
        {positions.map(({ ply, move, result }, index) => (
          <rect key={ply} data-tone={result} x={index + 0.03} width={0.94} {...BANDS[result]}>
            <title>{move ?? 'Start'}</title>
          </rect>
        ))}
        {at >= 0 && <line class="cursor" x1={at + 0.5} x2={at + 0.5} y1={-1} y2={21} />}
      </svg>
      <figcaption class="x">
        <span>{positions[0]?.move ?? 'Start'}</span>
        <span>{positions.at(-1)?.move}</span>
      </figcaption>
    </figure>
  );
}
