// Reads what a caller gives as text or as a file.
import { refuse, TablebaseError } from '../errors.js';
import type { PgnOptions, PgnSource } from '../options.js';
import { notify } from '../util/async.js';
import { MIB } from '../util/bytes.js';
import * as check from './check.js';

const MAX_BYTES = 64 * MIB;

async function bytesOf(file: Exclude<PgnSource, string>): Promise<Uint8Array> {
  try {
    return new Uint8Array(await new Blob([file as BlobPart]).arrayBuffer());
  } catch (cause) {
    throw new TablebaseError('invalid-pgn', 'The file could not be read.', { cause });
  }
}

/** The text of a file of up to 64 MiB, read as every method that takes a PGN reads it. Text is given back as it is. */
export async function readText(source: PgnSource, options?: PgnOptions): Promise<string> {
  const { encoding: given, onWarning } = check.options(options);
  const [label, warn] = [given && check.text('encoding', given), check.callback('onWarning', onWarning)];
  if (typeof source !== 'string' && !check.isFile(source)) refuse('A PGN', 'text or a file', source, 'invalid-pgn');
  const length = typeof source === 'string' ? source.length : 'size' in source ? source.size : source.byteLength;
  if (length > MAX_BYTES) throw new TablebaseError('invalid-pgn', 'A PGN may be at most 64 MiB. Split the file.');
  if (typeof source === 'string') return source;

  const [bytes, { decode }] = await Promise.all([bytesOf(source), import('../util/decode.js')]);
  const { text, encoding, hasErrors } = await decode(bytes, label);
  if (label && hasErrors) throw new TablebaseError('invalid-pgn', `The file could not be read as ${label}.`);
  if (!label && (hasErrors || !encoding.startsWith('UTF-'))) {
    const message =
      `The file is not ${hasErrors ? 'all ' : ''}Unicode, and was read as ${encoding}. ` +
      'If names or comments look wrong, give its encoding with the encoding option.';
    notify(warn, { code: 'encoding', message });
  }
  return text;
}
