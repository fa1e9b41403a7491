// The commands that read PGN.
import type { Command } from 'commander';
import type { Aim, AlternativeKind, StudyMove, StudyReport } from '../node.js';
import { readPgn, saveFile } from './files.js';
import { columns, formatBytes, formatSeconds, plural } from './format.js';
import { oneOf, wholeNumber } from './options.js';
import { EXIT, type Session, withSession } from './session.js';

async function annotate(session: Session, file: string, options: { rule50: boolean; men?: number; out?: string }) {
  const { tablebase, request } = session;
  const wanted = { ...request, rule50: options.rule50, men: options.men };
  const pgn = await readPgn(file, request.signal);

  const { missing, bytes, seconds } = await tablebase.planPgn(pgn, wanted);
  if (missing.length > 0) {
    const cost = `about ${formatBytes(bytes)} and ${formatSeconds(seconds)}`;
    session.note(
      `The games need ${plural(missing.length, 'more table')}, ${cost}: ${missing.map(({ table }) => table).join(' ')}`,
    );
  }

  const { games, pgn: annotated } = await tablebase.annotate(pgn, wanted);
  if (options.out) await saveFile(options.out, new Blob([annotated]), request.signal);
  if (session.json) for (const game of games) await session.print(game, () => '');
  else if (!options.out) await session.write(annotated);

  for (const { error } of games) {
    if (!error) continue;
    session.note(error.message);
    process.exitCode = EXIT.failed;
  }
  const mistakes = games.reduce((sum, game) => sum + game.mistakes.length, 0);
  const covered = games.filter((game) => game.positions.length > 0).length;
  session.note(
    `${plural(games.length, 'game')}, ${covered} reaching the tables; ${plural(mistakes, 'move')} changed the result.`,
  );
}

const KINDS: Record<AlternativeKind, string> = {
  cook: 'cook',
  dual: 'dual',
  rejoins: 'rejoins the line',
  'wastes-time': 'wastes time',
};

function describeMove({ move, works, alternatives }: StudyMove): string[] {
  const others = alternatives.map(({ san, kind }) => `${san} (${KINDS[kind]})`).join(', ');
  if (works) return [`  ${move}`, others ? `also ${others}` : 'the only move'];
  return [`  ${move}`, others ? `fails; instead ${others}` : 'fails'];
}

function describeStudy({ title, fen, summary, moves }: StudyReport): string {
  return `${[title, fen, summary, columns('ll', moves.map(describeMove))].filter(Boolean).join('\n')}\n`;
}

async function study(session: Session, file: string, options: { aim?: Aim; rule50?: boolean; game?: number }) {
  const { tablebase, request } = session;
  const pgn = await readPgn(file, request.signal);
  const numbers = options.game ? [options.game] : (await tablebase.startPositions(pgn)).map(({ number }) => number);
  for (const game of numbers) {
    try {
      const report = await tablebase.checkStudy(pgn, { ...request, ...options, game });
      await session.print(report, () => describeStudy(report));
    } catch (error) {
      await session.fail(`Study ${game}`, error);
    }
  }
}

export function addGameCommands(program: Command): void {
  program
    .command('annotate')
    .description('mark each move that changed the result of a game')
    .argument('<file>', 'PGN of any number of games; - is standard input')
    .option('-o, --out <file>', 'write the annotated PGN here, not to standard output')
    .option('--no-rule50', 'leave the 50-move rule aside')
    .option('--men <count>', 'pass over positions with more men (default: 5, or 7 with --syzygy)', wholeNumber(3, 7))
    .action(withSession(annotate));
  program
    .command('study')
    .description('check studies for refutations, cooks and duals')
    .argument('<file>', 'PGN with each solution as a main line; - is standard input')
    .option('--aim <aim>', 'win or draw (default: as the PGN says)', oneOf(['win', 'draw']))
    .option('--rule50', 'apply the 50-move rule')
    .option('--game <number>', 'check only this one, counted from 1', wholeNumber(1))
    .action(withSession(study));
}
