const DAY_MS = 86_400_000;

/** After a failure an exercise returns at once, and then after each of these pauses. */
const PAUSES_IN_DAYS = [1, 3, 7];

export interface Standing {
  /** Whether the last attempt reached the goal with no mistake and no hint. */
  solved: boolean;
  /** How often it has been solved with no mistake and no hint since the last failure. */
  streak: number;
  /** When it comes back, or `null` once it is learnt. */
  due: number | null;
}

export interface Attempted extends Standing {
  title: string;
  fen: string;
  /** As it was stored, and not yet checked. */
  assignment?: unknown;
}

export function afterAttempt(before: Standing | undefined, clean: boolean, now: number): Standing {
  if (!clean) return { solved: false, streak: 0, due: now };
  if (!before || before.due === null) return { solved: true, streak: 0, due: null };
  // Solving an exercise before it is due does not show that it is remembered, so the schedule stays.
  if (before.due > now) return { solved: true, streak: before.streak, due: before.due };
  const pause = PAUSES_IN_DAYS[before.streak];
  const due = pause === undefined ? null : now + pause * DAY_MS;
  return { solved: true, streak: before.streak + 1, due };
}
