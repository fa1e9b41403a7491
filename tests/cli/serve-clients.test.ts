// The recipe of docs/server.md for lichess-bot, and the clients that the server stands in for.
import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { KEPT, openForTest, PAWN_RACE } from '../library/real.ts';
import { examplesIn } from '../manual/manual.ts';
import { root } from '../support/paths.ts';
import { type Fault, serve } from '../support/server.ts';
import { sharedTables } from '../support/tables.ts';
import { ONLY_A4_WINS } from './command.ts';
import { MATED, STALEMATED, serving } from './serving.ts';

type Change = [old: string, changed: string];

/** The `diff` blocks of the page, with `address` in place of the default one. */
function recipeFor(address: string): Change[] {
  const blocks = examplesIn('diff').filter(({ place }) => place.startsWith('server.md:'));
  return blocks.map(({ code: block }) => {
    const side = (sign: string) => block.split('\n').flatMap((line) => (line.startsWith(sign) ? line.slice(1) : []));
    const changed = side('+').join('\n');
    // Any other address would send the test's requests elsewhere.
    expect(changed).toContain('"http://127.0.0.1:9000/');
    return [side('-').join('\n'), changed.replace('http://127.0.0.1:9000', address)];
  });
}

/** The same changes, if they replaced only the address. */
const addressOnly = (recipe: Change[], address: string): Change[] =>
  recipe.map(([old]) => [old, old.replace(/https:\/\/[^/]+/, address)]);

const python = async (args: string[]): Promise<string> => (await promisify(execFile)('python3', args)).stdout;

test.skipIf(spawnSync('python3', ['--version']).status !== 0)(
  "the recipe's call sends no token, and the server warns once of a call that does (skipped without python3)",
  async () => {
    const { url, child, ended } = await serving(await sharedTables(['3']));
    const call = (changes: Change[]) =>
      python([join(root, 'tests/cli/bot-call.py'), ONLY_A4_WINS, changes[0]?.[1] ?? '']);
    const recipe = recipeFor(url);
    expect(await call(recipe)).toBe('a2a4 without a token\n');
    const careless = addressOnly(recipe, url);
    expect([await call(careless), await call(careless)]).toEqual(Array(2).fill('a2a4 with a token\n'));
    child.kill();
    const { stderr } = await ended;
    expect(stderr).toMatch(/^A client sent a bearer token.*authenticated=True.*\n$/);
    expect(stderr).not.toContain('made-up-token');
  },
);

async function standIn(fault: Fault): Promise<string> {
  const { url, close } = await serve({ fault });
  onTestFinished(close);
  return url.slice(0, -1);
}

const clients = process.env.TABLEBASE_CLIENTS;

test.skipIf(!clients)(
  'lichess-bot by the recipe, and cdblib, get their answers and send no token (skipped without $TABLEBASE_CLIENTS)',
  async () => {
    const dir = await sharedTables(['3', 'KQvKR', 'KRvKP']);
    const [server, own] = [await serving(dir), await openForTest({ dir })];
    const tokens = new Set<string | undefined>();
    const url = await standIn(async (request, response) => {
      tokens.add(request.headers.authorization);
      const answer = await fetch(server.url + request.url);
      return Boolean(response.writeHead(answer.status).end(await answer.text()));
    });
    const lichess = await standIn((_, response) => Boolean(response.end('{"made-up-token":{"scopes":"bot:play"}}')));
    const ask = async (recipe: Change[], fens: string[]) => {
      const script = [join(root, 'tests/cli/real-clients.py'), clients as string];
      return JSON.parse(await python([...script, url, lichess, JSON.stringify(recipe), ...fens]));
    };
    const [lost, drawn] = ['2k5/7Q/2K5/8/8/8/8/8 b - - 0 1', '8/8/8/8/8/P7/2k5/K7 b - - 0 1'];
    const cursed = KEPT.replace(' 0 1', ' 90 90');
    const fens = [ONLY_A4_WINS, PAWN_RACE, lost, drawn, cursed, MATED, STALEMATED];
    const reports = await ask(recipeFor(url), fens);
    expect([...tokens]).toEqual([undefined]);

    const WDL: Record<string, number> = { win: 2, 'cursed-win': 1, draw: 0, loss: -2 };
    for (const [index, result] of ['1-0', '1-0', '1-0', '1/2-1/2', '1/2-1/2'].entries()) {
      const botFor = async (fen: string) => {
        const { category, moves } = await own.probe(fen);
        const suggested = moves.flatMap(({ uci, outcome }) => (outcome === category ? uci : [])).sort();
        return { wdl: WDL[category], best: expect.toBeOneOf(suggested), suggested, result };
      };
      // The route of chessdb ignores the clock.
      const [lichess, chessdb] = [await botFor(fens[index]), await botFor(fens[index].replace(' 90 90', ' 0 1'))];
      expect(reports[index]).toMatchObject({ lichess, chessdb, cdblib: { statuses: Array(6).fill('ok') } });
      expect(Math.sign(reports[index].cdblib.eval)).toBe(Math.sign(chessdb.wdl));
    }
    expect(reports.slice(-2)).toMatchObject([{ cdblib: { eval: 'mated' } }, { cdblib: { eval: 0 } }]);

    await ask(addressOnly(recipeFor(url), url), [lost]);
    expect(tokens).toContain('Bearer made-up-token');
  },
);
