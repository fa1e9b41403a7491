import { mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { TablebaseError } from '../../errors.js';
import type { Bytes } from '../parts.js';
import { ignore } from '../waiting.js';

export const TEMPORARY = '.tmp';

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

/** Gives a failure of the file system one of our error codes. */
export function explain(cause: unknown, folder: string): TablebaseError {
  if (cause instanceof TablebaseError) return cause;
  if (['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(cause) ?? '')) {
    return new TablebaseError('quota', `The disk that holds ${folder} is full. Remove some tables or free space.`, {
      cause,
    });
  }
  const reason = cause instanceof Error ? cause.message : String(cause);
  return new TablebaseError('unsupported', `The table folder ${folder} cannot be used (${reason}).`, { cause });
}

export async function unlessAbsent<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export const namesIn = async (folder: string): Promise<string[]> => (await unlessAbsent(readdir(folder))) ?? [];

export const deleteFile = (path: string): Promise<void> => rm(path, { force: true });

/**
 * Readers, and a host that serves the folder, see the old file or the new one and never a mixture.
 * A `durable` file also survives a power cut. Parts need not: their checksums find the damage.
 */
export async function replaceFile(path: string, data: Bytes | string, durable = false): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const temporary = path + TEMPORARY;
  try {
    const file = await open(temporary, 'w');
    try {
      await file.writeFile(data);
      if (durable) await file.datasync();
    } finally {
      await file.close();
    }
    await rename(temporary, path);
  } catch (error) {
    await deleteFile(temporary).catch(ignore);
    throw error;
  }
}
