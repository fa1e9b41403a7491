#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { addEndingCommands } from './endings.js';
import { addExplainCommand } from './explain.js';
import { printable } from './format.js';
import { addGameCommands } from './games.js';
import { addMiningCommands } from './mining.js';
import { folders, oneOf, webAddress, wholeNumber } from './options.js';
import { addProbeCommand } from './probe.js';
import { addReviewCommand } from './review.js';
import { addServiceCommands } from './services.js';
import { EXIT, explain, MISSING, UsageError } from './session.js';
import { addSolveCommand } from './solve.js';
import { addBuildCommand, addStorageCommands } from './tables.js';

declare const PACKAGE_VERSION: string;

const EXAMPLES = `
Examples:
  tablebase probe "1K1k4/1P6/8/8/8/8/r7/2R5 w - - 0 1"
  tablebase solve "8/8/4k3/4p3/4P3/3PK3/8/8 w"
  tablebase build --dir tables common
  tablebase annotate games.pgn > annotated.pgn`;

const program = new Command('tablebase')
  .description('Perfect answers for chess endings, from tables built on this machine.')
  .option('--dir <folder>', 'where tables are kept (default: your cache folder)')
  .option('--threads <count>', 'how many a build uses (default: all cores)', wholeNumber(1, 1024))
  .option('--mirror <url>', 'fetch tables from here', webAddress)
  .option('--missing <policy>', `for a table that is not stored: ${MISSING.join(', ')} (default: auto)`, oneOf(MISSING))
  .option('--syzygy <folder>', 'also read these Syzygy files; may be repeated', folders)
  .option('--json', 'print one line of JSON for each result')
  .option('-q, --quiet', 'show no progress')
  .version(PACKAGE_VERSION)
  .configureHelp({ showGlobalOptions: true })
  .addHelpText('after', EXAMPLES)
  .showHelpAfterError('(--help lists the commands and options)')
  .exitOverride();

addProbeCommand(program);
addSolveCommand(program);
addExplainCommand(program);
addBuildCommand(program);
addEndingCommands(program);
addGameCommands(program);
addReviewCommand(program);
addMiningCommands(program);
addStorageCommands(program);
addServiceCommands(program);

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    // Commander has already said why.
    process.exitCode = error.exitCode === 0 ? 0 : EXIT.usage;
  } else {
    const explained = explain(error);
    if (program.opts().json) console.log(JSON.stringify({ error: explained }));
    else console.error(`tablebase: ${printable(explained.message)}`);
    process.exitCode = error instanceof UsageError ? EXIT.usage : EXIT.failed;
  }
}
