// A file gives the same text, in whichever encoding it was saved.
import { type PgnWarning, readText } from 'endgame-tablebase';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { openForTest } from '../library/real.ts';
import { folder } from '../library/toy.ts';

const game = (white: string, black: string, comment = 'A pause.') =>
  `[Event "Club championship"]\r\n[White "${white}"]\r\n[Black "${black}"]\r\n[Result "1-0"]\r\n\r\n` +
  `1. e4 e5 2. Nf3 Nc6 3. Bb5 a6 4. Ba4 Nf6 5. O-O Be7 6. Re1 b5 7. Bb3 d6 {${comment}} 1-0\r\n\r\n`;

const WESTERN = [
  game('Réti, R', 'Šulc'),
  game('Müller', 'Hübner', 'Weiß gewinnt, da der König zu spät kommt.'),
  game('Peña', 'Muñoz'),
  game('Larsen', 'Høi'),
  game('Smith', 'Jones', 'White’s king is “cut off” – and wins'),
];
const CYRILLIC = [
  game('Анна', 'Boris'),
  game('Ботвинник, Михаил', 'Таль, Михаил'),
  game('Smith', 'Jones', 'Белые занимают оппозицию и выигрывают.'),
];

async function read(bytes: Uint8Array, encoding?: string) {
  const warnings: PgnWarning[] = [];
  const text = await readText(bytes, { encoding, onWarning: (warning) => warnings.push(warning) });
  return { text, warnings: warnings.map(({ code }) => code) };
}

test.each(['utf-8', 'utf-16le', 'utf-16be'])('%s is read without a word', async (encoding) => {
  for (const text of [...WESTERN, ...CYRILLIC]) {
    expect(await read(iconv.encode(text, encoding, { addBOM: true }))).toEqual({ text, warnings: [] });
    if (encoding === 'utf-8') expect(await read(Buffer.from(text))).toEqual({ text, warnings: [] });
  }
});

test.each([
  ['windows-1252', WESTERN],
  ['windows-1251', CYRILLIC],
  ['koi8-r', CYRILLIC],
  ['cp866', CYRILLIC],
  ['windows-1250', [game('Dvořák, Jiří', 'Šťastný')]],
])('%s is recognised, also after a megabyte of ASCII, and the caller is told', async (encoding, games) => {
  for (const text of [...games, game('A', 'B').repeat(6000) + games[0]]) {
    expect(await read(iconv.encode(text, encoding))).toEqual({ text, warnings: ['encoding'] });
  }
});

test('`encoding` overrides what would be recognised, and is refused if it is unknown or does not fit', async () => {
  const anna = iconv.encode('[White "Анна"]', 'windows-1251');
  expect(await read(anna, 'latin1')).toEqual({ text: '[White "Àííà"]', warnings: [] });
  await expect(read(anna, 'utf-8')).rejects.toMatchObject({
    code: 'invalid-pgn',
    message: expect.stringContaining('as utf-8'),
  });
  await expect(read(anna, 'cyrillique')).rejects.toMatchObject({
    code: 'unsupported',
    message: expect.stringContaining('cyrillique'),
  });
});

test('a file that may have been misread is never read in silence', async () => {
  const tb = await openForTest({ dir: folder() });
  const [unicode, western] = [Buffer.from(WESTERN[0]), iconv.encode(WESTERN[1], 'windows-1252')];
  const doubtful = [
    Buffer.concat([unicode, western]),
    Buffer.concat([Buffer.from('\ufeff'), unicode, western]),
    Buffer.from(CYRILLIC[0], 'utf16le'),
  ];
  for (const file of doubtful) {
    const codes: string[] = [];
    await tb.startPositions(file, { onWarning: ({ code }) => codes.push(code) });
    expect(codes).toContain('encoding');
  }
  const [named] = await tb.readGames(doubtful[2], { encoding: 'utf-16le' });
  expect(named?.title).toBe('Анна – Boris');
});
