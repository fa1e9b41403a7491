import { createHash } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { mkdir, stat, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { ignore, repeat } from '../util/async.js';
import { conflict, randomName, type Unlock } from './backend.js';
import { codeOf, deleteFile, namesIn, replaceFile, unlessAbsent } from './files.js';

/** A claim lapses when it is not renewed: its process is suspended, or died on another machine. */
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
 * Locks across processes. Each contender creates an empty file of its own, its claim, and then looks for rivals; of
 * two that race, at least one sees the other and withdraws. So the claim of a dead process can be deleted at once
 * with no danger to a live one, and locking works on a full disk.
 */
export class FileLocks {
  private readonly machine = machineName();
  private readonly claims = new Map<string, string>();

  constructor(private readonly folder: string) {}

  async tryLock(lock: string): Promise<Unlock | undefined> {
    const claim = this.newClaim(lock);
    await mkdir(this.folder, { recursive: true });
    await writeFile(claim, '');
    const withdraw = (): Promise<void> => deleteFile(claim).catch(ignore);
    try {
      if (await this.hasRival(lock, claim)) return await withdraw().then(ignore);
    } catch (error) {
      await withdraw();
      throw error;
    }
    this.claims.set(lock, claim);
    const stopRenewing = repeat(RENEWAL_MS, () => utimes(claim, new Date(), new Date()));
    return () => {
      stopRenewing();
      return withdraw();
    };
  }

  /** Throws `conflict()` if another process has taken the lock over, as it may while this one is suspended. */
  async confirm(lock: string): Promise<void> {
    if (!(await unlessAbsent(stat(this.claims.get(lock) ?? '')))) throw conflict();
  }

  /**
   * Replaces a file only if the lock is still held. The process may be suspended between any check and the rename,
   * so the draft is itself named as a claim. Whoever takes the lock over deletes it, and the rename then fails.
   */
  replaceFile(lock: string, path: string, text: string, durable = false): Promise<void> {
    return replaceFile(path, text, { durable, draft: this.newClaim(lock), confirm: () => this.confirm(lock) });
  }

  private newClaim(lock: string): string {
    return join(this.folder, `${lock}~${this.machine}~${process.pid}~${randomName()}`);
  }

  /** Deletes the claims that have lapsed on the way, whatever lock they were for. */
  private async hasRival(wanted: string, ownClaim: string): Promise<boolean> {
    let hasTakenOver = false;
    for (const name of await namesIn(this.folder)) {
      const { lock, machine, pid } = CLAIM.exec(name)?.groups ?? {};
      const claim = join(this.folder, name);
      if (lock === undefined || claim === ownClaim) continue;
      const isLocal = machine === this.machine;
      const hasDied = isLocal && !isRunning(Number(pid));
      if (isLocal && !hasDied && lock !== wanted) continue;
      const renewed = hasDied ? 0 : ((await unlessAbsent(stat(claim)))?.mtimeMs ?? 0);
      const hasLapsed = Math.abs(Date.now() - renewed) >= STALE_MS;
      if (hasLapsed) await deleteFile(claim);
      else if (lock === wanted) return true;
      hasTakenOver ||= lock === wanted;
    }
    // The last holder may have woken, and written a draft, just before its claim was deleted.
    return hasTakenOver && this.hasRival(wanted, ownClaim);
  }
}
