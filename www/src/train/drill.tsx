import { useEffect, useState } from 'preact/hooks';
import { go, link, route } from '../app/route';
import { tablebase } from '../app/tablebase';
import { Check, Form, Select } from '../ui/controls';
import { EndingField } from '../ui/ending-field';
import { Heading, Problem } from '../ui/page';
import { TaskStatus, useQuery, type Watch } from '../ui/task';
import type { Goal } from './course/lesson';
import { ExerciseBoard } from './exercise';

/** The distance to mate, as shares of the longest in the ending. */
const LEVELS = { easy: [0, 0.3], medium: [0.3, 0.6], hard: [0.6, 1] } as const;
type Level = keyof typeof LEVELS;

interface Drill {
  ending: string;
  goal: Goal;
  level: Level;
  onlyMove: boolean;
}

function drillOf(query: URLSearchParams): Drill {
  const level = query.get('level');
  return {
    ending: query.get('ending') ?? 'KPvK',
    goal: query.get('goal') === 'draw' ? 'draw' : 'win',
    level: level === 'easy' || level === 'hard' ? level : 'medium',
    onlyMove: query.has('only'),
  };
}

/** The seed is in the link, so that a reload or a shared link shows the same position. */
function drillLink({ onlyMove, ...drill }: Drill, seed: number): string {
  return link('train/drill', { ...drill, only: onlyMove ? '1' : undefined, seed: String(seed) });
}

const randomSeed = () => Math.floor(Math.random() * 1e9);

/** The pupil has the stronger side in a drill to win, and the weaker in one to draw. */
async function draw({ ending, goal, level, onlyMove }: Drill, seed: number, watch: Watch) {
  const tb = await tablebase;
  if (goal === 'draw') return tb.sample(ending, { outcome: 'draw', turn: 'black', onlyMove, seed, ...watch });
  const { white } = await tb.stats(ending, { metric: 'dtm', ...watch });
  const longest = Math.max(1, ...Object.keys(white.win).map(Number));
  const [from, to] = LEVELS[level];
  const distance = { min: Math.floor(longest * from), max: Math.ceil(longest * to) };
  return tb.sample(ending, { outcome: 'win', turn: 'white', distance, onlyMove, seed, ...watch });
}

export function DrillPage() {
  const { query } = route.value;
  const drill = drillOf(query);
  const seed = Number.parseInt(query.get('seed') ?? '', 10);
  useEffect(() => {
    if (Number.isNaN(seed)) go(drillLink(drill, randomSeed()), 'replace');
  });
  const task = useQuery(
    async (watch) => (Number.isNaN(seed) ? undefined : draw(drill, seed, watch)),
    [drillLink(drill, seed)],
  );
  const fen = task.value?.fen;

  return (
    <>
      <Heading title="Drill" lead="Positions drawn from the whole table, one after another.">
        <a class="button" href={link('train')}>
          Back to training
        </a>
      </Heading>
      <Choices key={drillLink(drill, 0)} initial={drill} />
      <TaskStatus task={task} doing="Drawing a position" />
      {task.value === null && <Problem>No position of {drill.ending} fits. Try another goal or difficulty.</Problem>}
      {fen && (
        <ExerciseBoard
          key={fen}
          exercise={{ id: fen, title: `Drill: ${drill.ending}`, fen }}
          goal={drill.goal}
          next={drillLink(drill, seed + 1)}
        />
      )}
    </>
  );
}

function Choices({ initial }: { initial: Drill }) {
  const [drill, setDrill] = useState(initial);
  const change = (to: Partial<Drill>) => setDrill({ ...drill, ...to });
  return (
    <Form class="card fields" onSubmit={() => go(drillLink(drill, randomSeed()))}>
      <EndingField value={drill.ending} onChange={(ending) => change({ ending })} />
      <Select
        label="Goal"
        options={{ win: 'Win', draw: 'Hold the draw' }}
        value={drill.goal}
        onChange={(goal) => change({ goal, onlyMove: goal === 'draw' })}
      />
      {drill.goal === 'win' && (
        <Select
          label="Difficulty"
          options={{ easy: 'Easy', medium: 'Medium', hard: 'Hard' }}
          value={drill.level}
          onChange={(level) => change({ level })}
        />
      )}
      <Check label="Only one move works" value={drill.onlyMove} onChange={(onlyMove) => change({ onlyMove })} />
      <button type="submit" class="button">
        Draw a position
      </button>
    </Form>
  );
}
