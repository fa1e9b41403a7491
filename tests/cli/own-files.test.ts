// Annotating a file in place loses nothing that the user had.
import {
  chmodSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { openTablebase } from 'endgame-tablebase';
import fc from 'fast-check';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { sharedTables } from '../support/tables.ts';
import { emptyFolder, jsonLines, tablebase } from './command.ts';

let dir: string;
beforeAll(async () => {
  dir = await sharedTables(['KPvK']);
});

const TAGS = '[White "Anna"]\n[Black "Boris"]\n[FEN "8/8/4k3/8/4K3/8/4P3/8 w - - 0 1"]\n';
const GAME = `${TAGS}\n1. Kd4 Kd6 2. e4 Ke6 1/2-1/2\n`;
const MARKED = /2\. e4 \$2/;

function saved(content: string | Uint8Array) {
  const folder = emptyFolder();
  const file = join(folder, 'games.pgn');
  writeFileSync(file, content);
  return { folder, file };
}

const inPlace = (file: string, ...options: string[]) =>
  tablebase(['annotate', '--dir', dir, file, '-o', file, ...options]);

test.each([0o600, 0o444])('a link stays a link, and its file keeps the mode %i', async (mode) => {
  const { folder, file } = saved(GAME);
  const link = join(folder, 'link.pgn');
  chmodSync(file, mode);
  symlinkSync('games.pgn', link);
  expect((await inPlace(link)).status).toBe(0);
  expect([lstatSync(link).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, mode]);
  expect(readFileSync(file, 'utf8')).toMatch(MARKED);
  expect(readdirSync(folder).sort()).toEqual(['games.pgn', 'link.pgn']);
});

test('text before, between and after the games survives, in the file and on standard output', async () => {
  const { file } = saved(`For the juniors\n\n${GAME}\nThe return match:\n\n${GAME}\nHomework: set both up.\n`);
  const { stdout } = await tablebase(['annotate', '--dir', dir, file]);
  expect(stdout).toMatch(/^For the juniors\n\n\[.*\$2.*\nThe return match:\n\n\[.*\$2.*\nHomework: set both up\.\n+$/s);
  expect((await inPlace(file)).status).toBe(0);
  expect(readFileSync(file, 'utf8')).toBe(stdout);
});

test('a tag that runs over two lines does not cut its game in two', async () => {
  const { file } = saved(GAME.replace('[FEN', '[Annotator "The juniors,\nwith their coach"]\n[FEN'));
  expect(jsonLines(await inPlace(file, '--json'))).toMatchObject([{ title: 'Anna – Boris', error: null }]);
  expect(readFileSync(file, 'utf8')).toMatch(/"Anna".*\[Annotator "The juniors, with their coach"].*\$2/s);
});

/** The game with White's name as "Анна" in Windows-1251. */
const CYRILLIC = Buffer.from(GAME.replace('Anna', '\xc0\xed\xed\xe0'), 'latin1');

test('a file whose encoding was a guess is kept beside its replacement, and overwrites no earlier copy', async () => {
  const { file } = saved(CYRILLIC);
  writeFileSync(`${file}.original`, 'an earlier copy');
  const { status, stderr } = await inPlace(file);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/windows-1251.*--encoding.*games\.pgn\.original-2/s)]);
  expect(readFileSync(`${file}.original-2`)).toEqual(CYRILLIC);
  expect(readFileSync(`${file}.original`, 'utf8')).toBe('an earlier copy');
  expect(readFileSync(file, 'utf8')).toMatch(MARKED);
  expect(readFileSync(file, 'utf8')).toContain('"Анна"');
});

test('with --encoding nothing is guessed, and a file that it does not fit is left alone', async () => {
  const { folder, file } = saved(CYRILLIC);
  expect(await inPlace(file, '--encoding', 'utf-8')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('as utf-8'),
  });
  expect(await inPlace(file, '--encoding', 'cyrillique')).toMatchObject({ status: 2 });
  expect(readFileSync(file)).toEqual(CYRILLIC);
  expect((await inPlace(file, '--encoding', 'windows-1251')).stderr).not.toContain('Unicode');
  expect([readFileSync(file, 'utf8'), readdirSync(folder)]).toEqual([expect.stringContaining('"Анна"'), ['games.pgn']]);

  const western = Buffer.from(GAME.replace('Anna', '\x8aulc'), 'latin1');
  expect((await tablebase(['study', '--dir', dir, '--encoding', 'windows-1252', '-'], western)).stdout).toMatch(
    /^Šulc/,
  );
});

test('a file past the limit is refused', async () => {
  const { file } = saved(GAME);
  truncateSync(file, 2 ** 33);
  expect(await inPlace(file)).toMatchObject({ status: 1, stderr: expect.stringContaining('64 MiB') });
});

test('annotating keeps every character that is not white space, in order', async () => {
  const words = [
    'Diagram',
    'e4',
    '12.',
    '1-0',
    'Réti',
    'ход',
    '½',
    'a)',
    '(see',
    '[1]',
    '"so"',
    "it's",
    '?!',
    '$2',
    '*',
    ';',
    '%',
    '\\',
    '--',
    '=',
    '<b>',
    ']',
    '{',
    '}',
    '\n',
    '\n\n',
    '-----',
  ];
  const text = (without: RegExp) =>
    fc
      .array(fc.constantFrom(...words.filter((word) => !without.test(word))), { maxLength: 8 })
      .map((chosen) => chosen.join(' '));
  const prose = fc.oneof(
    fc.constant(''),
    text(/^$/).map((rest) => `Some notes on it: ${rest.replace(/\n+ ?/g, '$&and so on ')}`),
  );
  const tag = fc.oneof(
    text(/]/).map((value) => `[Annotator "${value}"]`),
    fc.constantFrom(
      '[Round 3]',
      '[Site "unclosed',
      '[White Elo "2000"]',
      '{ a comment }',
      '; a remark',
      '% escaped',
      'from the book',
    ),
  );
  const remark = fc.oneof(
    fc.constantFrom(
      '',
      '',
      '$14',
      '(=)',
      '(D)',
      'Diagram',
      '→',
      '{the set \\{d4, e4\\} matters}',
      '{a {b} c}',
      '\n% escaped\n',
    ),
    text(/[{}]/).map((inside) => `{${inside}}`),
    text(/\n/).map((inside) => `; ${inside}\n`),
  );
  const game = fc
    .tuple(
      fc.array(tag, { maxLength: 3 }),
      fc.array(remark, { minLength: 4, maxLength: 4 }),
      fc.constantFrom('1/2-1/2', '*', ''),
      prose,
    )
    .map(([tags, [a, b, c, d], result, after]) => {
      const moves = `1. Kd4 ${a} Kd6 ${b} 2. e4 ${c} Ke6 ${d} ${result}`;
      return `${['[Event "A match"]', ...tags].join('\n')}\n${TAGS}\n${moves}\n\n${after}\n\n`;
    });

  const tb = await openTablebase({ dir });
  onTestFinished(() => tb.close());
  const property = fc.asyncProperty(prose, fc.array(game, { minLength: 1, maxLength: 3 }), async (before, games) => {
    const input = `${before}\n\n${games.join('')}`;
    const output = await tb.annotate(input);
    const characters = [...input.replace(/\s/g, '')];
    let found = 0;
    for (const character of output.pgn) if (character === characters[found]) found++;
    expect(characters.slice(found).join('')).toBe('');
    expect(output.games.map(({ mistakes }) => mistakes.map(({ move }) => move))).toEqual(games.map(() => ['2. e4']));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
