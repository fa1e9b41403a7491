// The command that reviews games for a coach: a report to read, and the annotated games and exercises as files.
import type { Command } from 'commander';
import type { EndingRecord, Finding, FindingKind, Review, ReviewStatus } from '../node.js';
import { columns, formatCount, plural } from './format.js';
import { readSeconds, wholeNumber } from './options.js';
import { encodingOption, PgnFile } from './pgn-file.js';
import { type Session, UsageError, withSession } from './session.js';

interface ReviewFlags {
  seconds?: number;
  men?: number;
  rule50: boolean;
  encoding?: string;
  player?: string;
  ending?: string;
  kinds?: FindingKind[];
  out?: string;
  exercises?: string;
}

const SILENCES: Record<ReviewStatus, string> = {
  reviewed: 'No mistake in the moves that were checked',
  'too-many-men': 'Ended with too many men',
  'one-sided': 'Looked one-sided, and were not solved',
  time: 'Not solved in the time given',
  memory: 'Not solved in the memory given',
  unreadable: 'Could not be read',
};

function describeMistake({ move, text, reason, repeats, right, refutation }: Finding): string[] {
  const lines = [`  ${move ? `${move}? ` : ''}${text}`];
  if (reason) lines.push(`    Fault:      ${reason.text}`);
  if (refutation.moves.length > 1) lines.push(`    Refutation: ${refutation.text}`);
  if (right.text) lines.push(`    ${move ? 'Right was' : 'Best play'}:  ${right.text}`);
  if (repeats.length > 0) lines.push(`    Again with: ${repeats.join(', ')}`);
  return lines;
}

function describeGame({ number, title, result, summary, contradiction, mistakes, onlyMoves }: Review): string {
  const found = onlyMoves.map(({ move }) => `${move}!`).join(', ');
  const lines = [
    ...mistakes.flatMap(describeMistake),
    ...(contradiction && !mistakes.some(({ text }) => text === contradiction) ? [`  ${contradiction}`] : []),
    ...(found ? [`  Only moves that were found: ${found}`] : []),
  ];
  return [`${number}. ${title}, ${result}`, `  ${summary}`, ...lines, ''].join('\n');
}

const hasNews = ({ mistakes, contradiction }: Review): boolean => mistakes.length > 0 || contradiction !== null;

/** What the best mistake of a game teaches. */
const interestOf = ({ mistakes }: Review): number => Math.max(-1, ...mistakes.map(({ teaches }) => teaches));

/** Lists the numbers of the games of which there is nothing to tell, by the reason. */
function describeSilences(games: Review[]): string[] {
  return Object.entries(SILENCES).flatMap(([status, reason]) => {
    const numbers = games.filter((game) => game.status === status).map(({ number }) => number);
    return numbers.length > 0 ? `${reason} (${formatCount(numbers.length)}): ${numbers.join(', ')}\n` : [];
  });
}

function describeRecord(record: EndingRecord[]): string {
  const rows = record.map(({ ending, games, worth, scored, mistakes }) =>
    [ending.replaceAll('-', ' '), games, worth, scored, mistakes].map(String),
  );
  return columns('lrrrr', [['Ending', 'Games', 'Worth', 'Scored', 'Mistakes'], ...rows]);
}

async function review(session: Session, path: string, flags: ReviewFlags): Promise<void> {
  const { tablebase, request } = session;
  const { seconds, men, rule50, encoding, player, ending, kinds } = flags;
  // A wrong filter is refused before the long work, by trying it on a game without moves.
  const trial = await tablebase.review('[Event "?"]');
  try {
    trial.select({ ending, kinds });
  } catch (error) {
    throw new UsageError((error as Error).message);
  }

  const file = await PgnFile.read(session, path, encoding);
  const { onWarning } = file;
  const reviewed = await tablebase.review(file.bytes, {
    ...request,
    seconds,
    men,
    rule50,
    encoding,
    player,
    onWarning,
  });
  const { games, record, exercises } = reviewed.select({ player, ending, kinds });
  if (flags.out) await file.save(flags.out, reviewed.pgn);
  if (flags.exercises) await file.save(flags.exercises, exercises.map(({ pgn }) => pgn).join(''));

  const judged = games.filter(({ status }) => status === 'reviewed');
  const told = games.length === 1 ? judged : games.filter(hasNews).sort((a, b) => interestOf(b) - interestOf(a));
  for (const game of session.json ? games : told) await session.print(game, () => describeGame(game));
  const silences = session.json ? [] : describeSilences(games.filter((game) => !told.includes(game)));
  for (const line of silences) await session.print(null, () => line);
  if (record.length > 0) await session.print({ record }, () => describeRecord(record));

  session.noteErrors(reviewed.games);
  const mistakes = games.reduce((sum, game) => sum + game.mistakes.length, 0);
  session.note(
    `${plural(games.length, 'game')}, ${formatCount(judged.length)} with a verdict; ${plural(mistakes, 'mistake')}.`,
  );
}

export function addReviewCommand(program: Command): void {
  program
    .command('review')
    .description('say what the ending of each game was worth, and where it turned')
    .argument('<file>', 'PGN of any number of games; - is standard input')
    .option('--seconds <time>', 'the most that solving takes for one game (default: 5)', readSeconds)
    .option('--player <name>', "only this player's games and mistakes, with their record by ending")
    .option('--ending <name>', 'only this ending: men such as KRPvKR, or a family such as rook or pawn')
    .option('--kinds <list>', 'only these mistakes, such as win-to-draw,resigned', (text) => text.split(','))
    .option('-o, --out <file>', 'write all the games here, annotated')
    .option('--exercises <file>', 'write the mistakes here, as a PGN of positions to train on')
    .option('--no-rule50', 'leave the 50-move rule aside')
    .option('--men <count>', 'use tables up to this many men (default: 4, or 7 with --syzygy)', wholeNumber(3, 7))
    .addOption(encodingOption())
    .action(withSession(review));
}
