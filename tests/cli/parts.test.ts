import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLines } from '../../js/src/cli/lines.ts';
import { range } from '../../js/src/cli/options.ts';
import { ProgressBar } from '../../js/src/cli/progress.ts';

async function linesOf(chunks: Iterable<Uint8Array>): Promise<string[]> {
  const lines = [];
  for await (const line of readLines(Readable.from(chunks))) lines.push(line);
  return lines;
}

const ENCODINGS = [
  (text: string) => Buffer.from(text),
  (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
];

test('a list gives the same lines in any encoding, with any line ends, cut into any chunks', async () => {
  const lines = ['8/8/8/8/8/8/P1k5/K7 w - - id "Réti";', '2k5/7Q/8/3K4/8/8/8/8 w'];
  const saved = fc.record({
    encode: fc.constantFrom(...ENCODINGS),
    start: fc.constantFrom('', '\ufeff', '\n', '# my list\r\n'),
    between: fc.constantFrom('\n', '\r\n', '\r', '\n \t\n\n', '\r\n\ufeff'),
    end: fc.constantFrom('', '\n', '\r\n\r\n', '\r\n\x1a'),
    size: fc.integer({ min: 1, max: 9 }),
  });
  const property = fc.asyncProperty(saved, async ({ encode, start, between, end, size }) => {
    const bytes = encode(start + lines.join(between) + end);
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
      bytes.subarray(n * size, (n + 1) * size),
    );
    expect(await linesOf(chunks)).toEqual(lines);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a FEN is read from Windows-1252, and from UTF-16 that has no byte order mark', async () => {
  const fen = '2k5/7Q/8/3K4/8/8/8/8 w';
  expect(await linesOf([Buffer.from(`\x93${fen}\x94\r\n`, 'latin1')])).toEqual([`“${fen}”`]);
  const unmarked = Buffer.from(`${fen}\r\n${fen}`, 'utf16le');
  expect(await linesOf([unmarked])).toEqual([fen, fen]);
  expect(await linesOf([unmarked.swap16()])).toEqual([fen, fen]);
});

test('a line without end is cut short, and the next is read', async () => {
  const [endless, next] = await linesOf([...Array(500).fill(Buffer.alloc(65_536, 'x')), Buffer.from('\nnext')]);
  expect(endless?.length).toBeLessThanOrEqual(2 * 65_536);
  expect(next).toBe('next');
});

test('ranges of plies', () => {
  const ranges = [{ min: 21, max: 21 }, { min: 0, max: 30 }, { min: 21 }, { max: 30 }];
  expect(['21', '0-30', '21-', '-30'].map(range)).toEqual(ranges);
  for (const text of ['', '-', '30-21', '123456', 'deep']) expect(() => range(text), text).toThrow('Give plies');
});

test('the progress bar fits its terminal and clears itself, and a log gets a line for each table', () => {
  const step = { table: 'KRPvKR.wdl', phase: 'solving', fraction: 0.5, secondsLeft: 75, tablesDone: 2, tablesTotal: 9 };
  const shown = (isTTY: boolean, columns: number) => {
    const written: unknown[] = [];
    const bar = new ProgressBar({ isTTY, columns, write: (text: unknown) => written.push(text) > 0 });
    bar.show(step);
    if (!isTTY) bar.show({ ...step, fraction: 0.6 });
    bar.clear();
    return written;
  };
  const line = ' 50% KRPvKR.wdl solving (3/9) 1 min 15 s left';
  expect(shown(true, 80)).toEqual([`\r\x1b[K██████████░░░░░░░░░░ ${line}`, '\r\x1b[K']);
  expect(shown(true, 26)[0]).toBe('\r\x1b[K██████████░░░░░░░░░░  50%');
  expect(shown(false, 80)).toEqual([`${line}\n`]);
});
