import { type Command, InvalidArgumentError, Option } from 'commander';
import { mateOf } from '../api/solve/bounds.js';
import { FINISHES } from '../api/solve/options.js';
import type { Assumptions, Bound, Finish, Progress, Side, Solution, SolvedMove, Stopped } from '../node.js';
import { forEachFen } from './fens.js';
import { columns } from './format.js';
import { readSeconds, someOf, wholeNumber } from './options.js';
import { type Session, withSession } from './session.js';

interface Options extends Assumptions {
  seconds?: number;
  moves?: 'all' | 'best' | string[];
  finish?: Finish;
  rule50: boolean;
  /** In MiB. */
  memory?: number;
}

const REASONS: Record<Stopped, string> = {
  time: 'The time ran out. --seconds gives it more.',
  memory: 'The memory ran out. --memory gives it more.',
  'too-complex': 'The position is too complex to prove more. Assumptions can make it smaller.',
};

const plain = (bound: Bound): string => bound.replace('-', ' ');

/** Bounds in words, for the side that they belong to. */
function range({ least, most }: Solution | SolvedMove): string {
  if (least === most) return plain(least);
  if (least === 'loss') return most === 'win' ? 'unknown' : `at most a ${plain(most)}`;
  return most === 'win' ? `at least a ${plain(least)}` : `between a ${plain(least)} and a ${plain(most)}`;
}

function verdict(solution: Solution, mover: string, other: string): string {
  if (solution.moves.length === 0) return solution.least === 'draw' ? 'Draw by stalemate' : `${mover} is checkmated`;
  if (!solution.exact) {
    const bounds = range(solution);
    return bounds === 'unknown' ? 'The result is not known' : `${mover} has ${bounds}`;
  }
  const verdicts: Record<Bound, string> = {
    win: `${mover} wins`,
    'cursed-win': `${mover} is winning, but it is drawn by the 50-move rule`,
    draw: 'Draw',
    'blessed-loss': `${other} is winning, but it is drawn by the 50-move rule`,
    loss: `${other} wins`,
  };
  return verdicts[solution.least];
}

function mateIn(solved: Solution | SolvedMove, added = 0): string {
  const mate = mateOf(solved, added);
  return mate ? `, with mate in ${mate.moves}${mate.isExact ? '' : ' at most'}` : '';
}

function describeSolution(solution: Solution): string {
  const { fen, assumed, stopped, moves } = solution;
  const [mover, other] = fen.includes(' w ') ? ['White', 'Black'] : ['Black', 'White'];
  const condition = assumed ? ', if the assumptions hold' : '';
  const reason = stopped ? `${REASONS[stopped]}\n` : '';
  const head = `${fen}\n${mover} to move. ${verdict(solution, mover, other)}${mateIn(solution)}${condition}.\n${reason}`;
  const rows = moves.map((move) => ['', move.san, range(move) + mateIn(move, 1)]);
  if (rows.every((row) => row[2] === 'unknown')) return head;
  return `${head}\n${columns('lll', [['', 'Move', assumed ? 'Assumed result' : 'Result'], ...rows])}\n`;
}

function solve(session: Session, words: string[], { seconds, moves, finish, rule50, memory, ...assume }: Options) {
  const { tablebase, request } = session;
  // A log has no use for the share of the time that has passed.
  const onProgress = (step: Progress) => (step.table || process.stderr.isTTY) && request.onProgress?.(step);
  const options = {
    ...request,
    onProgress,
    seconds,
    moves,
    finish,
    rule50,
    memoryBytes: memory && memory * 2 ** 20,
    assume,
  };
  return forEachFen(session, words, async (text) => {
    const solution = await tablebase.solve(text, options);
    await session.print(solution, () => describeSolution(solution));
  });
}

function readSquares(text: string, earlier: string[] = []): string[] {
  const squares = text
    .toLowerCase()
    .trim()
    .split(/[\s,]+/);
  if (squares.every((square) => /^[a-h][1-8]$/.test(square))) return [...earlier, ...squares];
  throw new InvalidArgumentError('Give squares as a4,b5.');
}

function readConfinement(text: string, earlier: Assumptions['confine'] = []): Assumptions['confine'] {
  const [, man, squares] = /^\s*([a-h][1-8])\s*:(.+)$/i.exec(text) ?? [];
  if (man && squares) return [...earlier, { man, squares: readSquares(squares) }];
  throw new InvalidArgumentError("Give the man's square and then the squares that it may go to, as g8:g7,h7,h8.");
}

function readMoves(text: string): Options['moves'] {
  const word = text.trim().toLowerCase();
  return word === 'all' || word === 'best' ? word : text.trim().split(/[\s,]+/);
}

const readSides = (text: string, earlier: Side[] = []): Side[] => [...earlier, ...someOf(['white', 'black'])(text)];

export function addSolveCommand(program: Command): void {
  program
    .command('solve')
    .description('give the result of a position with any number of men, from tables or by a proof')
    .argument('[fen...]', 'with none, one a line from standard input')
    .option('--seconds <number>', 'the most time for each position (default: 30)', readSeconds)
    .option('--moves <which>', 'prove all moves, the best, or those named, as e4,Kf3 (default: all)', readMoves)
    .addOption(new Option('--finish <how>', 'how far to work out the mate after the verdict').choices(FINISHES))
    .option('--no-rule50', 'leave the 50-move rule aside')
    .option('--memory <MiB>', 'the most memory (default: 512)', wholeNumber(1, 3072))
    .option('--confine <man:squares>', 'assume that this man stays on these squares, as g8:g7,h7,h8', readConfinement)
    .option('--still <squares>', 'assume that these men do not move', readSquares)
    .option('--keep <squares>', 'assume that losing one of these men loses the game', readSquares)
    .option('--prevent-promotion <sides>', 'assume that white or black loses if the other promotes', readSides)
    .action(withSession(solve));
}
