// The result of a position with one man tried on every square. It goes to the same sources as `solve` does.
import type { HeatmapOptions } from '../options.js';
import type { Heatmap, HeatmapSquare } from '../results.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';
import { isBelow } from './solve/bounds.js';
import { sourceSettings, waitsForTables } from './solve/options.js';
import { onNews, Question, type Subject } from './solve/question.js';
import { askSources } from './solve/sources.js';

const openSquares = ({ squares }: Heatmap): HeatmapSquare[] =>
  squares.flatMap((square) => (square && square.least !== square.most ? square : []));

/** A square with what a proof adds to it. */
function narrowed(square: HeatmapSquare, proved: Pick<HeatmapSquare, 'least' | 'most'> = square): HeatmapSquare {
  const least = isBelow(square.least, proved.least) ? proved.least : square.least;
  const most = isBelow(proved.most, square.most) ? proved.most : square.most;
  return { ...square, least, most, category: least === most ? least : square.category };
}

export async function heatmap(
  session: Session,
  call: Call,
  text: string,
  squareName: string,
  { onBounds, ...options }: HeatmapOptions,
): Promise<Heatmap> {
  const given = sourceSettings({ ...options, metrics: options.metrics ?? ['dtz', 'dtm'] });
  const settings = { ...given, waitsForTables: waitsForTables(options, options.metrics), isWatched: !!onBounds };
  const { rule50 } = settings;
  const report = onNews(check.callback('onBounds', onBounds), ({ squares }) => JSON.stringify(squares));
  const name = check.text('A square', squareName).trim().toLowerCase();
  const position = await session.prober.call('describe', check.fen(text));

  const subject: Subject<Heatmap> = {
    report,
    isSettled: (map) => openSquares(map).length === 0,
    async lookUp(metrics, read) {
      const map = await session.fullProber.call(
        'heatmap',
        position.fen,
        name,
        { metrics, rule50, partial: true },
        read,
      );
      return { ...map, stopped: null };
    },
    // The positions are proved together, so those that differ only in a king share their rows.
    async startProof(worker, memoryBytes, map) {
      const open = openSquares(map);
      const fens = open.map(({ fen }) => fen);
      await worker.call('startSolvingEach', fens, rule50, memoryBytes);
      return async () => {
        const [bounds, stopped] = await worker.call('eachBounds');
        const squares = map.squares.map((square) => square && narrowed(square, bounds[open.indexOf(square)]));
        return { ...map, squares, stopped };
      };
    },
  };
  return askSources(new Question(session, call, settings, position, subject));
}
