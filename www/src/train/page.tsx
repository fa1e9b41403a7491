import { useMemo } from 'preact/hooks';
import { fenFromLink, link, route } from '../app/route';
import { Heading, NotFound } from '../ui/page';
import { assignmentFromLink } from './assignment';
import { lessons } from './course';
import { DrillPage } from './drill';
import { ExerciseBoard, PositionBoard } from './exercise';
import { ListPage } from './list';
import { asTitle } from './lists';
import { NewListPage } from './new-list';
import { Overview } from './overview';
import { dueExercises, type Exercise, exerciseLink } from './progress';

export function TrainPage() {
  const { topic, query } = route.value;
  switch (topic) {
    case '':
      return <Overview />;
    case 'drill':
      return <DrillPage />;
    case 'list':
      return <ListPage />;
    case 'new-list':
      return <NewListPage />;
    case 'position':
      return (
        <PositionPage
          fen={fenFromLink(query.get('fen') ?? '')}
          title={asTitle(query.get('title') ?? '') || 'Your position'}
          assignment={assignmentFromLink(query.get('assignment'))}
        />
      );
    default:
      return <LessonPage id={topic} />;
  }
}

function LessonPage({ id }: { id: string }) {
  const index = lessons.findIndex((lesson) => lesson.id === id);
  const [lesson, next] = [lessons[index], lessons[index + 1]];
  // A pupil who has come to repeat a lesson goes on with what else is due.
  const isRepeating = useMemo(() => dueExercises().some((due) => due.id === id), [route.value.entry]);
  const due = isRepeating ? dueExercises().find((other) => other.id !== id) : undefined;
  if (!lesson) return <NotFound />;
  return (
    <>
      <Heading
        title={lesson.title}
        lead={`Position ${index + 1} of ${lessons.length}`}
        back={{ href: link('train'), text: 'All positions' }}
      />
      <ExerciseBoard
        key={route.value.entry}
        exercise={lesson}
        goal={lesson.goal}
        task={lesson.task}
        idea={lesson.idea}
        explain={lesson.explain}
        line={lesson.line}
        next={due ? exerciseLink(due) : next && link(`train/${next.id}`)}
      />
    </>
  );
}

function PositionPage({ fen, title, assignment }: Omit<Exercise, 'id'>) {
  const next = dueExercises().find(({ id }) => id !== fen);
  return (
    <>
      <Heading title={title} back={{ href: link('train'), text: 'Back to training' }} />
      <PositionBoard
        key={route.value.entry}
        title={title}
        fen={fen}
        assignment={assignment}
        next={next && exerciseLink(next)}
      />
    </>
  );
}
