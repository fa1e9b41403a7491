/** Far past the longest FEN. The rest of a longer line is dropped, so that input without line ends fills no memory. */
const LONGEST_LINE = 64 * 1024;

/** Windows saves UTF-16 with or without a mark; without one, the zero bytes of the first character show it. */
function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return 'utf-16be';
  return 'utf-8';
}

async function* decode(input: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let start = Buffer.alloc(0);
  for await (const chunk of input) {
    if (decoder) {
      yield decoder.decode(chunk, { stream: true });
      continue;
    }
    start = Buffer.concat([start, chunk]);
    if (start.length < 2) continue;
    decoder = new TextDecoder(encodingOf(start));
    yield decoder.decode(start, { stream: true });
  }
  yield decoder ? decoder.decode() : start.toString();
}

/** Each line as soon as it ends, so that another program can ask and wait. Blank lines and `#` comments are left out. */
export async function* readLines(input: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let unfinished = '';
  for await (const text of decode(input)) {
    const lines = (unfinished + text).split(/[\r\n]/);
    unfinished = (lines.pop() ?? '').slice(0, LONGEST_LINE);
    yield* meaningful(lines);
  }
  yield* meaningful([unfinished]);
}

function meaningful(lines: string[]): string[] {
  // DOS ends a file with Ctrl-Z.
  return lines.map((line) => line.replace('\x1a', '').trim()).filter((line) => line && !line.startsWith('#'));
}
