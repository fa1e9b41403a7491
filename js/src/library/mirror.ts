import { TablebaseError } from '../errors.js';
import { Host, type Patience, Setback } from './http.js';
import { MANIFEST_FILE, MAX_MANIFEST_BYTES, type Manifest, parseManifest, partPath } from './manifest.js';
import { type Bytes, type Entry, isIntact, join, MIB, type Part, sameContents } from './parts.js';
import type { Downloads } from './stores/store.js';
import type { TableId } from './types.js';
import { abortable, ignore } from './waiting.js';

const MANIFEST_LIFE_MS = 60_000;

/** How long `auto` builds without asking a mirror that seems to be down. */
const REST_MS = 30_000;
const FAILURES_BEFORE_REST = 2;
const MAX_REBUILDS = 3;

/** Assumed for plans. Progress corrects it by what it sees. */
const BYTES_PER_SECOND = 4 * MIB;

export const downloadSeconds = (bytes: number): number => 0.03 + bytes / BYTES_PER_SECOND;

export interface Download {
  table: TableId;
  downloads: Downloads;
  signal: AbortSignal;
  /** Called before any part is fetched, and may throw to prevent that. */
  approve(entry: Entry): Promise<void>;
  onProgress(fraction: number): void;
}

/** The folder that an address means: with or without its last slash, or by its manifest. */
function folderUrl(address: string | URL): URL {
  let url: URL | undefined;
  try {
    url = new URL(address, globalThis.document?.baseURI ?? globalThis.location?.href);
  } catch {
    // Reported below.
  }
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new TablebaseError('unsupported', `A mirror is an http or https address, and "${address}" is not one.`);
  }
  url.pathname = url.pathname.replace(/\/manifest\.json$|\/*$/, '/');
  return url;
}

function refuseWebPage(body: Bytes): void {
  if (/^\s*<(!doctype|html|head|body|\?xml|!--)/i.test(new TextDecoder().decode(body.subarray(0, 256)))) {
    throw new Setback('it sent a web page instead', { attempts: 2, suggestsRebuild: true });
  }
}

/** A folder of parts with a manifest, on any static host. */
export class Mirror {
  /** For messages. It leaves out the query, which may hold a token. */
  readonly name: string;
  private readonly url: URL;
  private readonly host: Host;
  private readonly closing: AbortSignal;
  private known: { manifest: Manifest; time: number } | undefined;
  private loading: Promise<Manifest> | undefined;
  private failures = 0;
  private restUntil = 0;

  constructor(address: string | URL, patience: Patience, closing: AbortSignal) {
    this.url = folderUrl(address);
    this.name = `the mirror ${this.url.origin}${this.url.pathname}`;
    this.host = new Host(patience);
    this.closing = closing;
  }

  /** Whether it has failed so lately that a caller who can build should not wait for it. */
  get isResting(): boolean {
    return Date.now() < this.restUntil;
  }

  async manifest(signal: AbortSignal | undefined, maxAgeMs = MANIFEST_LIFE_MS): Promise<Manifest> {
    if (this.known && Date.now() - this.known.time < maxAgeMs) return this.known.manifest;
    this.loading ??= this.loadManifest().finally(() => {
      this.loading = undefined;
    });
    return abortable(this.loading, signal);
  }

  lacks(table: TableId): TablebaseError {
    return new TablebaseError('missing-table', `${table} is not stored, and ${this.name} does not have it.`, { table });
  }

  /** Every part matches the manifest. If the mirror is rebuilt meanwhile, it starts on the new table. */
  async download(download: Download): Promise<{ entry: Entry; file: Bytes }> {
    const { table, signal } = download;
    let entry = (await this.manifest(signal)).get(table);
    for (let rebuilds = 0; entry; rebuilds++) {
      await download.approve(entry);
      try {
        const file = await this.downloadParts(entry, download);
        this.failures = 0;
        return { entry, file };
      } catch (error) {
        if (!(error instanceof TablebaseError)) throw error;
        const mayBeRebuilt = error.cause instanceof Setback && error.cause.suggestsRebuild;
        if (!mayBeRebuilt && ++this.failures >= FAILURES_BEFORE_REST) this.rest();
        if (!mayBeRebuilt || rebuilds === MAX_REBUILDS) throw error;
        const stale: Entry = entry;
        entry = (await this.manifest(signal, 0)).get(table);
        if (sameContents(stale, entry)) throw error;
        const obsolete = stale.parts.filter((old) => !entry?.parts.some((part) => part.hash === old.hash));
        await download.downloads.delete(obsolete.map((part) => part.hash)).catch(ignore);
      }
    }
    throw this.lacks(table);
  }

  private async downloadParts(entry: Entry, { downloads, signal, onProgress }: Download): Promise<Bytes> {
    const pieces: Bytes[] = [];
    let done = 0;
    for (const part of entry.parts) {
      const isLast = pieces.length === entry.parts.length - 1;
      let data = isLast ? undefined : await downloads.get(part).catch(ignore);
      if (!data || !(await isIntact(part, data))) {
        data = await this.fetchPart(entry.table, part, signal, (bytes) => onProgress((done + bytes) / entry.bytes));
        // Keeping a part only saves time later, so a full store does not end the download here.
        if (!isLast) await downloads.put(part.hash, data).catch(ignore);
      }
      pieces.push(data);
      done += part.bytes;
      onProgress(done / entry.bytes);
    }
    return join(pieces);
  }

  private fetchPart(table: TableId, part: Part, signal: AbortSignal, onBytes: (bytes: number) => void): Promise<Bytes> {
    return this.host.get({
      url: this.urlOf(partPath(part.hash)),
      label: `${table} from ${this.name}`,
      // The slack lets an error page be recognised as one.
      maxBytes: part.bytes + 64 * 1024,
      // The store keeps the part, so a copy in the HTTP cache would only take room.
      cache: 'no-store',
      signal,
      onBytes: (bytes) => onBytes(Math.min(bytes, part.bytes)),
      async accept(body) {
        if (await isIntact(part, body)) return body;
        refuseWebPage(body);
        if (body.length < part.bytes) throw new Setback('a part is cut short', { attempts: 2, suggestsRebuild: true });
        const traits = { attempts: 2, code: 'corrupt-table', suggestsRebuild: true } as const;
        throw new Setback('a part does not match the manifest', traits);
      },
    });
  }

  private async loadManifest(): Promise<Manifest> {
    try {
      const manifest = await this.host.get({
        url: this.urlOf(MANIFEST_FILE),
        label: `${MANIFEST_FILE} from ${this.name}`,
        maxBytes: MAX_MANIFEST_BYTES,
        cache: 'no-cache',
        signal: this.closing,
        accept: (body) => {
          refuseWebPage(body);
          return parseManifest(new TextDecoder().decode(body), `The manifest of ${this.name}`);
        },
      });
      this.known = { manifest, time: Date.now() };
      this.restUntil = 0;
      return manifest;
    } catch (error) {
      this.rest();
      throw error;
    }
  }

  private rest(): void {
    this.restUntil = Date.now() + REST_MS;
  }

  private urlOf(path: string): URL {
    return new URL(path + this.url.search, this.url);
  }
}
