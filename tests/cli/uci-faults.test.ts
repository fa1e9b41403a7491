// Whatever fails, the engine names it in an `info string` and plays a legal move from what is left.

import { execFileSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { KEPT, manifestIn } from '../library/real.ts';
import { dist, root } from '../support/paths.ts';
import { serve } from '../support/server.ts';
import { sharedTables } from '../support/tables.ts';
import { emptyFolder, MATE_IN_TWO, ONLY_A4_WINS, start } from './command.ts';
import { copyOfTables } from './stored-tables.ts';
import { GO, searches, searchesIn, TOY_ENGINE } from './uci-session.ts';

const MATE = [`position fen ${MATE_IN_TWO}`, GO];
const PAWN = [`position fen ${ONLY_A4_WINS}`, GO];
/** Only a table gives a distance, and `solve` gives a bare win. */
const BY_TABLE = { move: 'd5c6', lines: [{ score: { mate: 2 } }] };
const BY_PROOF = { move: 'a2a4', lines: [{ score: { cp: 19_999 } }] };
const FIRST_MOVE = /^([a-h]2[a-h][34]|b1[ac]3|g1[fh]3)$/;
const isWindows = process.platform === 'win32';

const set = (name: string, value: string) => `setoption name ${name} value ${value}`;
const saying = (text: string) => ({ text: expect.stringMatching(new RegExp(`^info string .*${text}`, 'm')) });

function fileWith(contents: string | Uint8Array, name = 'file', folder = emptyFolder()): string {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

describe('Syzygy files', () => {
  /** The whole of KQRRRvK.rtbw. Its header says that White always wins, so it needs no more. */
  function alwaysWon(): Buffer {
    const men = [6, 14, 5, 4, 4, 4].map((code) => code * 0x11);
    return Buffer.from([0x71, 0xe8, 0x23, 0x5d, 1, 0, ...men, 0x80, 4, 0x80, 0, ...Array(64).fill(0)]);
  }

  test('a folder that is absent or empty costs nothing else', async () => {
    const [absent, empty] = await searches(
      await sharedTables(['3']),
      [set('SyzygyPath', './syzygy/'), 'isready', ...MATE, set('SyzygyPath', emptyFolder()), ...MATE],
      ['--syzygy', 'no-such-folder'],
    );
    expect(absent).toMatchObject({ ...BY_TABLE, ...saying('no-such-folder.*\\n.*syzygy.*\\nreadyok') });
    expect(empty).toMatchObject({ ...BY_TABLE, ...saying('holds no Syzygy files') });
  });

  test.skipIf(isWindows)('the sound files beside bad ones are still read', async () => {
    const folder = emptyFolder();
    fileWith(alwaysWon(), 'KQRRRvK.rtbw', folder);
    fileWith(alwaysWon().subarray(0, 40), 'KQvK.rtbw', folder);
    symlinkSync(join(folder, 'gone'), join(folder, 'KBvK.rtbw'));
    // Its size and its first bytes are right, so the damage shows only when it is probed.
    fileWith(alwaysWon().fill(0xff, 4), 'KPvK.rtbw', folder);
    // With so little memory, and no time for a mate, no proof can add to what the file says.
    const sixMen = [set('Hash', '1'), 'position fen 8/8/8/5k2/8/8/RR6/KRQ5 b - - 98 80', GO];
    const options = [set('Missing', 'fail'), set('SyzygyPath', folder)];
    const [proved, read] = await searches(emptyFolder(), [...options, ...PAWN, ...sixMen]);
    expect(proved).toMatchObject(BY_PROOF);
    for (const cause of ['KBvK.rtbw.*ENOENT', 'KQvK.rtbw.*incomplete', 'KPvK.rtbw is damaged']) {
      expect(proved).toMatchObject(saying(cause));
    }
    // Only a Syzygy WDL file without its DTZ file gives this score.
    expect(read?.lines).toMatchObject([{ score: { cp: -2 } }]);
  });
});

describe('the table folder', () => {
  test('one that cannot be opened is replaced by memory', async () => {
    const foreign = emptyFolder();
    fileWith('{"name":"an app"}', 'manifest.json', foreign);
    const [file, damaged] = await searches(fileWith('text'), ['isready', ...MATE, set('TablePath', foreign), ...MATE]);
    expect(file).toMatchObject({ ...BY_TABLE, ...saying('cannot be used.*in memory') });
    expect(damaged).toMatchObject({ ...BY_TABLE, ...saying('not a list of endgame tables.*in memory') });
    expect(readdirSync(foreign)).toEqual(['manifest.json']);
  });

  test('one that cannot be written to gives its tables, and leaves the rest to solve', async () => {
    const dir = await copyOfTables('KQvK');
    // Permissions do not bind root, but nobody can take a lock here.
    fileWith('', 'locks', dir);
    const [stored, proved] = await searches(dir, [...MATE, ...PAWN]);
    expect(stored).toMatchObject(BY_TABLE);
    expect(proved).toMatchObject({ ...BY_PROOF, ...saying('cannot be used') });
  });

  test('a damaged table is got again', async () => {
    const dir = await copyOfTables('KQvK');
    for (const name of readdirSync(join(dir, 'parts'))) {
      fileWith(readFileSync(join(dir, 'parts', name)).fill(7, 16), name, join(dir, 'parts'));
    }
    expect(await searches(dir, MATE)).toMatchObject([{ ...BY_TABLE, ...saying('KQvK') }]);
  });

  test('one that breaks during a game is replaced by memory until the next game', async () => {
    const dir = await copyOfTables('KQvK');
    const { child, sofar, ended } = start(['uci', '--dir', dir, '--threads', '1']);
    const play = async (count: number, commands: string[]) => {
      child.stdin.write(`${commands.join('\n')}\n`);
      await expect.poll(() => searchesIn(sofar.stdout)).toHaveLength(count);
      return searchesIn(sofar.stdout).at(-1);
    };
    expect(await play(1, MATE)).toMatchObject(BY_TABLE);
    const manifest = readFileSync(join(dir, 'manifest.json'));
    fileWith('{"name":"an app"}', 'manifest.json', dir);
    const rook = [`position fen ${KEPT}`, GO];
    const mate = { lines: [{ score: { mate: expect.any(Number) } }] };
    expect(await play(2, rook)).toMatchObject({ ...mate, ...saying('in memory') });
    fileWith(manifest, 'manifest.json', dir);
    expect(await play(3, ['ucinewgame', ...rook])).toMatchObject(mate);
    child.stdin.end();
    await ended;
    expect(manifestIn(dir).tables.map(({ table }) => table)).toContain('KRvK.dtm');
  });
});

test('a bad value leaves its option as it was, and an extreme one still gives a move', async () => {
  const bad = { Mirror: 'nowhere', Missing: 'maybe', Hash: '0', Threads: '-1', UCI_Chess960: 'perhaps' };
  const [kept, small, large] = await searches(emptyFolder(), [
    ...[...Object.entries(bad).map(([name, value]) => set(name, value)), ...MATE],
    ...[set('Missing', 'fetch'), set('Hash', '1'), ...PAWN],
    ...[set('Hash', '33554432'), set('Threads', '256'), ...PAWN],
  ]);
  for (const name of Object.keys(bad))
    expect(kept).toMatchObject({ ...BY_TABLE, ...saying(`${name} was not changed`) });
  expect(small?.move).toMatch(/^a2a[34]$/);
  expect(large).toMatchObject(BY_PROOF);
});

test('a mirror that fails is named, and the table is built', async () => {
  const mirror = await serve({});
  onTestFinished(mirror.close);
  const found = await searches(emptyFolder(), [set('Mirror', mirror.url), ...MATE]);
  expect(found).toMatchObject([{ ...BY_TABLE, ...saying(`127.0.0.1:${mirror.port}`) }]);
});

test('searchmoves that fit nothing, no time, and stop at once all get a legal move', async () => {
  const dir = await sharedTables(['3']);
  const [stopped] = await searches(dir, [`position fen ${ONLY_A4_WINS}`, 'go infinite', 'stop']);
  const [flagging, unnamed, loose] = await searches(dir, [
    ...[`position fen ${ONLY_A4_WINS}`, 'go wtime 0 btime 0'],
    ...[`position fen ${MATE_IN_TWO}`, `${GO} searchmoves e2e4`],
    ...[`position fen ${MATE_IN_TWO.replace('w - - 0 1', 'W - - bm Kc6;')}`, GO],
  ]);
  for (const search of [stopped, flagging]) expect(search?.move).toMatch(/^a2a[34]$/);
  expect(unnamed).toMatchObject({ ...BY_TABLE, ...saying('No searchmove is legal') });
  expect(loose).toMatchObject(BY_TABLE);
});

test('a game too long to be pasted as a FEN, and material that no game has, get a legal move', async () => {
  const [long, odd] = await searches(emptyFolder(), [
    ...[`position startpos moves ${'g1f3 g8f6 f3g1 f6g8 '.repeat(1100)}`, GO],
    ...['position fen 7k/pppppppp/8/8/NNNNNNNN/NNNNNNNN/8/K7 b', `${GO} searchmoves h8g8`],
  ]);
  expect(long?.move).toMatch(FIRST_MOVE);
  expect(odd).toMatchObject({ move: 'h8g8', ...saying('material that no game can have') });
});

describe.skipIf(isWindows)('the other engine', () => {
  test('one that cannot start, or never speaks, leaves the move to us', async () => {
    const [unstartable, table, silent] = await searches(await sharedTables(['3']), [
      ...[set('Engine', emptyFolder()), 'position startpos', GO],
      ...[set('Engine', 'cat'), ...MATE, 'position startpos', 'go wtime 200'],
    ]);
    expect(unstartable).toMatchObject({ move: expect.stringMatching(FIRST_MOVE), ...saying('cannot be started') });
    expect(table).toMatchObject(BY_TABLE);
    expect(silent).toMatchObject({ move: expect.stringMatching(FIRST_MOVE), ...saying('not started in time') });
  });

  test('one that hangs is ended and started again, and an illegal move of its own is not played', async () => {
    const commands = ['position startpos', GO, 'go wtime 200 depth 14', GO, 'position startpos moves e2e4 e7e5', GO];
    const [, hung, restarted, illegal] = await searches(emptyFolder(), commands, ['--engine', TOY_ENGINE]);
    expect(hung).toMatchObject({ move: expect.stringMatching(FIRST_MOVE), ...saying('gave no move in time') });
    expect(restarted).toMatchObject({ move: 'e2e4', ...saying('heard go') });
    expect(illegal).toMatchObject({ move: expect.not.stringMatching(/e2e4|none/), ...saying('chose e2e4') });
  });

  test('when no worker can start it moves, and without it any legal move is played', () => {
    const installed = emptyFolder();
    mkdirSync(join(installed, 'dist'));
    symlinkSync(join(root, 'node_modules'), join(installed, 'node_modules'));
    fileWith('{"type":"module"}', 'package.json', installed);
    for (const name of readdirSync(dist).filter((name) => name.endsWith('.js'))) {
      copyFileSync(join(dist, name), join(installed, 'dist', name));
    }
    const input = ['isready', ...PAWN, set('Engine', TOY_ENGINE), 'position startpos', GO].join('\n');
    const args = [join(installed, 'dist/cli.js'), 'uci', '--dir', emptyFolder()];
    const [alone, helped] = searchesIn(execFileSync(process.execPath, args, { input, encoding: 'utf8' }));
    expect(alone).toMatchObject({ move: expect.stringMatching(/^a2a[34]$/), ...saying('Could not find plain.wasm') });
    expect(alone?.text).toMatch(/readyok.*any legal move.*score cp/s);
    expect(helped).toMatchObject({ move: 'e2e4', ...saying('heard go') });
  });
});

describe.skipIf(isWindows)('Chess960', () => {
  const opening = (rights: string) => `position fen rkrbbnnq/pppppppp/8/8/8/8/PPPPPPPP/RKRBBNNQ w ${rights} - 0 1`;
  const CASTLE = 'position fen 4k3/8/8/8/8/8/8/RK6 w A - 0 1';

  test('the other engine plays while a side may castle, and the tables from then on', async () => {
    vi.stubEnv('TOY_CHESS960', '1');
    onTestFinished(() => void vi.unstubAllEnvs());
    const [unannounced, xFen, castling, usual, after, standard] = await searches(
      await sharedTables(['3']),
      [
        ...[opening('CAca'), GO, set('UCI_Chess960', 'true'), opening('KQkq'), GO],
        ...[CASTLE, `${GO} searchmoves b1a1`, 'position fen 4k3/8/8/8/8/8/8/4K2R w K', `${GO} searchmoves e1h1`],
        ...[`${CASTLE} moves b1a1 e8e7`, GO],
        ...[set('UCI_Chess960', 'false'), 'position fen 4k3/8/8/8/8/8/8/1K5R w KQkq', `${GO} searchmoves b1h1`],
      ],
      ['--engine', TOY_ENGINE],
    );
    for (const search of [unannounced, xFen]) {
      expect(search).toMatchObject({ move: 'e2e4', ...saying('heard position fen rkrbbnnq.* w KQkq') });
    }
    expect([castling?.move, usual?.move]).toEqual(['b1a1', 'e1h1']);
    expect(after?.lines).toMatchObject([{ score: { mate: expect.any(Number) } }]);
    expect(standard).toMatchObject(saying('No searchmove is legal'));
    expect(unannounced).toMatchObject(saying('heard go movetime \\d+ with UCI_Chess960'));
  });

  test('an engine that lacks the option gets no castling rights, and without an engine the move is legal', async () => {
    const [plain, alone] = await searches(
      emptyFolder(),
      [set('UCI_Chess960', 'true'), opening('CAca'), GO, set('Engine', '<empty>'), CASTLE, `${GO} searchmoves b1a1`],
      ['--engine', TOY_ENGINE],
    );
    expect(plain).toMatchObject({ move: 'e2e4', ...saying('heard position fen rkrbbnnq.* w - - 0 1') });
    expect(alone).toMatchObject({ move: 'b1a1', ...saying('do not cover Chess960') });
  });
});
