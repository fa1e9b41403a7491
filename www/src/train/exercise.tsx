import type { EndgameBoard, Explained } from 'endgame-tablebase/element';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { keep, kept } from '../app/kept';
import { exploreLink, route } from '../app/route';
import { asText } from '../app/stored';
import { Board } from '../ui/board';
import { Button } from '../ui/controls';
import { Card } from '../ui/page';
import { useQuery } from '../ui/task';
import type { Assignment } from './assignment';
import { type AttemptState, useAttempt } from './attempt';
import type { Goal } from './course/lesson';
import { isKnownMistake } from './known-mistakes';
import { usualTask } from './material';
import { type Exercise, forget, progress } from './progress';
import { worthOf } from './worth';

interface ExerciseProps {
  exercise: Exercise;
  /** Without a goal, the board takes the best result that the position allows. */
  goal?: Goal | undefined;
  /** Without a task, the game is played to its end. */
  task?: string | undefined;
  idea?: string;
  explain?: Explained | undefined;
  /** Moves with comments, as PGN, that the opponent follows for as long as the pupil does. */
  line?: string | undefined;
  /** A link to the exercise after this one. */
  next?: string | undefined;
  nextText?: string | undefined;
  /** More cards beside the board. */
  children?: ComponentChildren;
}

const ADVICE = 'Reach the goal with no mistake and no hint. Otherwise this position comes back, to be solved again.';

const STATES: Record<AttemptState, string> = {
  failed: 'This one will come back, under “To repeat”.',
  finished: 'Done, but after a mistake or a hint. It will come back, under “To repeat”.',
  solved: 'Solved, with no mistake and no hint.',
};

/**
 * Keeps the moves of an unfinished exercise with the entry of the history, and takes them up again. A board also starts
 * afresh when its goal arrives, by which time the pupil may have moved.
 */
function useKeptMoves(fen: string, goal: Goal | undefined) {
  const board = useRef<EndgameBoard>(null);
  const key = `${route.value.entry}/moves/${fen}`;
  const shown = board.current?.line ?? [];
  useLayoutEffect(() => {
    const moves = kept(key, asText);
    if (moves) void board.current?.setLine(moves.split(' '));
    else if (shown[0]) void board.current?.play(shown[0].uci);
  }, [key, goal]);
  function keepMoves() {
    const line = board.current?.line ?? [];
    if (line.length % 2 === 0) keep(key, line.map(({ uci }) => uci).join(' '));
  }
  return { board, keepMoves, forgetMoves: () => keep(key, undefined) };
}

export function ExerciseBoard({
  exercise,
  goal,
  task,
  idea,
  explain,
  line,
  next,
  nextText = 'Next position',
  children,
}: ExerciseProps) {
  const { state, fail, succeed } = useAttempt(exercise);
  const { board, keepMoves, forgetMoves } = useKeptMoves(exercise.fen, goal);
  const isDone = state === 'solved' || state === 'finished';

  // A position with no goal cannot be solved, so it must not come back.
  const countHint = () => goal && fail();

  async function moved() {
    keepMoves();
    const position = board.current?.position;
    if (!state && line && position && (await isKnownMistake(position, exercise.fen, line))) fail();
  }

  return (
    <div class="with-aside exercise">
      {idea && (
        <p class="idea-above" aria-hidden="true">
          {idea}
        </p>
      )}
      <Board
        element={board}
        mode="practice"
        fen={exercise.fen}
        goal={goal}
        task={task}
        pgn={line}
        explain={explain}
        history={exercise.assignment?.history.join() ?? ''}
        onendgame-position={() => void moved()}
        onendgame-score={fail}
        onendgame-done={({ detail }) => {
          forgetMoves();
          if (detail.success) succeed();
          else fail();
        }}
      />
      <div class="stack loose">
        <Card title={idea ? 'The idea' : 'Your task'}>
          {exercise.assignment?.reason && <p>{exercise.assignment.reason}</p>}
          <p>{idea ?? ADVICE}</p>
          <p class={state ? 'notice' : 'unseen'} role="status">
            {state && STATES[state]}
          </p>
          {next && (
            <a class={`button ${isDone ? 'primary onward' : ''}`} href={next}>
              {nextText}
            </a>
          )}
          <a class="button" href={exploreLink(exercise.fen)} onClick={countHint} onAuxClick={countHint}>
            See the analysis{!state && goal && ' (counts as a hint)'}
          </a>
          {typeof progress.value[exercise.id]?.due === 'number' && (
            <Button onClick={() => forget(exercise)}>Do not repeat this one</Button>
          )}
        </Card>
        {children}
      </div>
    </div>
  );
}

interface PositionProps extends Pick<ExerciseProps, 'next' | 'nextText' | 'children'> {
  title: string;
  fen: string;
  assignment?: Assignment | undefined;
}

/** An exercise that is no lesson of the course. */
export function PositionBoard({ title, fen, assignment, ...rest }: PositionProps) {
  if (!assignment) return <BarePosition title={title} fen={fen} {...rest} />;
  const { goal, task } = assignment;
  return <ExerciseBoard exercise={{ id: fen, title, fen, assignment }} goal={goal} task={task} {...rest} />;
}

/** Its goal is the best result that the position allows, with the usual task. */
function BarePosition({ title, fen, ...rest }: Omit<PositionProps, 'assignment'>) {
  const proving = useQuery(({ signal }) => worthOf(fen, signal), [fen]);
  // If the position is lost, illegal or not solved yet, the board says so itself.
  const goal = proving.value === 'win' || proving.value === 'draw' ? proving.value : undefined;
  return <ExerciseBoard exercise={{ id: fen, title, fen }} goal={goal} task={goal && usualTask(fen, goal)} {...rest} />;
}

export function StandingTag({ id }: { id: string }) {
  const standing = progress.value[id];
  if (!standing) return null;
  return standing.solved ? <span class="tag good">Solved</span> : <span class="tag warning">To repeat</span>;
}
