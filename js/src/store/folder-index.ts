import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode, TablebaseError } from '../errors.js';
import { conflict, WRITE_LOCK } from './backend.js';
import type { FileLocks } from './file-locks.js';
import { unlessAbsent } from './files.js';
import {
  formatDocument,
  formatManifest,
  MANIFEST_FILE,
  MAX_MANIFEST_BYTES,
  parseDocument,
  parseManifest,
} from './manifest.js';
import { changedTables, EMPTY_INDEX, readIndex, recordOf, type StoreIndex } from './store-index.js';

export const USAGE_FILE = 'library.json';
const PIN_REQUESTS_FILE = 'library.pins.json';

/** How each of our lists begins. */
const OPENING = '{"format":"endgame-tablebase"';

const notOurs = (path: string): TablebaseError =>
  new TablebaseError(
    'corrupt-table',
    `${path} is not a list of endgame tables, and was left as it is. Choose another folder, or move that file away.`,
  );

/** The text of one of our lists, however damaged. Somebody else's file of the same name is refused. */
async function readList(path: string): Promise<string | undefined> {
  const status = await unlessAbsent(stat(path));
  if (status && status.size > MAX_MANIFEST_BYTES) throw notOurs(path);
  const text = status && (await unlessAbsent(readFile(path, 'utf8')));
  if (text === undefined || /"format"\s*:\s*"endgame-tablebase"/.test(text)) return text;
  // A power cut can leave a file cut short, or filled with zeros.
  if (OPENING.startsWith(text.replaceAll('\0', '').trim())) return text;
  throw notOurs(path);
}

function unlessDamaged<T>(text: string | undefined, parse: (text: string) => T): T | undefined {
  try {
    return text === undefined ? undefined : parse(text);
  } catch (error) {
    if (hasCode(error, 'corrupt-table')) return undefined;
    throw error;
  }
}

/**
 * The index of a folder. `manifest.json` says which tables it holds, so a copy of a mirror is a store too.
 * `library.json` repeats that with use and pins, and stands in for the manifest if that is damaged or missing.
 */
export class FolderIndex {
  private readonly paths: [manifest: string, usage: string, pinRequests: string];
  private cached = { texts: [] as (string | undefined)[], index: EMPTY_INDEX, hasManifest: false };

  constructor(
    folder: string,
    private readonly locks: FileLocks,
  ) {
    this.paths = [join(folder, MANIFEST_FILE), join(folder, USAGE_FILE), join(folder, PIN_REQUESTS_FILE)];
  }

  async load(): Promise<StoreIndex> {
    const texts = await Promise.all(this.paths.map(readList));
    if (texts.some((text, i) => text !== this.cached.texts[i])) this.cached = { texts, ...this.parse(texts) };
    return this.cached.index;
  }

  async save(after: StoreIndex, before: StoreIndex): Promise<void> {
    const [manifestPath, usagePath, requestsPath] = this.paths;
    // The lock does not hold back a backup that is being restored.
    if ((await this.load()) !== before) throw conflict();
    let [manifest, usage, requests] = this.cached.texts;
    const replace = (path: string, text: string, durable = false): Promise<string> =>
      this.locks.replaceFile(WRITE_LOCK, path, text, durable).then(() => text);

    usage = formatDocument({ tables: [...after.tables.values()], pins: [...after.pins], rejected: after.rejected });
    if (usage.length > MAX_MANIFEST_BYTES) {
      throw new TablebaseError('quota', `${manifestPath} cannot list more tables. Remove some.`);
    }
    // The manifest is mended first, so that its stand-in never shows a change that the manifest did not get.
    if (!this.cached.hasManifest) manifest = await replace(manifestPath, formatManifest(before.tables.values()));
    if (after.pinRequests !== before.pinRequests) {
      requests = await replace(requestsPath, formatDocument({ tables: after.pinRequests }));
    }
    await replace(usagePath, usage);
    if (changedTables(before, after).length > 0) {
      manifest = await replace(manifestPath, formatManifest(after.tables.values()), true);
    }
    this.cached = { texts: [manifest, usage, requests], index: after, hasManifest: true };
  }

  private parse([manifestText, usageText, requestsText]: (string | undefined)[]) {
    const [manifestPath, usagePath, requestsPath] = this.paths;
    const usage = unlessDamaged(usageText, (text) => parseDocument(text, usagePath));
    const requests = unlessDamaged(requestsText, (text) => parseDocument(text, requestsPath));
    const standIn = readIndex(usage?.tables, usage?.pins, requests?.tables, usage?.rejected);
    const parse = (text: string) => parseManifest(text, manifestPath);
    // With no stand-in, a damaged manifest is an error: going on would replace the only list with an empty one.
    const manifest = usage || manifestText === undefined ? unlessDamaged(manifestText, parse) : parse(manifestText);
    if (!manifest) return { index: standIn, hasManifest: false };
    const tables = new Map([...manifest].map(([table, entry]) => [table, recordOf(entry, standIn.tables.get(table))]));
    return { index: { ...standIn, tables }, hasManifest: true };
  }
}
