import type { Category, GameReview, Mistake, ReviewedPosition } from 'endgame-tablebase';
import type { EndgameBoard } from 'endgame-tablebase/element';
import { useEffect, useRef, useState } from 'preact/hooks';
import { fenForLink, link } from '../app/route';
import { Board, useKeys } from '../ui/board';
import { Button } from '../ui/controls';
import { Card, Problem } from '../ui/page';
import { ResultGraph } from './graph';

const RESULTS: Record<Category, string> = {
  win: 'a win',
  'cursed-win': 'a win that the 50-move rule draws',
  draw: 'a draw',
  'blessed-loss': 'a loss that the 50-move rule saves',
  loss: 'a loss',
  'syzygy-win': 'a win at the edge of the 50-move rule',
  'syzygy-loss': 'a loss at the edge of the 50-move rule',
  unknown: 'an unknown result',
};

export function Game({ game }: { game: GameReview }) {
  const [first] = game.positions;
  if (first) return <Replay game={game} start={first} />;
  return (
    <Card title={`Game ${game.number}: ${game.title}`}>
      {game.error ? (
        <Problem>{game.error.message}</Problem>
      ) : (
        <p class="muted">This game ended with more men on the board than the tables cover.</p>
      )}
    </Card>
  );
}

function Replay({ game, start }: { game: GameReview; start: ReviewedPosition }) {
  const { positions, mistakes } = game;
  const board = useRef<EndgameBoard>(null);
  // An index into `positions`, or -1 once the visitor has left the game for a variation.
  const [at, setAt] = useState(0);

  // The whole line each time, since a variation replaces the board's.
  const show = (index: number) =>
    void board.current?.setLine(
      positions.slice(1).map(({ uci }) => uci ?? ''),
      index,
    );
  const before = (mistake: Mistake) => mistake.ply - start.ply;
  useEffect(() => show(mistakes[0] ? before(mistakes[0]) : 0), [game]);
  useKeys({ ArrowLeft: () => board.current?.back(), ArrowRight: () => board.current?.forward() });

  const comment = game.tags
    .filter(({ name, value }) => ['Event', 'Date', 'Result'].includes(name) && /[^?.*]/.test(value))
    .map(({ value }) => value)
    .join(' · ');

  return (
    <div class="stack loose">
      <Card title={game.title} lead={comment}>
        <ResultGraph positions={positions} at={at} onPick={show} />
        {mistakes.length === 0 && <p class="muted">No move changed the result.</p>}
        <ul class="rows">
          {mistakes.map((mistake) => (
            <li key={mistake.ply}>
              <div class="row">
                <p class="grow">
                  <strong>{mistake.move}?</strong> turned {RESULTS[mistake.before]} into {RESULTS[mistake.after]}.{' '}
                  <strong>{mistake.best.san}</strong> would have kept it.
                </p>
                <div class="row">
                  <Button
                    kind="small"
                    label={`Show ${mistake.move}`}
                    pressed={at === before(mistake)}
                    onClick={() => show(before(mistake))}
                  >
                    Show
                  </Button>
                  <a
                    class="button small"
                    href={link('train/position', {
                      fen: fenForLink(mistake.fen),
                      title: `Better than ${mistake.move}`,
                    })}
                    rel="noopener"
                  >
                    Practise
                  </a>
                </div>
              </div>
            </li>
          ))}
        </ul>
      </Card>
      {/* DTZ is what the review has just used, so the board has no table to wait for. */}
      <Board
        element={board}
        fen={start.fen}
        metric="dtz"
        onendgame-position={({ detail }) => setAt(positions[detail.ply]?.fen === detail.fen ? detail.ply : -1)}
      />
    </div>
  );
}
