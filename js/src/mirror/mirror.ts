import { TablebaseError } from '../errors.js';
import type { FileRange, RangeRead } from '../rpc/protocol.js';
import type { SideFiles } from '../store/backend.js';
import { MANIFEST_FILE, MAX_MANIFEST_BYTES, type Manifest, parseManifest, partPath } from '../store/manifest.js';
import { type Entry, isIntact, PAGE_BYTES, type Part, sameContents } from '../store/parts.js';
import type { TableRecord } from '../store/store-index.js';
import { TableLostError } from '../store/table-store.js';
import { abortable, ignore } from '../util/async.js';
import { type Bytes, MIB } from '../util/bytes.js';
import type { TableId } from '../util/table-id.js';
import {
  ConnectionError,
  HttpClient,
  type HttpPolicy,
  isOutage,
  ServerError,
  WrongFileError,
  wrongFile,
} from './http.js';

const MANIFEST_LIFE_MS = 60_000;

/** How long `auto` builds without asking a mirror that seems to be down. */
const DOWN_MS = 30_000;
const FAILURES_BEFORE_DOWN = 2;

/** Assumed for plans. Progress corrects it by what it sees. */
const BYTES_PER_SECOND = 4 * MIB;

export const downloadSeconds = (bytes: number): number => 0.03 + bytes / BYTES_PER_SECOND;

/** The folder that an address means: with or without its last slash, or by its manifest. */
function folderUrl(address: string | URL): URL {
  try {
    const url = new URL(address, globalThis.document?.baseURI ?? globalThis.location?.href);
    url.pathname = url.pathname.replace(/\/manifest\.json$|\/*$/, '/');
    if (/^https?:$/.test(url.protocol)) return url;
  } catch {
    // It is reported below.
  }
  throw new TablebaseError('unsupported', `A mirror is an http or https address, and "${address}" is not one.`);
}

function refuseWebPage(body: Bytes, label: string): void {
  if (/^\s*<(!doctype|html|head|body|\?xml|!--)/i.test(new TextDecoder().decode(body.subarray(0, 256)))) {
    throw wrongFile(label, 'it sent a web page instead');
  }
}

/** A folder of parts with a manifest, on any static host. */
export class Mirror {
  /** It leaves out the query, which may hold a token. */
  readonly address: string;
  /** For messages. */
  readonly name: string;
  private readonly url: URL;
  private readonly http: HttpClient;
  private known: { manifest: Manifest; time: number } | undefined;
  private loading: Promise<Manifest> | undefined;
  private failures = 0;
  private downUntil = 0;
  private slowSince = 0;
  /** Unknown until a range has arrived, or a whole part has arrived where a range did not. */
  private servesRanges: boolean | undefined;
  /** Tables of which a range failed its checksum. They are read by whole parts, which their hashes vouch for. */
  private readonly distrusted = new Set<TableId>();
  private readonly wholeParts = new Map<string, Promise<RangeRead[]>>();

  constructor(
    address: string | URL,
    policy: HttpPolicy,
    private readonly closing: AbortSignal,
    private readonly rejected: () => readonly TableRecord[],
  ) {
    this.url = folderUrl(address);
    this.address = this.url.origin + this.url.pathname;
    this.name = `the mirror ${this.address}`;
    this.http = new HttpClient(policy);
  }

  /** Whether it has failed so lately that a caller who can build should not wait for it. */
  get seemsDown(): boolean {
    return Date.now() < this.downUntil;
  }

  /** Whether it has lately refused a request, or lost to a build. */
  get isSlow(): boolean {
    return Date.now() < Math.max(this.slowSince, this.http.lastRefusal) + DOWN_MS;
  }

  /** For how much longer it has asked to be left alone. */
  get busySeconds(): number {
    return (this.http.notBefore - Date.now()) / 1000;
  }

  noteDown(): void {
    this.downUntil = Date.now() + DOWN_MS;
  }

  noteSlow(): void {
    this.slowSince = Date.now();
  }

  distrustRanges(table: TableId): void {
    this.distrusted.add(table);
  }

  /** The tables that may be taken from it. There are none while it offers a wrong one. */
  async manifest(signal: AbortSignal | undefined, maxAgeMs = MANIFEST_LIFE_MS): Promise<Manifest> {
    const listed = await this.listed(signal, maxAgeMs);
    return this.wrongTable ? new Map() : listed;
  }

  lacks(table: TableId): TablebaseError {
    const wrong = this.wrongTable;
    const reason = wrong ? `is not used, since its ${wrong} has wrong values` : 'does not have it';
    return new TablebaseError('missing-table', `${table} is not stored, and ${this.name} ${reason}.`, { table });
  }

  /** The file of a table, checked against the manifest. All parts but the last are kept in `downloads` meanwhile. */
  async download(entry: Entry, downloads: SideFiles, signal: AbortSignal, onProgress: (fraction: number) => void) {
    const file = new Uint8Array(entry.bytes);
    let done = 0;
    try {
      for (const part of entry.parts) {
        const isLast = done + part.bytes === entry.bytes;
        let data = isLast ? undefined : await downloads.get(part.hash).catch(ignore);
        if (!data || !(await isIntact(part, data))) {
          data = await this.fetchPart(entry.table, part, signal, (bytes) => onProgress((done + bytes) / entry.bytes));
          // Keeping a part only saves time later, so a full store does not end the download here.
          if (!isLast) await downloads.put(new Map([[part.hash, data]])).catch(ignore);
        }
        file.set(data, done);
        done += part.bytes;
        onProgress(done / entry.bytes);
      }
    } catch (error) {
      throw await this.explain(error, entry, signal);
    }
    this.failures = 0;
    return file;
  }

  /** Fetches a range of a table's file. What it gives may be more: whole parts, where the host serves no ranges. */
  async readRange(entry: Entry, { table, start, end }: FileRange): Promise<RangeRead[]> {
    // Only a damaged header points past the end of its file. Rust says so when it gets no bytes there.
    if (start >= entry.bytes) return [{ table, start, end, bytes: new Uint8Array() }];
    let offset = 0;
    const reads = entry.parts.map(async (part) => {
      const first = offset;
      offset += part.bytes;
      const last = offset === entry.bytes ? Infinity : offset;
      if (end <= first || start >= last) return [];
      return this.readInPart(part, first, { table, start: Math.max(start, first), end: Math.min(end, last) });
    });
    try {
      return (await Promise.all(reads)).flat();
    } catch (error) {
      throw await this.explain(error, entry, this.closing);
    }
  }

  /** `first` is where in the table's file the part starts. */
  private async readInPart(part: Part, first: number, range: FileRange): Promise<RangeRead[]> {
    const { table } = range;
    const triesRange = this.servesRanges !== false && !this.distrusted.has(table);
    const pagesOf = (data: Bytes): RangeRead[] =>
      Array.from({ length: Math.ceil(data.length / PAGE_BYTES) }, (_, page) => {
        const start = page * PAGE_BYTES;
        return {
          table,
          start: first + start,
          end: first + start + PAGE_BYTES,
          bytes: data.slice(start, start + PAGE_BYTES),
        };
      });
    const body = await (triesRange ? this.fetchRange(part, first, range) : undefined)?.catch((error) => {
      if (error instanceof WrongFileError || (error instanceof ConnectionError && !this.servesRanges)) return undefined;
      throw error;
    });
    if (body) return body.isWhole ? pagesOf(body.bytes) : [{ ...range, bytes: body.bytes }];

    const whole =
      this.wholeParts.get(part.hash) ??
      this.fetchPart(table, part, this.closing, ignore)
        .then(pagesOf)
        .finally(() => this.wholeParts.delete(part.hash));
    this.wholeParts.set(part.hash, whole);
    const pages = await whole;
    if (triesRange) this.servesRanges = false;
    return pages;
  }

  private fetchRange(part: Part, first: number, { table, start, end }: FileRange) {
    const label = `${table} from ${this.name}`;
    const [from, to] = [start - first, Math.min(end - first, part.bytes) - 1];
    return this.http.get({
      url: this.urlOf(partPath(part.hash)),
      label,
      range: [from, to],
      maxBytes: part.bytes,
      // Chromium's cache would also make requests for one file wait for each other.
      cache: 'no-store',
      signal: this.closing,
      accept: async (bytes, { status, headers }) => {
        // Another origin may hide Content-Range. The table's own checksums then find a wrong range.
        const given = headers.get('Content-Range')?.trim() ?? `bytes ${from}-${to}/`;
        const isRange = status === 206 && given.startsWith(`bytes ${from}-${to}/`) && bytes.length === to - from + 1;
        if (!isRange && !(await isIntact(part, bytes)))
          throw wrongFile(label, 'it sent another range', 'network', Infinity);
        // A host may well answer 200 to a range that is the whole file.
        if (to - from + 1 < part.bytes) this.servesRanges = isRange;
        return { bytes, isWhole: !isRange };
      },
    });
  }

  /** Tells a mirror that was rebuilt since its manifest was read from one that is failing. */
  private async explain(error: unknown, entry: Entry, signal: AbortSignal): Promise<unknown> {
    if (error instanceof WrongFileError || error instanceof ServerError) {
      const current = (await this.manifest(signal, 0)).get(entry.table);
      if (!sameContents(entry, current)) return new TableLostError(entry.table);
    }
    if (isOutage(error) && ++this.failures >= FAILURES_BEFORE_DOWN) this.noteDown();
    // A host that still serves its manifest can be reached, so it is no use to wait for it.
    return error instanceof ServerError ? new WrongFileError(error.code, error.message) : error;
  }

  private fetchPart(table: TableId, part: Part, signal: AbortSignal, onBytes: (bytes: number) => void): Promise<Bytes> {
    const label = `${table} from ${this.name}`;
    return this.http.get({
      url: this.urlOf(partPath(part.hash)),
      label,
      // The slack lets an error page be recognised as one.
      maxBytes: part.bytes + 64 * 1024,
      // The store keeps the part, so a copy in the HTTP cache would only take room.
      cache: 'no-store',
      signal,
      onBytes: (bytes) => onBytes(Math.min(bytes, part.bytes)),
      async accept(body) {
        if (await isIntact(part, body)) return body;
        refuseWebPage(body, label);
        if (body.length < part.bytes) throw wrongFile(label, 'a part is cut short');
        throw wrongFile(label, 'a part does not match the manifest', 'corrupt-table');
      },
    });
  }

  /** A table that it still offers although `verify` has found it wrong. Any of the others may be built from that one. */
  private get wrongTable(): TableId | undefined {
    const isOffered = (wrong: TableRecord): boolean =>
      (wrong.source ?? this.address) === this.address && sameContents(wrong, this.known?.manifest.get(wrong.table));
    return this.rejected().find(isOffered)?.table;
  }

  private async listed(signal: AbortSignal | undefined, maxAgeMs: number): Promise<Manifest> {
    if (this.known && Date.now() - this.known.time < maxAgeMs) return this.known.manifest;
    this.loading ??= this.loadManifest().finally(() => {
      this.loading = undefined;
    });
    return abortable(this.loading, signal);
  }

  private async loadManifest(): Promise<Manifest> {
    const label = `${MANIFEST_FILE} from ${this.name}`;
    try {
      const manifest = await this.http.get({
        url: this.urlOf(MANIFEST_FILE),
        label,
        maxBytes: MAX_MANIFEST_BYTES,
        cache: 'no-cache',
        signal: this.closing,
        accept: (body) => {
          refuseWebPage(body, label);
          return parseManifest(new TextDecoder().decode(body), `The manifest of ${this.name}`);
        },
      });
      this.known = { manifest, time: Date.now() };
      this.downUntil = 0;
      return manifest;
    } catch (error) {
      this.noteDown();
      throw error;
    }
  }

  private urlOf(path: string): URL {
    return new URL(path + this.url.search, this.url);
  }
}
