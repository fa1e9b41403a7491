import type { Finding, Review, ReviewedPosition, Variation } from 'endgame-tablebase';
import type { EndgameBoard } from 'endgame-tablebase/element';
import { useEffect, useRef, useState } from 'preact/hooks';
import { exerciseLink } from '../train/progress';
import { Board, bringIntoView, useKeys } from '../ui/board';
import { Button } from '../ui/controls';
import { Card, Problem } from '../ui/page';
import { ResultGraph } from './graph';

export function Game({ game }: { game: Review }) {
  const [first] = game.positions;
  if (first) return <Replay game={game} start={first} />;
  return (
    <Card title={`Game ${game.number}: ${game.title}`}>
      {game.error ? <Problem>{game.error.message}</Problem> : <p class="muted">{game.summary}</p>}
    </Card>
  );
}

function Replay({ game, start }: { game: Review; start: ReviewedPosition }) {
  const { positions, mistakes, onlyMoves } = game;
  const board = useRef<EndgameBoard>(null);
  // This is an index into `positions`, or -1 once the visitor has left the game for a variation.
  const [at, setAt] = useState(0);

  /** Shows the position with this index. What follows it on the board is the variation, or else the game. */
  function show(index: number, variation?: Variation) {
    const played = positions.slice(1).map(({ uci }) => uci ?? '');
    const moves = variation ? [...played.slice(0, index), ...variation.moves.map(({ uci }) => uci)] : played;
    void board.current?.setLine(moves, variation ? index + 1 : index);
  }
  /** The board stands below the mistakes, and is often out of sight. */
  function showInView(index: number, variation?: Variation) {
    show(index, variation);
    bringIntoView(board.current, 'controls', 'board');
  }
  const indexOf = ({ ply }: { ply: number }) => ply - start.ply;
  useEffect(() => show(mistakes[0] ? indexOf(mistakes[0]) : 0), []);
  useKeys({ ArrowLeft: () => board.current?.back(), ArrowRight: () => board.current?.forward() });

  const occasion = game.tags
    .filter(({ name, value }) => ['Event', 'Date', 'Result'].includes(name) && /[^?.*]/.test(value))
    .map(({ value }) => value)
    .join(' · ');

  return (
    <div class="stack loose">
      <Card title={game.title} lead={occasion}>
        <Problem>{game.error?.message}</Problem>
        <p>
          {game.summary} {!mistakes.some(({ text }) => text === game.contradiction) && game.contradiction}
        </p>
        <ResultGraph positions={positions} at={at} onPick={show} />
        <ul class="rows">
          {mistakes.map((mistake) => (
            <Mistake
              key={mistake.ply}
              mistake={mistake}
              isShown={at === indexOf(mistake)}
              onShow={(line) => showInView(indexOf(mistake), line)}
            />
          ))}
        </ul>
        {onlyMoves.length > 0 && (
          <div class="row">
            <span class="muted">Only moves that were found:</span>
            {onlyMoves.map((found) => (
              <Button
                key={found.ply}
                kind="small"
                pressed={at === indexOf(found)}
                onClick={() => showInView(indexOf(found))}
              >
                {found.move}!
              </Button>
            ))}
          </div>
        )}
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

function Mistake({
  mistake,
  isShown,
  onShow,
}: {
  mistake: Finding;
  isShown: boolean;
  onShow: (line?: Variation) => void;
}) {
  const { move, text, reason, repeats, right, refutation, exercise } = mistake;
  const lines = [
    ['Refutation', refutation],
    [move ? 'Right was' : 'Best play', right],
  ] as const;
  return (
    <li>
      <div class="stack">
        <div class="row">
          <p class="grow">
            {move && <strong>{move}? </strong>}
            {text}
            {repeats.length > 0 && ` The same mistake came again with ${repeats.join(', ')}.`}
          </p>
          <div class="row">
            <Button kind="small" label={`Show ${move ?? 'the last position'}`} pressed={isShown} onClick={onShow}>
              Show
            </Button>
            {exercise && (
              <a
                class="button small"
                href={exerciseLink({
                  id: exercise.fen,
                  title: exercise.title,
                  fen: exercise.fen,
                  assignment: exercise,
                })}
              >
                Practise
              </a>
            )}
          </div>
        </div>
        {reason && (
          <p>
            <span class="muted">Why it fails:</span> {reason.text}
          </p>
        )}
        {lines.map(
          ([name, line]) =>
            line.moves.length > 0 && (
              <div key={name} class="row">
                <p class="grow">
                  <span class="muted">{name}:</span> {line.text}
                </p>
                <Button kind="small" label={`Play through ${line.text}`} onClick={() => onShow(line)}>
                  Play through
                </Button>
              </div>
            ),
        )}
      </div>
    </li>
  );
}
