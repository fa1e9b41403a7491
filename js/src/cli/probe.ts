import type { Command } from 'commander';
import type { Answer, Category, MainlineMove, Metric, MoveAnswer } from '../node.js';
import { forEachFen } from './fens.js';
import { columns } from './format.js';
import { DISTANCES, METRICS, metricsOption } from './options.js';
import { type Session, withSession } from './session.js';

interface Options {
  metrics?: (Metric | 'dtm50')[];
  rule50: boolean;
  partial?: boolean;
}

function verdict(answer: Answer, mover: string, other: string): string {
  if (answer.checkmate) return `${mover} is checkmated`;
  if (answer.stalemate) return 'Draw by stalemate';
  if (answer.insufficient_material) return 'Draw by insufficient material';
  const plies = answer.dtm50 || answer.dtm;
  const wins = plies ? `mates in ${Math.ceil(Math.abs(plies) / 2)}` : 'wins';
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

/** In a drawn position every move that draws is best, so one gets a sign only if it alone saves the game. */
function shownNote({ note, outcome }: MoveAnswer, moves: MoveAnswer[]): string {
  if (note !== '!' || outcome !== 'draw') return note ?? '';
  return moves.length > 1 && moves.filter((other) => other.outcome === 'draw').length === 1 ? note : '';
}

/** Each move is numbered from the FEN after it, whose move number has gone up if Black has moved. */
function describeLine(line: MainlineMove[]): string {
  const words = line.map(({ san, fen }, index) => {
    const [, turn, , , , number] = fen.split(' ');
    return turn === 'b' ? `${number}. ${san}` : index === 0 ? `${Number(number) - 1}... ${san}` : san;
  });
  return line.length > 0 ? `Best play under the 50-move rule: ${words.join(' ')}\n` : '';
}

function describeAnswer(fen: string, answer: Answer, line: MainlineMove[]): string {
  const [mover, other] = fen.includes(' w ') ? ['White', 'Black'] : ['Black', 'White'];
  const known = [...DISTANCES, 'dtm50' as const].filter((metric) =>
    [answer, ...answer.moves].some((value) => value[metric]),
  );
  const own = known
    .filter((metric) => answer[metric])
    .map((metric) => `${metric.toUpperCase()} ${Math.abs(answer[metric] ?? 0)}`);
  const plies = own.length > 0 && !answer.checkmate ? ` (in plies: ${own.join(', ')})` : '';
  const head = `${fen}\n${mover} to move. ${verdict(answer, mover, other)}${plies}.\n${describeLine(line)}`;
  if (answer.moves.length === 0) return head;

  const row = (move: MoveAnswer) => [
    ` ${shownNote(move, answer.moves)}`,
    move.san,
    move.outcome.replace('-', ' '),
    ...known.map((metric) => (move[metric] && !move.checkmate ? String(Math.abs(move[metric])) : '')),
  ];
  const titles = ['', 'Move', 'Result', ...known.map((metric) => metric.toUpperCase())];
  return `${head}\n${columns('lllrrrr', [titles, ...answer.moves.map(row)])}\n`;
}

function probe(session: Session, words: string[], options: Options): Promise<void> {
  const { tablebase, request } = session;
  return forEachFen(session, words, async (text) => {
    const answer = await tablebase.probe(text, { ...request, ...options });
    const fen = session.json ? text : (await tablebase.describe(text)).fen;
    const line = answer.dtm50 ? (await tablebase.mainline(text, { ...request, metric: 'dtm50' })).mainline : [];
    const result = options.metrics?.includes('dtm50') ? { ...answer, line } : answer;
    await session.print(result, () => describeAnswer(fen, answer, line));
  });
}

export function addProbeCommand(program: Command): void {
  program
    .command('probe')
    .description('give the result of a position and of every move')
    .argument('[fen...]', 'with none, one a line from standard input')
    .addOption(metricsOption('the distances to give (default: dtz,dtm)', undefined, [...METRICS, 'dtm50']))
    .option('--no-rule50', 'leave the 50-move rule aside')
    .option('--partial', 'with too many men, give the moves that are known')
    .action(withSession(probe));
}
