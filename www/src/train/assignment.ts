// What a position from a reviewed game brings with it, beside its FEN. It travels in links and in stored lists.
import type { Exercise } from 'endgame-tablebase';
import { isRecord } from '../app/stored';

export type Assignment = Pick<Exercise, 'goal' | 'task' | 'history' | 'reason'>;

const MAX_REASON = 300;

export const assignmentOf = ({ goal, task, history, reason }: Assignment): Assignment => ({
  goal,
  task,
  history,
  reason,
});

/** The board checks the task and the history, and says what is wrong with them. */
export function asAssignment(value: unknown): Assignment | undefined {
  if (!isRecord(value)) return undefined;
  const { goal, task, history, reason } = value;
  const isList = Array.isArray(history) && history.every((fen) => typeof fen === 'string');
  if ((goal !== 'win' && goal !== 'draw') || typeof task !== 'string' || typeof reason !== 'string' || !isList)
    return undefined;
  return { goal, task, history, reason: reason.slice(0, MAX_REASON) };
}

export const assignmentForLink = (assignment: Assignment | undefined): string | undefined =>
  assignment && JSON.stringify(assignmentOf(assignment));

/** A link that was cut short still gives its position. */
export function assignmentFromLink(json: string | null | undefined): Assignment | undefined {
  try {
    return asAssignment(JSON.parse(json ?? 'null'));
  } catch {
    return undefined;
  }
}
