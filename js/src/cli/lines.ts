/** Far past the longest FEN. The rest of a longer line is dropped, so that input without line ends fills no memory. */
const LONGEST_LINE = 64 * 1024;

/** Each line as soon as it ends, so that another program can ask and wait. Blank lines and `#` comments are left out. */
export async function* readLines(input: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const { decodeChunks } = await import('../util/decode.js');
  let unfinished = '';
  for await (const text of decodeChunks(input)) {
    const lines = (unfinished + text).split(/[\r\n]/);
    unfinished = (lines.pop() ?? '').slice(0, LONGEST_LINE);
    yield* meaningful(lines);
  }
  yield* meaningful([unfinished]);
}

function meaningful(lines: string[]): string[] {
  // DOS ends a file with Ctrl-Z, and zero bytes are padding.
  const trimmed = lines.map((line) => line.replace('\x1a', '').replaceAll('\0', '').trim());
  return trimmed.filter((line) => line && !line.startsWith('#'));
}
