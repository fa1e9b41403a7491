// The two commands that keep running. Each is loaded when it is called, so that the others start without it.
import { type Command, InvalidArgumentError } from 'commander';
import { metricsOption, wholeNumber } from './options.js';

const BUDGET = ['--budget <MiB>', 'add no table once the folder is this large', wholeNumber(0), 4096] as const;

function answerSeconds(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) >= 0.1 && Number(text) <= 600) return Number(text);
  throw new InvalidArgumentError('It must be a number of seconds from 0.1 to 600.');
}

function hostName(text: string): string {
  // Node would take an empty name for every address of the machine.
  if (text.trim() === '') throw new InvalidArgumentError('It must be an address, such as 127.0.0.1 or 0.0.0.0.');
  return text.trim();
}

export function addServiceCommands(program: Command): void {
  program
    .command('serve')
    .description('answer over HTTP as tablebase.lichess.ovh and chessdb.cn do, and be a mirror')
    .option('--port <number>', '0 takes any free port', wholeNumber(0, 65_535), 9000)
    .option('--host <address>', '0.0.0.0 lets other machines in', hostName, '127.0.0.1')
    .option('--seconds <number>', 'the most time that an answer takes', answerSeconds, 1.5)
    .option(...BUDGET)
    .addOption(metricsOption("the distances in Lichess's answers (default: dtz,dtm)"))
    .action(async (_options, command: Command) => (await import('./serve/server.js')).serve(command.optsWithGlobals()));

  program
    .command('uci')
    .description('be a UCI engine that plays perfectly wherever tables or proofs reach')
    .option('--engine <program>', 'a UCI engine for the other positions')
    .option(...BUDGET)
    .action(async (_options, command: Command) =>
      (await import('./uci/engine.js')).runEngine(command.optsWithGlobals()),
    );
}
