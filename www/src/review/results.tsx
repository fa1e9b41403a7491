import type { EndingRecord, Exercise, FindingKind, Review, ReviewedGames } from 'endgame-tablebase';
import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { useKept } from '../app/kept';
import { go } from '../app/route';
import { isRecord } from '../app/stored';
import { assignmentOf } from '../train/assignment';
import { asTitle, listLink, MAX_POSITIONS, save } from '../train/lists';
import { Button, download, Select, TextField } from '../ui/controls';
import { count, plural } from '../ui/format';
import { Card, Heading } from '../ui/page';
import { Paged } from '../ui/paged';
import { TableHead } from '../ui/table-head';
import { Game } from './game';
import { ENDINGS, MISTAKES, STATUSES } from './words';

const hasMistakes = (game: Review) => game.mistakes.length > 0;
const hasVerdict = (game: Review) => game.status === 'reviewed';

/** What the best mistake of a game teaches. The games are listed by it. */
const interestOf = ({ mistakes }: Review) => Math.max(-1, ...mistakes.map(({ teaches }) => teaches));

const SHOWN = {
  all: { label: 'All games', test: () => true },
  mistakes: { label: 'Games with mistakes', test: hasMistakes },
  verdicts: { label: 'Games with a verdict', test: hasVerdict },
  silent: { label: 'Games with nothing to say', test: (game: Review) => !hasVerdict(game) },
  broken: { label: 'Games that cannot be read', test: (game: Review) => game.error !== null },
};
const SHOWN_LABELS = Object.fromEntries(Object.entries(SHOWN).map(([key, { label }]) => [key, label]));

interface Filter {
  shown: keyof typeof SHOWN;
  player: string;
  ending: string;
  kind: FindingKind | '';
  /** The number of the game that is shown. */
  picked?: number;
}

const NO_FILTER: Filter = { shown: 'all', player: '', ending: '', kind: '' };
const asFilter = (value: unknown) => (isRecord(value) ? { ...NO_FILTER, ...value } : undefined);

interface ResultsProps {
  reviewed: ReviewedGames;
  onClose: () => void;
  /** Notices about the file. */
  children: ComponentChildren;
}

export function Results({ reviewed, onClose, children }: ResultsProps) {
  const [filter = NO_FILTER, setFilter] = useKept('review/filter', asFilter);
  const { shown, player, ending, kind, picked } = filter;
  const set = (change: Partial<Filter>) => setFilter({ ...filter, ...change });
  const { games, record } = useMemo(
    () => reviewed.select({ player, ending, kinds: kind ? [kind] : undefined }),
    [reviewed, player, ending, kind],
  );
  const listed = useMemo(
    () => games.filter(SHOWN[shown].test).sort((a, b) => interestOf(b) - interestOf(a)),
    [games, shown],
  );
  const exercises = listed
    .flatMap(({ mistakes }) => mistakes.flatMap(({ exercise }) => exercise ?? []))
    .sort((a, b) => b.teaches - a.teaches);
  const summary = useMemo(() => summarise(reviewed.games), [reviewed]);
  const game =
    listed.find(({ number }) => number === picked) ?? listed.find(hasMistakes) ?? listed.find(hasVerdict) ?? listed[0];

  return (
    <>
      <Heading title="Review" lead={summary}>
        <Button onClick={onClose}>Review other games</Button>
        <Button kind="primary" onClick={() => download('annotated.pgn', reviewed.pgn)}>
          Download annotated PGN
        </Button>
      </Heading>
      {children}
      <div class="with-aside">
        {game ? <Game key={game.number} game={game} /> : <p class="notice">No game fits the filters.</p>}
        <div class="stack loose">
          <Card title="Games">
            <div class="fields">
              <TextField label="Player" placeholder="Any" value={player} onChange={(player) => set({ player })} />
              <Select<string>
                label="Ending"
                options={{ '': 'Any', ...ENDINGS }}
                value={ending}
                onChange={(ending) => set({ ending })}
              />
              <Select
                label="Mistake"
                options={{ '': 'Any', ...MISTAKES }}
                value={kind}
                onChange={(kind) => set({ kind })}
              />
              <Select<string>
                label="Show"
                options={SHOWN_LABELS}
                value={shown}
                onChange={(key) => set({ shown: key as keyof typeof SHOWN })}
              />
            </div>
            <Paged key={[shown, player, ending, kind].join()} class="rows" items={listed} size={10}>
              {(other) => (
                <li key={other.number}>
                  <button type="button" aria-current={other === game} onClick={() => set({ picked: other.number })}>
                    <span class="breakable">
                      {other.number}. {other.title}
                    </span>
                    <GameTag game={other} />
                  </button>
                </li>
              )}
            </Paged>
            {exercises.length > 0 && <Training exercises={exercises} player={player} />}
          </Card>
          {record.length > 0 && <PlayerRecord record={record} />}
        </div>
      </div>
    </>
  );
}

function summarise(games: Review[]): string {
  const mistakes = games.reduce((sum, game) => sum + game.mistakes.length, 0);
  const broken = games.filter(SHOWN.broken.test).length;
  const unread = broken > 0 ? ` ${plural(broken, 'game')} could not be read to the end.` : '';
  return `${count(games.filter(hasVerdict).length)} of ${plural(games.length, 'game')} got a verdict, with ${plural(mistakes, 'mistake')}.${unread}`;
}

function GameTag({ game }: { game: Review }) {
  if (hasMistakes(game)) return <span class="tag warning">{plural(game.mistakes.length, 'mistake')}</span>;
  if (game.error) return <span class="tag warning">{STATUSES.unreadable}</span>;
  if (game.checked.length > 0)
    return <span class="tag good">Exact for {plural(game.checked.length, 'half-move')}</span>;
  return <span class="tag">{STATUSES[game.status]}</span>;
}

/** Turns the mistakes that the filters let through into a list of the Train page, or into a file. */
function Training({ exercises, player }: { exercises: Exercise[]; player: string }) {
  function train() {
    const positions = exercises
      .slice(0, MAX_POSITIONS)
      .map((exercise) => ({ title: asTitle(exercise.title), fen: exercise.fen, assignment: assignmentOf(exercise) }));
    const list = { name: asTitle(player ? `Mistakes of ${player}` : 'Mistakes from reviewed games'), positions };
    save(list);
    go(listLink(list));
  }
  return (
    <div class="row">
      <Button onClick={train}>
        Train on{' '}
        {exercises.length > MAX_POSITIONS ? `the best ${MAX_POSITIONS} mistakes` : plural(exercises.length, 'mistake')}
      </Button>
      <Button onClick={() => download('exercises.pgn', exercises.map(({ pgn }) => pgn).join(''))}>
        Download as exercises
      </Button>
    </div>
  );
}

function PlayerRecord({ record }: { record: EndingRecord[] }) {
  return (
    <Card
      title="Record by ending"
      lead="The points that the player's endings were worth when they became known, and the points scored."
    >
      <table>
        <TableHead titles={['Ending', 'Games', 'Worth', 'Scored', 'Mistakes']} />
        <tbody>
          {record.map(({ ending, games, worth, scored, mistakes }) => (
            <tr key={ending}>
              <th scope="row">{ENDINGS[ending].replace(' endings', '')}</th>
              <td>{count(games)}</td>
              <td>{count(worth)}</td>
              <td>{count(scored)}</td>
              <td>{count(mistakes)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
