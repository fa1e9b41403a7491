import type { Bound, Estimate, Hint, Solution } from 'endgame-tablebase';
import type { EndgameBoard } from 'endgame-tablebase/element';
import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { tablebase } from '../app/tablebase';
import { bringIntoView } from '../ui/board';
import { Button } from '../ui/controls';
import { Card } from '../ui/page';
import { TaskStatus, useTask } from '../ui/task';
import { settings } from './address';
import { movesInWords } from './pgn';
import { sideToMove } from './setup';
import { loadStockfish } from './stockfish';

/** The hint is offered only after this time, so that it does not flicker while a quick proof is found. */
const OFFER_DELAY_MS = 1000;
const SHOWN_PLIES = 8;

const BOUNDS: Bound[] = ['loss', 'blessed-loss', 'draw', 'cursed-win', 'win'];

/** Whether the tables and the solver have left it open which move is best. */
export function lacksBestMove({ answer, solution }: EndgameBoard): boolean {
  const isInTables = !!answer && answer.category !== 'unknown';
  return !isInTables && !!solution?.moves[0] && solution.moves[0].least !== solution.most;
}

/** Whether a move is proved to lose, or to be worse than the position. */
function isRuledOut(solution: Solution | undefined, uci: string | undefined): boolean {
  const most = solution?.moves.find((move) => move.uci === uci)?.most;
  return !!solution && !!most && (most === 'loss' || BOUNDS.indexOf(most) < BOUNDS.indexOf(solution.least));
}

/** As on an analysis board, the score is from White's side. */
function scoreInWords(score: NonNullable<Estimate['score']>, fen: string): string {
  const forWhite = ('mate' in score ? score.mate : score.cp) * (sideToMove(fen) === 'White' ? 1 : -1);
  const side = forWhite > 0 ? 'White' : 'Black';
  if ('mate' in score) return `mate in ${Math.abs(forWhite)} for ${side}`;
  const pawns = (Math.abs(forWhite) / 100).toFixed(1);
  return pawns === '0.0' ? 'level' : `${side} is ahead by ${pawns}`;
}

function Suggestion({ fen, hint: { move, estimate, solution } }: { fen: string; hint: Hint }) {
  if (!estimate) return <p>{move?.san} is proved to be best, so no engine was needed.</p>;
  const { score, depth, line, searched } = estimate;
  const left = solution.moves.length - searched.length;
  return (
    <>
      <p>
        Stockfish suggests <strong>{move?.san}</strong>. This is an estimate, not a proof
        {score ? `: ${scoreInWords(score, fen)}, at depth ${depth}.` : '.'}
      </p>
      <p class="hint">
        {movesInWords(fen, line.slice(0, SHOWN_PLIES))}
        {left > 0 && `. The solver had ruled out ${left} of the ${solution.moves.length} moves.`}
      </p>
    </>
  );
}

/** Stockfish's move for one position. Give it a `key`, so that it starts afresh in the next. */
export function EngineHint({ board, fen }: { board: EndgameBoard; fen: string }) {
  const [isOffered, setOffered] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setOffered(true), OFFER_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);

  const proved = () => (board.solution?.assumed ? undefined : board.solution);
  const task = useTask<Hint>();
  const ask = () =>
    task.run(async ({ signal }) => {
      const engine = await loadStockfish(signal);
      return (await tablebase).hint(fen, { engine, solution: proved(), rule50: settings.value.rule50, signal });
    });

  // The solver goes on meanwhile, and what it proves outranks the engine.
  const move = task.value?.move;
  const isRefuted = isRuledOut(proved(), move?.uci);
  const suggested = isRefuted ? undefined : move;
  useLayoutEffect(() => {
    board.arrows = suggested ? `Y${suggested.uci.slice(0, 4)}` : '';
    if (suggested) bringIntoView(board, 'board');
    return () => board.removeAttribute('arrows');
  }, [suggested]);

  if (!isOffered) return null;
  const lead = 'No best move is proved here. Stockfish can estimate one. It is a download of 1.8 MB, which is kept.';
  return (
    <Card title="Engine’s hint" lead={task.value ? undefined : lead}>
      <div class="stack" aria-live="polite">
        {isRefuted && <p>Stockfish suggested {move?.san}, which the solver has since ruled out.</p>}
        {task.value && suggested && <Suggestion fen={fen} hint={task.value} />}
      </div>
      {!task.cancelled && <TaskStatus task={task} doing="Stockfish is thinking" />}
      {!task.running && (
        <Button onClick={suggested ? () => void board.play(suggested.uci) : ask}>
          {suggested ? `Play ${suggested.san}` : 'Ask Stockfish'}
        </Button>
      )}
    </Card>
  );
}
