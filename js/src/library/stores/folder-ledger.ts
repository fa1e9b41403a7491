import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { TablebaseError } from '../../errors.js';
import {
  formatDocument,
  formatManifest,
  isTableId,
  MANIFEST_FILE,
  MAX_MANIFEST_BYTES,
  type Manifest,
  parseDocument,
  parseManifest,
} from '../manifest.js';
import { formatBytes } from '../parts.js';
import { replaceFile, unlessAbsent } from './files.js';
import { changedTables, EMPTY_LEDGER, type Ledger, readRecords, readUsage } from './ledger.js';

export const LEDGER_FILE = 'library.json';

const isDamage = (error: unknown): boolean => error instanceof TablebaseError && error.code === 'corrupt-table';

async function readText(path: string): Promise<string | undefined> {
  const size = (await unlessAbsent(stat(path)))?.size ?? 0;
  if (size > MAX_MANIFEST_BYTES) {
    throw new TablebaseError('corrupt-table', `${path} is larger than ${formatBytes(MAX_MANIFEST_BYTES)}.`);
  }
  return unlessAbsent(readFile(path, 'utf8'));
}

/**
 * The manifest says which tables a folder holds, so a copy of a mirror is a library too. The ledger file
 * repeats it with usage and pins, and stands in for it if it is damaged.
 */
export class FolderLedger {
  private readonly manifestPath: string;
  private readonly ledgerPath: string;
  private cached: { manifest?: string | undefined; local?: string | undefined; ledger: Ledger; isSound: boolean } = {
    ledger: EMPTY_LEDGER,
    isSound: false,
  };

  constructor(folder: string) {
    this.manifestPath = join(folder, MANIFEST_FILE);
    this.ledgerPath = join(folder, LEDGER_FILE);
  }

  async load(): Promise<Ledger> {
    const [manifest, local] = await Promise.all([readText(this.manifestPath), readText(this.ledgerPath)]);
    if (manifest !== this.cached.manifest || local !== this.cached.local) {
      this.cached = { manifest, local, ...this.parse(manifest, local) };
    }
    return this.cached.ledger;
  }

  async save(ledger: Ledger, before: Ledger): Promise<void> {
    const local = formatDocument({ tables: [...ledger.tables.values()], pins: [...ledger.pins] });
    if (local.length > MAX_MANIFEST_BYTES) {
      throw new TablebaseError('quota', `${this.manifestPath} cannot list more tables. Remove some.`);
    }
    const manifest = formatManifest(ledger.tables.values());
    // Mended first, so that the ledger file never stands in with a change that the manifest did not get.
    if (!this.cached.isSound) await replaceFile(this.manifestPath, formatManifest(before.tables.values()));
    await replaceFile(this.ledgerPath, local);
    if (changedTables(before, ledger).length > 0) await replaceFile(this.manifestPath, manifest, true);
    this.cached = { manifest, local, ledger, isSound: true };
  }

  private parse(manifestText: string | undefined, localText: string | undefined): { ledger: Ledger; isSound: boolean } {
    const local = this.parseLocal(localText);
    if (manifestText === undefined) return { ledger: local ?? EMPTY_LEDGER, isSound: false };
    let manifest: Manifest;
    try {
      manifest = parseManifest(manifestText, this.manifestPath);
    } catch (error) {
      if (local && isDamage(error)) return { ledger: local, isSound: false };
      throw error;
    }
    const records = [...manifest].map(
      ([table, entry]) => [table, { ...entry, ...readUsage(local?.tables.get(table)) }] as const,
    );
    return { ledger: { tables: new Map(records), pins: local?.pins ?? new Set() }, isSound: true };
  }

  private parseLocal(text: string | undefined): Ledger | undefined {
    if (text === undefined) return undefined;
    try {
      const { tables, pins } = parseDocument(text, this.ledgerPath);
      return { tables: readRecords(tables), pins: new Set(Array.isArray(pins) ? pins.filter(isTableId) : []) };
    } catch (error) {
      if (isDamage(error)) return undefined;
      throw error;
    }
  }
}
