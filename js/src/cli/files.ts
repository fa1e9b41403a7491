// Reading and writing the user's own files.
import { constants, createReadStream, createWriteStream, fstatSync } from 'node:fs';
import { chmod, copyFile, readFile, stat } from 'node:fs/promises';
import { addAbortSignal, type Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import writeFileAtomic from 'write-file-atomic';
import { TablebaseError } from '../node.js';

/** The library's limit. It is known here too, so that a larger file is refused before it is read. */
const LARGEST_PGN = 64 * 1024 * 1024;

/** Puts the path that the user gave into a system error, which may have none or that of a temporary file. */
function naming(path: string, error: unknown): unknown {
  return error instanceof Error && 'syscall' in error ? Object.assign(error, { path }) : error;
}

export function standardInput(signal: AbortSignal): Readable {
  return addAbortSignal(signal, process.stdin);
}

function checkSize(bytes: number): void {
  if (bytes > LARGEST_PGN) throw new TablebaseError('invalid-pgn', 'The PGN is larger than 64 MiB. Split it.');
}

/** Reads the bytes of a PGN file, which the library decodes. The path `-` stands for standard input. */
export async function readPgn(path: string, signal: AbortSignal): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    checkSize((path === '-' ? fstatSync(0) : await stat(path)).size);
    // A pipe has no size, so the bytes are counted as well.
    for await (const chunk of path === '-' ? standardInput(signal) : createReadStream(path, { signal })) {
      bytes += chunk.length;
      checkSize(bytes);
      chunks.push(chunk);
    }
  } catch (error) {
    throw naming(path, error);
  }
  return Buffer.concat(chunks);
}

/**
 * Writes all of a file or none of it, so a failure leaves what was there before. A symbolic link stays a link, and
 * the file keeps its mode and its owner.
 */
export async function saveFile(
  path: string,
  content: { stream(): AsyncIterable<Uint8Array> },
  signal: AbortSignal,
): Promise<void> {
  const existing = await stat(path).catch(() => undefined);
  const writeTo = (file: string) => pipeline(content.stream(), createWriteStream(file), { signal });
  try {
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    if (existing && !existing.isFile()) return await writeTo(path);
    // The content may be too large for one buffer, so it is streamed into the temporary file.
    await writeFileAtomic(path, '', {
      async tmpfileCreated(draft) {
        // The draft has the mode of the file, which may be read-only. It gets that mode back before it is renamed.
        if (existing) await chmod(draft, 0o600);
        await writeTo(draft);
      },
    });
  } catch (error) {
    throw naming(path, error);
  }
}

/** If the file at `path` holds exactly these bytes, copies it to a free name beside it and returns that name. */
export async function keepOriginal(path: string, original: Uint8Array): Promise<string | undefined> {
  const existing = await stat(path).catch(() => undefined);
  if (!existing?.isFile() || existing.size !== original.length || !(await readFile(path)).equals(original)) return;
  for (let attempt = 1; ; attempt++) {
    const copy = `${path}.original${attempt > 1 ? `-${attempt}` : ''}`;
    try {
      await copyFile(path, copy, constants.COPYFILE_EXCL);
      return copy;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw naming(copy, error);
    }
  }
}
