import type { Histogram } from 'endgame-tablebase';
import { count, percent } from '../ui/format';
import { TableHead } from '../ui/table-head';

type Counts = Histogram['win'];

/** In DTZ, a longer distance than this is drawn by the 50-move rule. */
const RULE_PLIES = 100;

const entries = (counts: Counts) => Object.entries(counts).map(([plies, n]) => ({ plies: Number(plies), n }));
const total = (rows: { n: number }[]) => rows.reduce((sum, { n }) => sum + n, 0);

/** Colours keep their side throughout: `win` is White's and `loss` is Black's. */
function byWinner({ win, loss }: Histogram, turn: 'white' | 'black') {
  const [white, black] = turn === 'white' ? [win, loss] : [loss, win];
  return { white: entries(white), black: entries(black) };
}

interface ChartProps {
  histogram: Histogram;
  turn: 'white' | 'black';
  /** Whether the distances are DTZ, and so say what the 50-move rule does. */
  ruled: boolean;
}

export function Shares({ histogram, turn, ruled }: ChartProps) {
  const { white, black } = byWinner(histogram, turn);
  const late = (rows: typeof white) => (ruled ? total(rows.filter(({ plies }) => plies > RULE_PLIES)) : 0);
  const shares = [
    { tone: 'win', name: 'White wins', n: total(white) - late(white) },
    { tone: 'cursed-win', name: 'White wins but for the 50-move rule', n: late(white) },
    { tone: 'draw', name: 'Draw', n: histogram.draw },
    { tone: 'blessed-loss', name: 'Black wins but for the 50-move rule', n: late(black) },
    { tone: 'loss', name: 'Black wins', n: total(black) - late(black) },
  ];
  const all = total(shares);
  return (
    <>
      <div class="shares" aria-hidden="true">
        {shares.map(({ tone, n }) => n > 0 && <span key={tone} data-tone={tone} style={{ flexGrow: `${n}` }} />)}
      </div>
      <table>
        <TableHead titles={['Result', 'Positions', 'Share']} />
        <tbody>
          {shares
            .filter(({ tone, n }) => n > 0 || !tone.includes('-'))
            .map(({ tone, name, n }) => (
              <tr key={tone}>
                <th scope="row">
                  <span class="swatch" data-tone={tone} />
                  {name}
                </th>
                <td>{count(n)}</td>
                <td>{percent(n, all)}</td>
              </tr>
            ))}
        </tbody>
      </table>
    </>
  );
}

const compact = new Intl.NumberFormat('en', { notation: 'compact' });

/** On a logarithmic scale, or the few deep positions that make an ending interesting would not show. */
export function Distances({ histogram, turn, ruled }: ChartProps) {
  const { white, black } = byWinner(histogram, turn);
  const rows = [...white, ...black];
  if (rows.length === 0) return <p class="hint">Every position is drawn, so there are no distances to show.</p>;

  const longest = Math.max(...rows.map(({ plies }) => plies));
  const decades = 2 * Math.ceil(Math.log10(Math.max(...rows.map(({ n }) => n), 2)) / 2);
  const both = white.length > 0 && black.length > 0;
  const bars = (side: typeof white, winner: 'White' | 'Black', clean: string, late: string) =>
    side.map(({ plies, n }) => {
      const height = Math.max(Math.log10(n), decades / 60);
      const width = both ? 0.5 : 1;
      const x = plies + (both && winner === 'Black' ? width : 0);
      const tone = ruled && plies > RULE_PLIES ? late : clean;
      return (
        <rect key={winner + plies} data-tone={tone} x={x} y={decades - height} width={width} height={height}>
          <title>{`${winner} wins at ${plies}: ${count(n)}`}</title>
        </rect>
      );
    });

  return (
    <figure class="chart">
      <div class="y" aria-hidden="true">
        {[decades, decades / 2, 0].map((power) => (
          <span key={power}>{compact.format(10 ** power)}</span>
        ))}
      </div>
      <svg
        viewBox={`0 0 ${longest + 1} ${decades}`}
        preserveAspectRatio="none"
        role="img"
        aria-label={`Positions at each distance, up to ${longest} half-moves`}
      >
        {[0, decades / 2, decades].map((y) => (
          <line key={y} x1={0} x2={longest + 1} y1={y} y2={y} />
        ))}
        {bars(white, 'White', 'win', 'cursed-win')}
        {bars(black, 'Black', 'loss', 'blessed-loss')}
      </svg>
      <figcaption class="x">
        <span>0</span>
        <span>Positions by distance in half-moves</span>
        <span>{longest}</span>
      </figcaption>
    </figure>
  );
}
