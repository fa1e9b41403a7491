// The positions that a command is given, as arguments or on standard input.
import { standardInput } from './files.js';
import { readLines } from './lines.js';
import type { Session } from './session.js';

const BOARD = /^[\w]+(\/\w+){7}$/;
/** Side to move, castling, en passant and the two counters. */
const FIELDS = [/^[wb]$/, /^(-|[KQkq]{1,4})$/, /^(-|[a-h][36])$/, /^\d+$/, /^\d+$/];

/** Puts together again a FEN that was given without quotes, and that the shell has split at its spaces. */
function joinFields(words: string[]): string[] {
  // A UCI command is one position, however many words it has.
  if (words[0] === 'position') return [words.join(' ')];
  const fens: string[][] = [];
  for (const word of words) {
    const last = fens.at(-1);
    if (last && BOARD.test(last[0] ?? '') && FIELDS[last.length - 1]?.test(word)) last.push(word);
    else fens.push([word]);
  }
  return fens.map((fields) => fields.join(' '));
}

/** Answers each FEN before it reads the next. One that fails is reported, and the rest are still answered. */
export async function forEachFen(session: Session, words: string[], answer: (fen: string) => Promise<void>) {
  if (words.length === 0 && process.stdin.isTTY) session.note('Type one FEN a line. Ctrl-D ends.');
  let isEmpty = true;
  for await (const text of words.length > 0 ? joinFields(words) : readLines(standardInput(session.request.signal))) {
    isEmpty = false;
    await answer(text).catch((error) => session.fail(text, error));
  }
  if (isEmpty) session.note('The input held no FEN.');
}
