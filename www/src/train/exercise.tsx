import { useState } from 'preact/hooks';
import { exploreLink } from '../app/route';
import { Board } from '../ui/board';
import { Card } from '../ui/page';
import type { Goal } from './course/lesson';
import { type Exercise, progress, record } from './progress';

interface ExerciseProps {
  exercise: Exercise;
  /** Taken from the position unless given. */
  goal?: Goal;
  idea?: string;
  /** A link to the exercise after this one. */
  next?: string | undefined;
}

const ADVICE = 'Reach the goal with no mistake and no hint. Otherwise this position comes back, to be solved again.';

export function ExerciseBoard({ exercise, goal, idea, next }: ExerciseProps) {
  const [last, setLast] = useState<'solved' | 'failed'>();

  function note(clean: boolean) {
    record(exercise, clean);
    setLast(clean ? 'solved' : 'failed');
  }

  return (
    <div class="with-aside">
      <Board
        mode="practice"
        fen={exercise.fen}
        goal={goal}
        // At once, since many leave an exercise that has gone wrong without ending it.
        onendgame-mistake={() => note(false)}
        onendgame-end={({ detail }) => note(detail.success && detail.mistakes + detail.hints === 0)}
      />
      <Card title={idea ? 'The idea' : 'Your task'}>
        <p>{idea ?? ADVICE}</p>
        <p class={last ? 'notice' : 'unseen'} role="status">
          {last === 'solved' && 'Solved, with no mistake and no hint.'}
          {last === 'failed' && 'This one will come back, under “To repeat”.'}
        </p>
        {next && (
          <a class={`button ${last === 'solved' ? 'primary' : ''}`} href={next}>
            Next position
          </a>
        )}
        <a class="button" href={exploreLink(exercise.fen)}>
          See the analysis
        </a>
      </Card>
    </div>
  );
}

export function StandingTag({ id }: { id: string }) {
  const standing = progress.value[id];
  if (!standing) return null;
  return standing.solved ? <span class="tag good">Solved</span> : <span class="tag warning">To repeat</span>;
}
