import { fenForLink, link } from '../app/route';
import { isRecord, storedSignal } from '../app/stored';
import { type Assignment, asAssignment, assignmentForLink } from './assignment';
import { type Attempted, afterAttempt } from './schedule';

function isAttempted(value: unknown): value is Attempted {
  return (
    isRecord(value) &&
    typeof value.title === 'string' &&
    typeof value.fen === 'string' &&
    typeof value.solved === 'boolean' &&
    typeof value.streak === 'number' &&
    (value.due === null || typeof value.due === 'number')
  );
}

export function asProgress(value: unknown): Record<string, Attempted> {
  const entries = Object.entries(isRecord(value) ? value : {});
  return Object.fromEntries(entries.filter((entry): entry is [string, Attempted] => isAttempted(entry[1])));
}

/** The pupil's record of each exercise. The key is a lesson's id, or the FEN of a position from a drill or a list. */
export const progress = storedSignal<Record<string, Attempted>>('progress', {}, asProgress);

export interface Exercise {
  id: string;
  title: string;
  fen: string;
  assignment?: Assignment | undefined;
}

export const exerciseLink = ({ id, title, fen, assignment }: Exercise) =>
  id === fen
    ? link('train/position', { fen: fenForLink(fen), title, assignment: assignmentForLink(assignment) })
    : link(`train/${id}`);

export function record({ id, title, fen, assignment }: Exercise, clean: boolean): void {
  const standing = afterAttempt(progress.value[id], clean, Date.now());
  progress.value = { ...progress.value, [id]: { title, fen, assignment, ...standing } };
}

export function forget({ id }: Exercise): void {
  progress.value = Object.fromEntries(Object.entries(progress.value).filter(([other]) => other !== id));
}

/** The failed exercises whose turn has come again, longest waiting first. */
export function dueExercises(): Exercise[] {
  return Object.entries(progress.value)
    .filter(([, { due }]) => due !== null && due <= Date.now())
    .sort(([, a], [, b]) => (a.due ?? 0) - (b.due ?? 0))
    .map(([id, { title, fen, assignment }]) => ({ id, title, fen, assignment: asAssignment(assignment) }));
}
