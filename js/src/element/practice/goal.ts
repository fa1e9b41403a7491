// The goal of an exercise, and why it may be impossible.
import { attributes } from '../settings.js';
import { POINTS } from '../solving/points.js';
import type { TextName } from '../texts/english.js';
import type { BoardError, Wording } from '../texts/wording.js';
import type { Goal } from '../types.js';
import { worthOf } from './judgement.js';
import type { Start, Task } from './tasks.js';

/** What the author has asked for. There is no `task` if its text is not understood. */
export interface Assignment {
  goal: Goal | undefined;
  taskText: string | undefined;
  task: Task | undefined;
}

/** Takes the goal from the author or from the position. If it cannot be met, it gives what to tell the author. */
export async function goalFor(
  { goal: asked, taskText, task }: Assignment,
  start: Omit<Start, 'goal'>,
): Promise<Goal | BoardError> {
  const { position, solution, end } = start.step;
  const impossible = (text: TextName): BoardError => ({
    code: 'impossible-goal',
    message: (wording) => wording.assuming(!!solution?.assumed, wording.about(position.turn, text)),
  });
  if (end) return impossible('finishedPosition');
  if (taskText && !task) {
    const values = { name: 'task', value: taskText, expected: attributes.task.expected };
    return { code: 'invalid-attribute', message: (wording) => wording.say('invalidAttribute', values) };
  }
  const worth = worthOf(start.step).least;
  const goal = asked ?? (worth === POINTS.win ? 'win' : 'draw');
  if (worth < POINTS[goal])
    return impossible(goal === 'win' ? 'impossibleWin' : asked ? 'impossibleDraw' : 'lostPosition');
  const obstacle = await task?.obstacle?.({ ...start, goal });
  if (!obstacle) return goal;
  const message = (wording: Wording) =>
    wording.say('impossibleTask', { task: taskText ?? '', reason: wording.about(position.turn, ...obstacle) });
  return { code: 'impossible-goal', message };
}
