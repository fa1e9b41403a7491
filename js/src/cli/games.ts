// The commands that read PGN.
import type { Command } from 'commander';
import type { AlternativeKind, StudyMove, StudyOptions, StudyReport } from '../node.js';
import { columns, plural } from './format.js';
import { oneOf, readSeconds, wholeNumber } from './options.js';
import { encodingOption, PgnFile } from './pgn-file.js';
import { type Session, withSession } from './session.js';

interface AnnotateFlags {
  rule50: boolean;
  men?: number;
  out?: string;
  encoding?: string;
}

async function annotate(session: Session, path: string, options: AnnotateFlags) {
  const { rule50, men, encoding } = options;
  const wanted = { ...session.request, rule50, men, encoding };
  const file = await PgnFile.read(session, path, encoding);
  await file.announce(wanted);

  const { games, pgn: annotated } = await session.tablebase.annotate(file.bytes, wanted);
  if (options.out) await file.save(options.out, annotated);
  if (session.json) for (const game of games) await session.print(game, () => '');
  else if (!options.out) await session.write(annotated);

  session.noteErrors(games);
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
  undecided: 'not decided',
  unchecked: 'not checked',
};

function describeMove({ move, works, alternatives }: StudyMove): string[] {
  const checked = alternatives.filter(({ kind }) => kind !== 'unchecked');
  const open = alternatives.filter(({ kind }) => kind === 'unchecked').map(({ san }) => san);
  const others = checked.map(({ san, kind }) => `${san} (${KINDS[kind]})`).join(', ');
  const verdict = works === null ? 'not proved' : !works ? 'fails' : alternatives.length === 0 && 'the only move';
  const parts = [verdict, others && `${works ? 'also' : 'instead'} ${others}`];
  return [
    `  ${move}`,
    [...parts, open.length > 0 && `${KINDS.unchecked}: ${open.join(', ')}`].filter(Boolean).join('; '),
  ];
}

function describeStudy({ title, fen, summary, moves }: StudyReport): string {
  return `${[title, fen, summary, columns('ll', moves.map(describeMove))].filter(Boolean).join('\n')}\n`;
}

async function study(session: Session, path: string, options: StudyOptions) {
  const { tablebase, request } = session;
  const { bytes, onWarning } = await PgnFile.read(session, path, options.encoding);
  const wanted = { ...request, ...options, onWarning };
  const print = (report: StudyReport) => session.print(report, () => describeStudy(report));
  if (options.game) {
    return tablebase.checkStudy(bytes, wanted).then(print, (error) => session.fail(`Study ${options.game}`, error));
  }
  for await (const { number, report, error } of tablebase.checkStudies(bytes, wanted)) {
    await (report ? print(report) : session.fail(`Study ${number}`, error));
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
    .addOption(encodingOption())
    .action(withSession(annotate));
  program
    .command('study')
    .description('check studies for refutations, cooks and duals')
    .argument('<file>', 'PGN with each solution as a main line; - is standard input')
    .option('--aim <aim>', 'win or draw (default: as the PGN says)', oneOf(['win', 'draw']))
    .option(
      '--side <side>',
      'white or black, the solver (default: by the PGN or the position)',
      oneOf(['white', 'black']),
    )
    .option('--mate-in <moves>', 'the aim is mate in so many moves (default: as the PGN says)', wholeNumber(1))
    .option('--seconds <number>', 'the most time for each study (default: 30)', readSeconds)
    .option('--rule50', 'apply the 50-move rule')
    .option('--game <number>', 'check only this one, counted from 1', wholeNumber(1))
    .addOption(encodingOption())
    .action(withSession(study));
}
