import { createReadStream, createWriteStream } from 'node:fs';
import { rename, rm, stat } from 'node:fs/promises';
import { addAbortSignal, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { TablebaseError } from '../node.js';

/** The library's limit, known here so that a larger file is refused before it is all in memory. */
const LARGEST_PGN = 64 * 1024 * 1024;

/** Errors from reading or renaming do not name the file as the user did. */
function naming(path: string, error: unknown): unknown {
  return error instanceof Error && 'syscall' in error ? Object.assign(error, { path }) : error;
}

export function standardInput(signal: AbortSignal): Readable {
  return addAbortSignal(signal, process.stdin);
}

/** The bytes as they are, so that the library can find their encoding. `-` is standard input. */
export async function readPgn(path: string, signal: AbortSignal): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of path === '-' ? standardInput(signal) : createReadStream(path, { signal })) {
      bytes += chunk.length;
      if (bytes > LARGEST_PGN) throw new TablebaseError('invalid-pgn', 'The PGN is larger than 64 MiB. Split it.');
      chunks.push(chunk);
    }
  } catch (error) {
    throw naming(path, error);
  }
  return Buffer.concat(chunks);
}

/** Writes all of the file or none of it, so a failure leaves what was there before. */
export async function saveFile(path: string, content: Blob, signal: AbortSignal): Promise<void> {
  // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
  const isSpecial = await stat(path).then(
    (existing) => !existing.isFile(),
    () => false,
  );
  const draft = isSpecial ? path : `${path}.${process.pid}.part`;
  try {
    await pipeline(content.stream(), createWriteStream(draft), { signal });
    if (!isSpecial) await rename(draft, path);
  } catch (error) {
    if (!isSpecial) await rm(draft, { force: true });
    throw naming(path, error);
  }
}
