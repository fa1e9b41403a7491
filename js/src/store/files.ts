import { mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { ignore } from '../util/async.js';
import type { Bytes } from '../util/bytes.js';
import { RetryableError, type RetryPolicy, retry } from '../util/retry.js';

export const TEMPORARY = '.tmp';

/** Windows refuses to rename over a file while a reader or a virus scanner has it open. This waits 2.5 seconds. */
const WHILE_OPEN_ELSEWHERE: RetryPolicy = { attempts: 10, backoffMs: 5 };

export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException | undefined)?.code ?? '';

export const unlessAbsent = <T>(operation: Promise<T>): Promise<T | undefined> =>
  operation.catch((error) => (codeOf(error) === 'ENOENT' ? undefined : Promise.reject(error)));

export const namesIn = async (folder: string): Promise<string[]> => (await unlessAbsent(readdir(folder))) ?? [];

export const deleteFile = (path: string): Promise<void> => rm(path, { force: true });

export interface ReplaceOptions {
  /** Whether the file must survive a power cut. Parts need not: their checksums find the damage. */
  durable?: boolean;
  /** Where the new contents are written first. */
  draft?: string;
  /** Called once the draft is written. It may throw, to leave the old file in place. */
  confirm?: () => Promise<void>;
}

/** Readers, and a host that serves the folder, see the old file or the new one and never a mixture. */
export async function replaceFile(path: string, data: Bytes | string, options: ReplaceOptions = {}): Promise<void> {
  const { durable, draft = path + TEMPORARY, confirm } = options;
  await mkdir(dirname(path), { recursive: true });
  try {
    const file = await open(draft, 'w');
    try {
      await file.writeFile(data);
      if (durable) await file.datasync();
    } finally {
      await file.close();
    }
    await confirm?.();
    await retry(WHILE_OPEN_ELSEWHERE, () =>
      rename(draft, path).catch((error) => {
        throw ['EPERM', 'EBUSY'].includes(codeOf(error)) ? new RetryableError(error) : error;
      }),
    );
  } catch (error) {
    await deleteFile(draft).catch(ignore);
    throw error;
  }
}
