// How many answers `tablebase serve` gives. The clients run on the same machine, and their work counts against it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Agent, get } from 'node:http';
import { join } from 'node:path';
import type { Tablebase } from 'endgame-tablebase';
import { dist } from '../../tests/support/paths.ts';
import type { Lab } from '../lab.ts';
import { randomPositions } from '../positions.ts';
import { median, quantile, table } from '../report.ts';

const CONNECTIONS = 100;
/** Each is asked for once, so that no kept answer serves it. */
const NEW_POSITIONS = 3000;
const REPEATS = 10;

const ROUTES = {
  '/standard': (fen: string) => `/standard?${new URLSearchParams({ fen })}`,
  '/cdb.php': (board: string) => `/cdb.php?${new URLSearchParams({ action: 'queryall', board, json: '1' })}`,
};

/** Each connection asks again as soon as it has its answer. */
async function load(url: string, paths: string[]) {
  const agent = new Agent({ keepAlive: true, maxSockets: CONNECTIONS });
  const ask = (path: string) =>
    new Promise<boolean>((resolve, reject) => {
      get(url + path, { agent }, (response) => {
        // chessdb's refusal has the status 200, and is short.
        const isAnswer = response.statusCode === 200 && response.headers['content-length'] !== '32';
        response.resume().on('end', () => resolve(isAnswer));
      }).on('error', reject);
    });
  const [left, milliseconds, start] = [paths.toReversed(), [] as number[], performance.now()];
  async function connection(): Promise<void> {
    for (let path = left.pop(); path; path = left.pop()) {
      const asked = performance.now();
      if (await ask(path)) milliseconds.push(performance.now() - asked);
    }
  }
  await Promise.all(Array.from({ length: CONNECTIONS }, connection)).finally(() => agent.destroy());
  const rate = (1000 * milliseconds.length) / (performance.now() - start);
  return [rate, median(milliseconds), quantile(milliseconds, 0.99), paths.length - milliseconds.length];
}

/** Positions as a bot meets them: each game is best play from a random position, and the games are interleaved. */
async function gamePositions(tablebase: Tablebase, starts: string[]): Promise<string[]> {
  const games: string[][] = [];
  const seen = new Set<string>();
  for (const start of starts) {
    if (seen.size >= NEW_POSITIONS) break;
    const { mainline } = await tablebase.mainline(start);
    const own = mainline.filter((_, ply) => ply % 2 === 0).map(({ fen }) => fen);
    games.push(own.filter((fen) => !seen.has(fen) && seen.add(fen)));
  }
  const plies = games.flatMap((game) => game.map((fen, move) => ({ fen, move })));
  return plies.sort((a, b) => a.move - b.move).map(({ fen }) => fen);
}

export async function serverLoad(lab: Lab): Promise<void> {
  const { dir, threads, endings = ['KQvKR', 'KRvKP', 'KRPvKR'] } = lab.settings;
  const row = table('Ending', 'Route      ', 'Positions', 'Answers a second', 'Median ms', '99% ms', 'Refused');
  for (const ending of endings) {
    const [random, games] = await lab.inNode(async (tablebase) => {
      await tablebase.ensure(ending);
      const fens = [...new Set(await randomPositions(tablebase, [ending], NEW_POSITIONS))];
      return [fens, await gamePositions(tablebase, fens)];
    }, dir);
    const options = ['--port', '0', '--dir', dir, '--threads', String(threads), '--missing', 'fail'];
    const server = spawn(process.execPath, [join(dist, 'cli.js'), 'serve', ...options], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    try {
      const url = String(await once(server.stdout, 'data')).trim();
      for (const [route, pathOf] of Object.entries(ROUTES)) {
        const again = Array.from({ length: REPEATS }, () => games.slice(-1000)).flat();
        for (const [kind, fens] of Object.entries({ random, games, repeated: again })) {
          row(ending, route, kind, ...(await load(url, fens.map(pathOf))));
        }
      }
    } finally {
      server.kill();
    }
  }
}
