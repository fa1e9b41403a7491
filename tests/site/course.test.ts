import { openTablebase, type Tablebase } from 'endgame-tablebase';
import { expect, onTestFinished, test } from 'vitest';
import { taskFor } from '../../js/src/element/practice/tasks.ts';
import { attributes } from '../../js/src/element/settings.ts';
import { lessons } from '../../www/src/train/course/index.ts';
import type { Lesson } from '../../www/src/train/course/lesson.ts';
import { pawnPlay } from '../../www/src/train/course/pawn-play.ts';
import { rookPlay } from '../../www/src/train/course/rook-play.ts';
import { squares } from '../../www/src/train/course/squares.ts';
import { strongerSide, usualTask } from '../../www/src/train/material.ts';
import { afterAttempt } from '../../www/src/train/schedule.ts';
import { scratchFolder } from '../support/paths.ts';
import { sharedTables } from '../support/tables.ts';

/** These are proved with no table at all, as on a pupil's first visit. */
const bySolver = [...pawnPlay.lessons, ...rookPlay.lessons, ...squares.lessons.filter(({ line }) => line)];

const QUESTION_MARK = 2;

/** Proves a lesson's goal, that every move of its line keeps that result, and that those with a `?` give it away. */
async function prove(tablebase: Tablebase, { id, fen, goal, line = '' }: Lesson): Promise<void> {
  const pupil = fen.split(' ')[1];
  async function forPupil(position: string) {
    const { category } = await tablebase.solve(position, { moves: 'best', seconds: 600, missing: 'fail' });
    expect(category, position).toMatch(/^(win|draw|loss)$/);
    const isPupilToMove = position.split(' ')[1] === pupil;
    return isPupilToMove || category === 'draw' ? category : category === 'win' ? 'loss' : 'win';
  }
  expect(await forPupil(fen), id).toBe(goal);
  const [game] = await tablebase.readGames(line, { fen });
  expect(game?.error, id).toBeNull();
  expect(game?.moves.length, id).toBeGreaterThanOrEqual(5);
  for (const { san, fen: after, nags } of game?.moves ?? []) {
    const result = await forPupil(after);
    const keepsGoal = result === goal;
    expect(keepsGoal, `${id}: ${san} gives a ${result}`).toBe(!nags.includes(QUESTION_MARK));
    if (!keepsGoal) expect(result, `${id}: ${san}`).not.toBe('win');
  }
}

test('the course has at least forty different positions', () => {
  expect(lessons.length).toBeGreaterThanOrEqual(40);
  expect(new Set(lessons.map(({ id }) => id)).size).toBe(lessons.length);
  expect(new Set(lessons.map(({ fen }) => fen)).size).toBe(lessons.length);
});

test('every stated goal is the result in the tables', { timeout: 600_000 }, async () => {
  const tablebase = await openTablebase({ dir: await sharedTables([]) });
  onTestFinished(() => tablebase.close());
  const results: Record<string, string> = {};
  const byTables = lessons.filter((lesson) => !bySolver.includes(lesson));
  for (const { id, fen } of byTables) results[id] = await tablebase.wdl(fen);
  expect(results).toEqual(Object.fromEntries(byTables.map(({ id, goal }) => [id, goal])));
});

test('every line of the other lessons is right', { timeout: 600_000 }, async () => {
  const tablebase = await openTablebase({ dir: await sharedTables([]) });
  onTestFinished(() => tablebase.close());
  for (const lesson of lessons) if (lesson.line && !bySolver.includes(lesson)) await prove(tablebase, lesson);
});

test.each(bySolver)('the solver proves “$title”, and its line', { timeout: 600_000 }, async (lesson) => {
  const { path, remove } = scratchFolder();
  onTestFinished(remove);
  const tablebase = await openTablebase({ dir: path, threads: 1 });
  await prove(tablebase, lesson).finally(() => tablebase.close());
});

test('every task is one that the board knows, and can be met', async () => {
  const tablebase = await openTablebase({ dir: await sharedTables([]) });
  onTestFinished(() => tablebase.close());
  for (const { id, fen, goal, task: text } of lessons) {
    expect(attributes.task.read(text), id).toBe(text);
    const position = await tablebase.describe(fen);
    const task = await taskFor(text, position);
    const answer = task.metrics && (await tablebase.probe(fen, { metrics: task.metrics }));
    expect([task.goal ?? goal, await task.obstacle?.({ step: { position, answer }, goal })], id).toEqual([
      goal,
      undefined,
    ]);
  }
});

test.each([
  ['8/8/4k3/8/3K4/8/4P3/8 w', 'promote'],
  ['8/4p3/8/3k4/8/4K3/8/8 b', 'promote'],
  ['1K1k4/1P6/8/8/8/8/r7/2R5 w', 'promote'],
  ['7k/8/8/6KP/8/8/3B4/8 w', 'promote'],
  ['8/8/4kr2/8/8/8/8/2Q1K3 w', 'material'],
  ['8/8/8/4k3/8/8/P7/R3K3 w', 'mate'],
  ['8/8/8/4k3/8/8/8/4KBN1 w', 'mate'],
  ['8/8/8/4k3/7p/7N/8/4K1N1 w', 'mate'],
])('a win in %s is played until “%s”', (fen, task) => {
  expect(usualTask(fen, 'win')).toBe(task);
});

test('the stronger side is not always the one named first', () => {
  expect(['KPvK', 'KRvKR', 'KPPvKR', 'KRPvKQ'].map(strongerSide)).toEqual(['white', 'white', 'black', 'black']);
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
