// The command that says why a position has its result, with diagrams in text.
import type { Command } from 'commander';
import { TOPICS } from '../api/explain.js';
import type { Category, Explanation, Side, Topic, Zone } from '../node.js';
import { forEachFen } from './fens.js';
import { columns } from './format.js';
import { readSeconds, someOf } from './options.js';
import { type Session, withSession } from './session.js';

interface Flags {
  seconds?: number;
  topics?: Topic[];
  thorough?: boolean;
  rule50: boolean;
}

const SIDES = { white: 'White', black: 'Black' } as const;
const BOTH: Side[] = ['white', 'black'];

const TOPIC_NAMES: Record<Topic, string> = {
  result: 'the result',
  zugzwang: 'the zugzwang',
  mistakes: 'the mistakes',
  zones: 'the zones',
  'key-squares': 'the key squares',
  corresponding: 'the corresponding squares',
};

const plain = (category: Category): string =>
  category === 'unknown' ? 'not known' : `a ${category.replace('-', ' ')}`;

/** A board on which a man hides the mark of its square. */
function diagram(fen: string, marks: [squares: string[], mark: string][]): string {
  const ranks = (fen.split(' ')[0] ?? '').replace(/\d/g, (empty) => '.'.repeat(Number(empty))).split('/');
  const markOf = (square: string) => marks.flatMap(([squares, mark]) => (squares.includes(square) ? mark : [])).join();
  const rows = ranks.map((rank, index) => [
    `  ${8 - index}`,
    ...[...rank].map((man, file) => (man === '.' && markOf(`${'abcdefgh'[file]}${8 - index}`)) || man),
  ]);
  const width = Math.max(...rows.flatMap((row) => row.slice(1).map(({ length }) => length)));
  return [...rows, ['   ', ...'abcdefgh']].map((row) => row.map((cell) => cell.padStart(width)).join(' ')).join('\n');
}

function describeZone(fen: string, side: Side, { win, draw, loss }: Zone): string[] {
  if ([win, draw, loss].filter(({ length }) => length > 0).length < 2) return [];
  const marks: Parameters<typeof diagram>[1] = [
    [win, '+'],
    [draw, '='],
    [loss, '-'],
  ];
  return [`With its king on +, ${SIDES[side]} wins; on = it draws, and on - it loses.\n${diagram(fen, marks)}`];
}

function describeExplanation(why: Explanation): string {
  const { fen, turn, category, ifPassed, zugzwang, mistakes, keySquares, numbered, zones, unfinished } = why;
  const passing =
    ifPassed && ifPassed !== 'unknown' ? ` If the other side had to move, it would be ${plain(ifPassed)}.` : '';
  const head = `${fen}\nFor ${SIDES[turn]}, who is to move, it is ${plain(category)}.${passing}`;
  const parts = [zugzwang ? `${head} ${SIDES[turn]} is in zugzwang.` : head];
  const rows = mistakes.map(({ san, category, reason }) => [
    '',
    san,
    category === 'unknown' ? 'no win' : category.replace('-', ' '),
    reason?.text ?? '',
  ]);
  if (rows.length > 0) parts.push(`Moves that fail:\n${columns('llll', rows).trimEnd()}`);
  for (const side of BOTH.filter((side) => keySquares[side].length > 0)) {
    const squares = keySquares[side];
    parts.push(`Key squares of ${SIDES[side]}'s king: ${squares.join(', ')}\n${diagram(fen, [[squares, '*']])}`);
  }
  if (numbered.length > 0) {
    const list = numbered.map(
      ({ white, black }, index) => `  ${index + 1}: ${white.join(', ')} and ${black.join(', ')}`,
    );
    const marks = numbered.map(({ white, black }, index): [string[], string] => [[...white, ...black], `${index + 1}`]);
    const lead = "Corresponding squares, White's and Black's. With the kings on one number, neither wants to move.";
    parts.push([lead, ...list, diagram(fen, marks)].join('\n'));
  }
  parts.push(...BOTH.flatMap((side) => describeZone(fen, side, zones[side])));
  const advice = why.stopped === 'time' ? '--seconds gives it more time.' : '--thorough may prove more.';
  const open = new Intl.ListFormat('en-GB').format(unfinished.map((topic) => TOPIC_NAMES[topic]));
  if (why.incomplete) parts.push(`What is not proved is left out of ${open}. ${advice}`);
  return `${parts.join('\n\n')}\n`;
}

function explain(session: Session, words: string[], flags: Flags) {
  return forEachFen(session, words, async (text) => {
    const why = await session.tablebase.explain(text, { ...session.request, onProgress: undefined, ...flags });
    await session.print(why, () => describeExplanation(why));
  });
}

export function addExplainCommand(program: Command): void {
  program
    .command('explain')
    .description('say why a position has its result: zugzwang, key squares, corresponding squares and zones')
    .argument('[fen...]', 'with none, one a line from standard input')
    .option('--seconds <number>', 'the most time for each position (default: 30)', readSeconds)
    .option('--topics <list>', `only some of ${TOPICS.join(', ')}`, someOf(TOPICS))
    .option('--thorough', 'give the diagrams of a pawn ending all the time that they need')
    .option('--no-rule50', 'leave the 50-move rule aside')
    .action(withSession(explain));
}
