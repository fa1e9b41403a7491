// A script written against the release's command line. It uses every command, flag and exit code.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SYZYGY } from './syzygy.ts';

const MATE_IN_TWO = '2k5/7Q/8/3K4/8/8/8/8_w';
const SIX_MEN = '7k/8/8/8/8/8/8/KRRRQ3_w';
const TOO_SLOW = '8/8/8/4k3/8/8/8/KR6_b_-_-_90_1';
const GAMES = `[FEN "2k5/7Q/8/3K4/8/8/8/8 w - - 0 1"]\n\n1. Qb7+ Kxb7 1/2-1/2\n
[FEN "2k5/7Q/8/3K4/8/8/8/8 w - - 0 1"]\n\n1. Kc6 Kb8 2. Qb7# 1-0\n`;

/** Run in this order, with `--json`, in one folder. What follows `<` is the standard input. */
const WITH_JSON = [
  'build KQvK --plan --metrics wdl',
  'build KQvK --threads 1 --missing build -q',
  'build KRvK --mirror MIRROR --missing fetch --metrics wdl,dtz --quiet',
  'list',
  `probe --missing fail 8/k1P5/2K5/8/8/8/8/8_w`,
  'build --men 3',
  `probe --metrics dtc,dtm --no-rule50 ${TOO_SLOW}`,
  'probe < # A comment\n\nnonsense\n1k6/1Q6/2K5/8/8/8/8/8 b\n',
  'probe --partial 7k/8/8/8/8/8/8/KRRRQ3_b',
  `probe --syzygy syzygy --metrics wdl 7k/8/8/8/8/8/8/KRRRQ3_b`,
  `probe ${SIX_MEN}`,
  'stats KQvK --metric dtm',
  'verify KQvK --metrics dtz --sample 100 --seed 2',
  'export KRvK --metric dtz --out flat',
  'annotate games.pgn --men 4 --no-rule50 -o annotated.pgn',
  'annotate absent.pgn',
  'study games.pgn --game 2 --aim win --rule50',
  'search KPvK --outcome win --turn white --distance 21-30 --metric dtm --squares Pa2 --only-move --no-rule50 --limit 2',
  'pin KRvK --metrics dtz',
  'unpin KRvK --metrics dtz',
  'archive export queen.tables KQvK',
  'remove KQvK --metrics dtm',
  'archive import queen.tables',
  'build',
];

/** These print PGN or EPD, which programs read too. */
const WITH_TEXT = [`annotate - < ${GAMES}`, 'annotate games.pgn --out again.pgn', 'zugzwangs KPvK'];

/** What these print is for people, so only their exit codes count. */
const FOR_PEOPLE = ['--help', '--version', `probe ${MATE_IN_TWO}`, 'no-such-command', 'probe --threads none'];

const words = (text: string) => text.trim().split(/\s+/).join(' ');

export async function useCommandLine(dist: string, cwd: string, mirror: string) {
  writeFileSync(join(cwd, 'games.pgn'), GAMES);
  mkdirSync(join(cwd, 'syzygy'));
  writeFileSync(join(cwd, 'syzygy', SYZYGY.name), Buffer.from(SYZYGY.bytes));

  const start = (args: string[], env = {}) =>
    spawn(process.execPath, [join(dist, 'cli.js'), ...args], {
      cwd,
      env: { ...process.env, ...env },
      stdio: ['pipe', 'pipe', 'ignore'],
    });
  async function run(line: string, flags = ['--dir', 'tables'], env = {}) {
    const [command = '', input = ''] = line.split(' < ');
    const child = start([...command.replace('MIRROR', mirror).split(' '), ...flags], env);
    child.stdin.on('error', () => {}).end(input);
    const [output, [status]] = await Promise.all([text(child.stdout), once(child, 'close')]);
    return { status, output };
  }

  const results: Record<string, unknown> = {};
  for (const line of WITH_JSON) {
    const { status, output } = await run(line, ['--dir', 'tables', '--json']);
    results[line] = { status, lines: JSON.parse(`[${output.trim().split('\n')}]`, inFixedForm) };
  }
  for (const line of WITH_TEXT) {
    const { status, output } = await run(line);
    results[line] = { status, output: words(output).slice(0, 500) };
  }
  for (const line of FOR_PEOPLE) results[line] = (await run(line)).status;

  // It answers each line before it reads the next, and Ctrl-C ends it.
  const open = start(['probe', '--json', '--dir', 'tables']);
  open.stdin.write(`${MATE_IN_TWO}\n`);
  await once(open.stdout, 'data');
  open.kill('SIGINT');
  [results['Ctrl-C']] = await once(open, 'close');

  await run('build KQvK.wdl', [], { XDG_CACHE_HOME: join(cwd, 'cache') });
  results.files = {
    inDefaultFolder: JSON.parse(readFileSync(join(cwd, 'cache/endgame-tablebase/manifest.json'), 'utf8')),
    flat: readdirSync(join(cwd, 'flat')).sort(),
    annotated: ['annotated.pgn', 'again.pgn'].map((name) => words(readFileSync(join(cwd, name), 'utf8'))),
  };
  return results;
}

/** Sorts lists of tables, cuts long lists of moves, and evens out the white space of PGN. */
function inFixedForm(key: string, value: unknown): unknown {
  if (key === 'pgn') return words(String(value));
  if (!Array.isArray(value)) return value;
  if (key === 'moves') return value.slice(0, 2);
  if (key === 'tables' || key === 'pinned') return value.toSorted();
  return value[0]?.table ? Object.fromEntries(value.map((entry) => [entry.table, entry])) : value;
}
