import { useState } from 'preact/hooks';
import { link } from '../app/route';
import { sideToMove } from '../explore/setup';
import { Button } from '../ui/controls';
import { plural } from '../ui/format';
import { Card, Heading } from '../ui/page';
import { Tile } from '../ui/tile';
import { Backup } from './backup';
import { chapters, lessons } from './course';
import type { Lesson } from './course/lesson';
import { StandingTag } from './exercise';
import { type List, listLink, save, savedLists } from './lists';
import { dueExercises, exerciseLink, progress } from './progress';

const isSolved = ({ id }: Lesson) => progress.value[id]?.solved;

export function Overview() {
  const next = lessons.find((lesson) => !isSolved(lesson));
  const solved = lessons.filter(isSolved).length;
  const due = dueExercises();

  return (
    <>
      <Heading
        title="Train"
        lead="Win, or hold the draw, against an opponent that never errs and keeps setting problems."
      />
      <div class="columns actions">
        <Card title="The course" lead={`${solved} of ${lessons.length} standard positions solved.`}>
          <progress aria-label="Course solved" max={lessons.length} value={solved} />
          {next && (
            <a class="button primary" href={link(`train/${next.id}`)}>
              {solved > 0 ? 'Continue the course' : 'Start the course'}
            </a>
          )}
        </Card>
        <Card title="Drills" lead="Endless positions from any ending, as hard as you like.">
          <a class="button" href={link('train/drill')}>
            Start a drill
          </a>
        </Card>
        <Card title="Your lists" lead="Make a list from FENs or a PGN, and send it to pupils as a link.">
          <SavedLists />
          <a class="button" href={link('train/new-list')}>
            Make a list
          </a>
        </Card>
      </div>
      {due.length > 0 && (
        <section class="stack" aria-label="To repeat">
          <div>
            <h2>To repeat</h2>
            <p class="hint">What went wrong comes back at once, then after a day, three days and a week.</p>
          </div>
          <ul class="tiles">
            {due.map((exercise) => (
              <Tile key={exercise.id} href={exerciseLink(exercise)} fen={exercise.fen} title={exercise.title} />
            ))}
          </ul>
        </section>
      )}
      <Backup />
      {chapters.map(({ title, summary, lessons }) => (
        <section key={title} class="stack chapter" aria-label={title}>
          <div>
            <h2>{title}</h2>
            <p class="hint">{summary}</p>
          </div>
          <ul class="tiles">
            {lessons.map(({ id, title, fen, goal }) => (
              <Tile key={id} href={link(`train/${id}`)} fen={fen} title={title}>
                <span class="hint">
                  {sideToMove(fen)} to {goal}
                </span>
                <StandingTag id={id} />
              </Tile>
            ))}
          </ul>
        </section>
      ))}
    </>
  );
}

function SavedLists() {
  const lists = savedLists.value;
  const [removed, setRemoved] = useState<List>();

  function remove(list: List) {
    savedLists.value = lists.filter((other) => other !== list);
    setRemoved(list);
  }

  function restore(list: List) {
    save(list);
    setRemoved(undefined);
  }

  return (
    <>
      {lists.length > 0 && (
        <ul class="rows">
          {lists.map((list) => (
            <li key={listLink(list)}>
              <div>
                <a class="breakable" href={listLink(list)}>
                  {list.name} ({plural(list.positions.length, 'position')})
                </a>
                <Button kind="small" label={`Remove ${list.name}`} onClick={() => remove(list)}>
                  Remove
                </Button>
              </div>
            </li>
          ))}
        </ul>
      )}
      {removed && (
        <div class="row apart notice breakable" role="status">
          {removed.name} is removed.
          <Button kind="small" onClick={() => restore(removed)}>
            Undo
          </Button>
        </div>
      )}
    </>
  );
}
