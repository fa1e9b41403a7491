// The two commands that keep running. Each is loaded when it is called, so that the others start without it.
import { type Command, InvalidArgumentError } from 'commander';
import { metricsOption, wholeNumber } from './options.js';

const BUDGET = ['--budget <MiB>', 'add no table once the folder is this large', wholeNumber(0), 4096] as const;

function answerSeconds(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text) && Number(text) >= 0.1 && Number(text) <= 600) return Number(text);
  throw new InvalidArgumentError('It must be a number of seconds from 0.1 to 600.');
}

function listenAddress(text: string): string {
  // Node would take an empty name for every address of the machine.
  if (text.trim() === '') throw new InvalidArgumentError('It must be an address, such as 127.0.0.1 or 0.0.0.0.');
  return text.trim();
}

/** Gathers a repeated option, and writes each origin as browsers send it. */
function origins(text: string, earlier: string[] = []): string[] {
  if (text === '*') return [...earlier, text];
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // An extension's origin has a scheme for which `URL` gives no `origin`.
  const origin = url?.host && `${url.protocol}//${url.host}`;
  if (origin && !origin.includes('*') && [origin, `${origin}/`].includes(url.href)) return [...earlier, origin];
  throw new InvalidArgumentError('It must be an origin without a path, such as http://localhost:5173, or * for all.');
}

/** Gathers a repeated option, and writes each name as `URL` does. */
function hostNames(text: string, earlier: string[] = []): string[] {
  if (!/[\s:/\\?#@*]/.test(text) && URL.canParse(`http://${text}`))
    return [...earlier, new URL(`http://${text}`).hostname];
  throw new InvalidArgumentError('It must be a host name without a scheme or a port, such as tables.example.org.');
}

export function addServiceCommands(program: Command): void {
  program
    .command('serve')
    .description('answer over HTTP as tablebase.lichess.ovh and chessdb.cn do, and be a mirror')
    .option('--port <number>', '0 takes any free port', wholeNumber(0, 65_535), 9000)
    .option('--host <address>', '0.0.0.0 lets other machines in', listenAddress, '127.0.0.1')
    .option('--allow-origin <origin>', 'let the pages of this origin start work; may be repeated', origins)
    .option('--allow-host <name>', 'answer to this host name too; may be repeated', hostNames)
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
