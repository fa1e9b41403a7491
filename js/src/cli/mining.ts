// The commands that stream positions, as EPD.
import type { Command } from 'commander';
import type { SearchOptions } from '../node.js';
import { plural } from './format.js';
import { DISTANCES, metricOption, oneOf, range, wholeNumber } from './options.js';
import { type Session, withSession } from './session.js';

const OUTCOMES = ['win', 'cursed-win', 'draw', 'blessed-loss', 'loss'];

async function stream(session: Session, positions: AsyncIterable<{ epd: string }>, noun: string): Promise<void> {
  let count = 0;
  for await (const position of positions) {
    await session.print(position, () => position.epd);
    count += 1;
  }
  session.note(`${plural(count, noun)}.`);
}

function zugzwangs(session: Session, ending: string): Promise<void> {
  return stream(session, session.tablebase.zugzwangs(ending, session.request), 'mutual zugzwang');
}

function search(session: Session, ending: string, filter: SearchOptions): Promise<void> {
  return stream(session, session.tablebase.search(ending, { ...session.request, ...filter }), 'position');
}

export function addMiningCommands(program: Command): void {
  program
    .command('zugzwangs')
    .description('list every mutual zugzwang of an ending, as EPD')
    .argument('<ending>')
    .action(withSession(zugzwangs));
  program
    .command('search')
    .description('list the positions of an ending that pass a filter, as EPD')
    .argument('<ending>')
    .option('--outcome <outcome>', `for the side to move: ${OUTCOMES.join(', ')}`, oneOf(OUTCOMES))
    .option('--turn <side>', 'white or black', oneOf(['white', 'black']))
    .option('--distance <plies>', 'such as 21, 21-30, 21- or -30', range)
    .addOption(metricOption(DISTANCES, 'dtm'))
    .option('--squares <list>', 'men on fixed squares, in FEN letters: Ke1,pa7', (text) => text.split(/[\s,]+/))
    .option('--only-move', 'exactly one move keeps the result')
    .option('--no-rule50', 'count cursed wins as wins')
    .option('--limit <count>', 'stop after this many', wholeNumber(1, 2 ** 32 - 1))
    .action(withSession(search));
}
