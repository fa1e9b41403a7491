import { createHash } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { mkdir, stat, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { ignore, repeat } from '../waiting.js';
import { codeOf, deleteFile, namesIn, unlessAbsent } from './files.js';
import { randomName, type Unlock } from './store.js';

/** A claim from another machine, or from a process id that was reused, lapses when it is not renewed. */
const STALE_MS = 60_000;
const RENEWAL_MS = 5000;

const CLAIM = /^(?<lock>.+)~(?<machine>[0-9a-f]{12})~(?<pid>\d+)~[0-9a-z]+$/;

/** Names the space in which our process id means something. Containers may share a host name. */
function machineName(): string {
  const hash = createHash('sha256').update(hostname());
  try {
    hash.update(readlinkSync('/proc/self/ns/pid'));
  } catch {
    // Only Linux has such namespaces.
  }
  return hash.digest('hex').slice(0, 12);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/**
 * Locks across processes. Each contender creates an empty file of its own and then looks for rivals; of two
 * that race, at least one sees the other and withdraws. So the claim of a dead process can be deleted at
 * once with no danger to a live one, and locking works on a full disk.
 */
export class FileLocks {
  private readonly folder: string;
  private readonly machine = machineName();

  constructor(folder: string) {
    this.folder = folder;
  }

  async tryLock(lock: string): Promise<Unlock | undefined> {
    const claim = `${lock}~${this.machine}~${process.pid}~${randomName()}`;
    const path = join(this.folder, claim);
    await mkdir(this.folder, { recursive: true });
    await writeFile(path, '');
    const withdraw = (): Promise<void> => deleteFile(path).catch(ignore);
    try {
      if (await this.hasRival(lock, claim)) return await withdraw().then(ignore);
    } catch (error) {
      await withdraw();
      throw error;
    }
    const stopRenewing = repeat(RENEWAL_MS, () => utimes(path, new Date(), new Date()));
    return () => {
      stopRenewing();
      return withdraw();
    };
  }

  /** Deletes the claims of the dead on the way, whatever lock they were for. */
  private async hasRival(wanted: string, ownClaim: string): Promise<boolean> {
    for (const claim of await namesIn(this.folder)) {
      const { lock, machine, pid } = CLAIM.exec(claim)?.groups ?? {};
      if (lock === undefined || claim === ownClaim) continue;
      const path = join(this.folder, claim);
      const isLocal = machine === this.machine;
      const hasDied = isLocal && !isRunning(Number(pid));
      if (isLocal && !hasDied && lock !== wanted) continue;
      const renewed = hasDied ? 0 : ((await unlessAbsent(stat(path)))?.mtimeMs ?? 0);
      if (Math.abs(Date.now() - renewed) >= STALE_MS) await deleteFile(path);
      else if (lock === wanted) return true;
    }
    return false;
  }
}
