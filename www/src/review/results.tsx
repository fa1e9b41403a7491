import type { Annotation, GameReview } from 'endgame-tablebase';
import { useMemo, useState } from 'preact/hooks';
import { Button, download, Select } from '../ui/controls';
import { count, plural } from '../ui/format';
import { Card, Heading } from '../ui/page';
import { Paged } from '../ui/paged';
import { Game } from './game';

const FILTERS = {
  all: () => true,
  mistakes: (game: GameReview) => game.mistakes.length > 0,
  broken: (game: GameReview) => game.error !== null,
};

export function Results({ annotation: { games, pgn }, onClose }: { annotation: Annotation; onClose: () => void }) {
  const [filter, setFilter] = useState<keyof typeof FILTERS>('all');
  const [game, setGame] = useState(
    () => games.find(FILTERS.mistakes) ?? games.find(({ positions }) => positions.length > 0) ?? games[0],
  );
  const listed = useMemo(() => games.filter(FILTERS[filter]), [games, filter]);
  const summary = useMemo(() => summarise(games), [games]);

  return (
    <>
      <Heading title="Review" lead={summary}>
        <Button onClick={onClose}>Review other games</Button>
        <Button kind="primary" onClick={() => download('annotated.pgn', pgn)}>
          Download annotated PGN
        </Button>
      </Heading>
      <div class="with-aside">
        {game && <Game key={game.number} game={game} />}
        <Card title="Games">
          {games.length > 1 && (
            <Select
              label="Show"
              options={{ all: 'All games', mistakes: 'Games with mistakes', broken: 'Games that cannot be read' }}
              value={filter}
              onChange={setFilter}
            />
          )}
          <Paged key={filter} class="rows" items={listed} size={10}>
            {(other) => (
              <li key={other.number}>
                <button type="button" aria-current={other === game} onClick={() => setGame(other)}>
                  <span class="breakable">
                    {other.number}. {other.title}
                  </span>
                  <GameTag game={other} />
                </button>
              </li>
            )}
          </Paged>
        </Card>
      </div>
    </>
  );
}

function summarise(games: GameReview[]): string {
  const covered = games.filter(({ positions }) => positions.length > 0).length;
  const mistakes = games.reduce((sum, game) => sum + game.mistakes.length, 0);
  const broken = games.filter(FILTERS.broken).length;
  const unread = broken > 0 ? ` ${plural(broken, 'game')} could not be read.` : '';
  return `${count(covered)} of ${plural(games.length, 'game')} reached the tables. ${plural(mistakes, 'move')} changed the result.${unread}`;
}

function GameTag({ game }: { game: GameReview }) {
  if (game.error) return <span class="tag warning">Unread</span>;
  if (game.mistakes.length > 0) return <span class="tag warning">{plural(game.mistakes.length, 'mistake')}</span>;
  return game.positions.length > 0 ? <span class="tag good">Exact</span> : <span class="tag">No endgame</span>;
}
