import type { Command } from 'commander';
import type { Answer, Category, Metric, MoveAnswer } from '../node.js';
import { standardInput } from './files.js';
import { columns } from './format.js';
import { readLines } from './lines.js';
import { DISTANCES, metricsOption } from './options.js';
import { type Session, withSession } from './session.js';

interface Options {
  metrics: Metric[];
  rule50: boolean;
  partial?: boolean;
}

const BOARD = /^[\w]+(\/\w+){7}$/;
/** Side to move, castling, en passant and the two counters. */
const FIELDS = [/^[wb]$/, /^(-|[KQkq]{1,4})$/, /^(-|[a-h][36])$/, /^\d+$/, /^\d+$/];

/** Puts together again a FEN that was given without quotes, and that the shell has split at its spaces. */
function joinFields(words: string[]): string[] {
  const fens: string[][] = [];
  for (const word of words) {
    const last = fens.at(-1);
    if (last && BOARD.test(last[0] ?? '') && FIELDS[last.length - 1]?.test(word)) last.push(word);
    else fens.push([word]);
  }
  return fens.map((fields) => fields.join(' '));
}

function verdict(answer: Answer, mover: string, other: string): string {
  if (answer.checkmate) return `${mover} is checkmated`;
  if (answer.stalemate) return 'Draw by stalemate';
  if (answer.insufficient_material) return 'Draw by insufficient material';
  const wins = answer.dtm ? `mates in ${Math.ceil(Math.abs(answer.dtm) / 2)}` : 'wins';
  const verdicts: Record<Category, string> = {
    win: `${mover} ${wins}`,
    'syzygy-win': `${mover} wins, unless the 50-move rule comes one ply sooner`,
    'cursed-win': `${mover} is winning, but it is drawn by the 50-move rule`,
    draw: 'Draw',
    'blessed-loss': `${other} is winning, but it is drawn by the 50-move rule`,
    'syzygy-loss': `${other} wins, unless the 50-move rule comes one ply sooner`,
    loss: `${other} ${wins}`,
    unknown: 'The result is not known',
  };
  return verdicts[answer.category];
}

function describeAnswer(fen: string, answer: Answer): string {
  const [mover, other] = fen.includes(' w ') ? ['White', 'Black'] : ['Black', 'White'];
  const known = DISTANCES.filter((metric) => [answer, ...answer.moves].some((value) => value[metric]));
  const own = known
    .filter((metric) => answer[metric])
    .map((metric) => `${metric.toUpperCase()} ${Math.abs(answer[metric] ?? 0)}`);
  const plies = own.length > 0 && !answer.checkmate ? ` (in plies: ${own.join(', ')})` : '';
  const head = `${fen}\n${mover} to move. ${verdict(answer, mover, other)}${plies}.\n`;
  if (answer.moves.length === 0) return head;

  const row = (move: MoveAnswer) => [
    ` ${move.note ?? ''}`,
    move.san,
    move.outcome.replace('-', ' '),
    ...known.map((metric) => (move[metric] && !move.checkmate ? String(Math.abs(move[metric])) : '')),
  ];
  const titles = ['', 'Move', 'Result', ...known.map((metric) => metric.toUpperCase())];
  return `${head}\n${columns('lllrrr', [titles, ...answer.moves.map(row)])}\n`;
}

async function probe(session: Session, words: string[], options: Options): Promise<void> {
  const { tablebase, request } = session;
  if (words.length === 0 && process.stdin.isTTY) session.note('Type one FEN a line. Ctrl-D ends.');
  let isEmpty = true;
  for await (const text of words.length > 0 ? joinFields(words) : readLines(standardInput(request.signal))) {
    isEmpty = false;
    try {
      const answer = await tablebase.probe(text, { ...request, ...options });
      const fen = session.json ? text : (await tablebase.describe(text)).fen;
      await session.print(answer, () => describeAnswer(fen, answer));
    } catch (error) {
      await session.fail(text, error);
    }
  }
  if (isEmpty) session.note('The input held no FEN.');
}

export function addProbeCommand(program: Command): void {
  program
    .command('probe')
    .description('give the result of a position and of every move')
    .argument('[fen...]', 'with none, one a line from standard input')
    .addOption(metricsOption('the distances to give', ['dtz', 'dtm']))
    .option('--no-rule50', 'leave the 50-move rule aside')
    .option('--partial', 'with too many men, give the moves that are known')
    .action(withSession(probe));
}
