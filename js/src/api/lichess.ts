// The Lichess tablebase server's paths, statuses and formats, over our own answers.
import { refuse, TablebaseError } from '../errors.js';
import type { FetchOptions, ProbeOptions } from '../options.js';
import type { Answer, Mainline, Priority } from '../results.js';
import type { Tablebase } from '../tablebase.js';
import * as check from './check.js';
import { lichessAnswer, lichessMainline } from './lichess-moves.js';

const STATUSES: Partial<Record<TablebaseError['code'], number>> = {
  'invalid-fen': 400,
  'illegal-position': 400,
  'too-many-men': 404,
};

const PRIORITIES: Record<string, Priority> = { high: 'foreground', auto: 'foreground', low: 'background' };

/** Where the values come from. A position with too many men gets a partial answer. */
export interface LichessSource {
  probe(fen: string, withDtc: boolean): Promise<Answer>;
  mainline(fen: string): Promise<Mainline>;
}

function urlOf(resource: unknown): URL {
  const address = resource instanceof URL ? resource.href : check.text('A URL', resource);
  try {
    // Only the path and the query are read, so a relative URL needs no real base.
    return new URL(address, 'https://tablebase.invalid');
  } catch {
    return refuse('A URL', 'well formed', address);
  }
}

/** Whether an `Accept` header rates CBOR above JSON. */
function prefersCbor(accept: string): boolean {
  const quality = (format: string): number => {
    const entry = accept.split(',').find((entry) => entry.trim().toLowerCase().startsWith(`application/${format}`));
    return entry === undefined ? 0 : Number(/;\s*q=([\d.]+)/i.exec(entry)?.[1] ?? 1);
  };
  return quality('cbor') > quality('json');
}

async function respond(body: object, accept: string): Promise<Response> {
  const headers = (format: string) => ({ headers: { 'content-type': `application/${format}`, vary: 'accept' } });
  if (!prefersCbor(accept)) return new Response(JSON.stringify(body), headers('json'));
  const { encode } = await import('cborg');
  return new Response(encode(body) as BodyInit, headers('cbor'));
}

export async function answerAsLichess(source: LichessSource, url: string | URL, accept = ''): Promise<Response> {
  const { pathname, searchParams } = urlOf(url);
  const path = /\/standard(\/mainline)?\/?$/.exec(pathname);
  if (!path) return new Response('Only /standard and /standard/mainline are served.', { status: 404 });
  const [fen, dtc] = [searchParams.get('fen'), searchParams.get('dtc') ?? 'auxiliary'];
  if (fen === null) return new Response('The fen parameter is missing.', { status: 400 });
  if (!['never', 'auxiliary', 'always'].includes(dtc)) {
    return new Response('The dtc parameter must be never, auxiliary or always.', { status: 400 });
  }
  try {
    const body = path[1] ? await source.mainline(fen) : lichessAnswer(await source.probe(fen, dtc === 'always'));
    return await respond(body, accept);
  } catch (error) {
    if (!(error instanceof TablebaseError)) throw error;
    // Such a FEN shares its code with a bad option, which is the caller's fault and not the request's.
    const status = error.message.includes('Chess960') ? 400 : STATUSES[error.code];
    if (!status) throw error;
    return new Response(error.message, { status });
  }
}

/** `Tablebase.fetch`. */
export function fetchAsLichess(
  tablebase: Pick<Tablebase, 'probe' | 'describe'>,
  resource: string | URL | Request,
  given: FetchOptions | undefined,
): Promise<Response> {
  const request = resource instanceof Request ? resource : undefined;
  const { headers, priority, signal, ...others } = check.options(given);
  const options: ProbeOptions = {
    ...others,
    signal: signal ?? request?.signal,
    priority: PRIORITIES[priority ?? 'auto'] ?? (priority as Priority),
  };
  const source: LichessSource = {
    probe(fen, withDtc) {
      const metrics = withDtc ? [...check.probeSettings(options).metrics, 'dtc' as const] : options.metrics;
      return tablebase.probe(fen, { ...options, metrics, partial: true });
    },
    mainline: (fen) => lichessMainline(tablebase, fen, options),
  };
  const accept = new Headers(headers ?? request?.headers).get('accept') ?? '';
  return answerAsLichess(source, request?.url ?? (resource as string | URL), accept);
}
