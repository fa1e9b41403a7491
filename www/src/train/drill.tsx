import { useEffect } from 'preact/hooks';
import { amend, link, route } from '../app/route';
import { endingInWords } from '../endings/names';
import { useAddressForm } from '../ui/address-form';
import { Check, Form, Select } from '../ui/controls';
import { EndingField } from '../ui/ending-field';
import { Card, Heading, Problem } from '../ui/page';
import { TaskStatus, useCachedQuery } from '../ui/task';
import { type Drill, type DrillPosition, drawPosition } from './drill-position';
import { PositionBoard } from './exercise';
import { usualTask } from './material';

const GOALS = { win: 'Win', draw: 'Draw' };
const SIDES = { stronger: 'Stronger', weaker: 'Weaker' };
const LEVELS = { easy: 'Easy', medium: 'Medium', hard: 'Hard' };

const INITIAL: Drill = { ending: 'KPvK', goal: 'win', side: '', level: 'medium', only: false, mate: false };

const sideOf = ({ side, goal }: Drill) => side || (goal === 'win' ? 'stronger' : 'weaker');

/** The seed is in the link, so that a reload or a shared link shows the same position. */
const startOf = (drill: Drill) => ({ side: sideOf(drill), seed: `${Math.floor(Math.random() * 1e9)}` });

const taskOf = ({ mate, goal }: Drill, fen: string) => (mate && goal === 'win' ? 'mate' : usualTask(fen, goal));

const drawn = new Map<string, DrillPosition | null>();

export function DrillPage() {
  const { query } = route.value;
  const form = useAddressForm('train/drill', INITIAL, { goal: GOALS, side: SIDES, level: LEVELS });
  const drill = form.submitted;
  const seed = Number.parseInt(query.get('seed') ?? '', 10);
  useEffect(() => {
    if (Number.isNaN(seed)) amend(startOf(drill));
  });
  const task = useCachedQuery(drawn, JSON.stringify([drill, seed]), async (watch) =>
    Number.isNaN(seed) ? null : drawPosition(drill, seed, watch),
  );
  const { ending, fen } = task.value ?? {};

  return (
    <>
      <Heading
        title={ending ? `Drill: ${endingInWords(ending).toLowerCase()}` : 'Drill'}
        back={{ href: link('train'), text: 'Back to training' }}
      />
      {fen ? (
        <PositionBoard
          key={route.value.entry}
          title={`Drill: ${ending}`}
          fen={fen}
          assignment={{ goal: drill.goal, task: taskOf(drill, fen), history: [], reason: '' }}
          next={link('train/drill', { ...Object.fromEntries(query), seed: `${seed + 1}` })}
        >
          <Choices form={form} />
        </PositionBoard>
      ) : (
        <div class="with-aside">
          <div>
            <TaskStatus task={task} doing="Drawing a position" isForPupil />
            {ending && <Problem>No position of {ending} fits. Try another goal, side or difficulty.</Problem>}
          </div>
          <Choices form={form} />
        </div>
      )}
    </>
  );
}

function Choices({ form: { fields, bind, change, submit } }: { form: ReturnType<typeof useAddressForm<Drill>> }) {
  return (
    <Card title="Choose a drill">
      <Form onSubmit={() => submit(startOf(fields))}>
        <EndingField {...bind('ending')} />
        <div class="fields pairs">
          <Select
            label="Goal"
            options={GOALS}
            value={fields.goal}
            onChange={(goal) => change({ goal, side: '', only: goal === 'draw' })}
          />
          <Select label="Your side" options={SIDES} value={sideOf(fields)} onChange={(side) => change({ side })} />
        </div>
        {fields.goal === 'win' && <Select label="Difficulty" options={LEVELS} {...bind('level')} />}
        <Check label="Only one move works" {...bind('only')} />
        {fields.goal === 'win' && <Check label="Play on to mate" {...bind('mate')} />}
        <button type="submit" class="button">
          Draw a position
        </button>
      </Form>
    </Card>
  );
}
