import { fenFromLink, link, route } from '../app/route';
import { Heading, NotFound } from '../ui/page';
import { lessons } from './course';
import { DrillPage } from './drill';
import { ExerciseBoard } from './exercise';
import { ListPage } from './list';
import { NewListPage } from './new-list';
import { Overview } from './overview';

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
      return <PositionPage fen={fenFromLink(query.get('fen') ?? '')} title={query.get('title') ?? 'Your position'} />;
    default:
      return <LessonPage id={topic} />;
  }
}

function LessonPage({ id }: { id: string }) {
  const index = lessons.findIndex((lesson) => lesson.id === id);
  const [lesson, next] = [lessons[index], lessons[index + 1]];
  if (!lesson) return <NotFound />;
  return (
    <>
      <Heading title={lesson.title} lead={`Position ${index + 1} of ${lessons.length} in the course`}>
        <a class="button" href={link('train')}>
          All positions
        </a>
      </Heading>
      <ExerciseBoard
        key={id}
        exercise={lesson}
        goal={lesson.goal}
        idea={lesson.idea}
        next={next && link(`train/${next.id}`)}
      />
    </>
  );
}

function PositionPage({ fen, title }: { fen: string; title: string }) {
  return (
    <>
      <Heading title={title} lead="Play it out against the tablebase.">
        <a class="button" href={link('train')}>
          Back to training
        </a>
      </Heading>
      <ExerciseBoard key={fen} exercise={{ id: fen, title, fen }} />
    </>
  );
}
