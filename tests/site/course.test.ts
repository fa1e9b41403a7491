import { openTablebase } from 'endgame-tablebase';
import { expect, onTestFinished, test } from 'vitest';
import { lessons } from '../../www/src/train/course/index.ts';
import { afterAttempt } from '../../www/src/train/schedule.ts';
import { sharedTables } from '../support/tables.ts';

test('the course has at least forty different positions', () => {
  expect(lessons.length).toBeGreaterThanOrEqual(40);
  expect(new Set(lessons.map(({ id }) => id)).size).toBe(lessons.length);
  expect(new Set(lessons.map(({ fen }) => fen)).size).toBe(lessons.length);
});

test('every stated goal is the result in the tables', { timeout: 600_000 }, async () => {
  const tablebase = await openTablebase({ dir: await sharedTables([]) });
  onTestFinished(() => tablebase.close());
  const results: Record<string, string> = {};
  for (const { id, fen } of lessons) results[id] = await tablebase.wdl(fen);
  expect(results).toEqual(Object.fromEntries(lessons.map(({ id, goal }) => [id, goal])));
});

const DAY = 86_400_000;

test('a failed exercise returns at once, then after one, three and seven days', () => {
  let standing = afterAttempt(undefined, false, 0);
  const returns = [];
  while (standing.due !== null) {
    returns.push(standing.due / DAY);
    standing = afterAttempt(standing, true, standing.due);
  }
  expect(returns).toEqual([0, 1, 4, 11]);
});

test('solving early does not hurry the schedule, and failing starts it again', () => {
  const waiting = { solved: true, streak: 2, due: 4 * DAY };
  expect(afterAttempt(waiting, true, DAY)).toEqual(waiting);
  expect(afterAttempt(waiting, false, DAY)).toEqual({ solved: false, streak: 0, due: DAY });
  expect(afterAttempt(undefined, true, DAY).due).toBeNull();
});
