// The Lichess tablebase server's paths and statuses, over our own answers.
import { TablebaseError } from '../errors.js';
import type { RequestOptions } from '../options.js';
import type { Tablebase } from '../tablebase.js';
import * as check from './check.js';

const STATUSES: Partial<Record<TablebaseError['code'], number>> = {
  'invalid-fen': 400,
  'illegal-position': 400,
  'too-many-men': 404,
};

function urlOf(resource: unknown): URL {
  const address = resource instanceof URL ? resource.href : check.text('A URL', resource);
  try {
    // Only the path and the query are read, so a relative URL needs no real base.
    return new URL(address, 'https://tablebase.invalid');
  } catch {
    return check.refuse('A URL', 'well formed', address);
  }
}

export async function answerAsLichess(
  { probe, mainline }: Pick<Tablebase, 'probe' | 'mainline'>,
  resource: string | URL | Request,
  given: RequestOptions | undefined,
): Promise<Response> {
  const request = resource instanceof Request ? resource : undefined;
  const { pathname, searchParams } = urlOf(request?.url ?? resource);
  const options = { signal: request?.signal, ...check.options(given) };
  const path = /\/standard(\/mainline)?\/?$/.exec(pathname);
  if (!path) return new Response('Only /standard and /standard/mainline are served.', { status: 404 });
  const fen = searchParams.get('fen');
  if (fen === null) return new Response('The fen parameter is missing.', { status: 400 });
  try {
    // That server plays its main lines by DTZ.
    const body = path[1] ? mainline(fen, { ...options, metric: 'dtz' }) : probe(fen, { ...options, partial: true });
    return new Response(JSON.stringify(await body), { headers: { 'content-type': 'application/json' } });
  } catch (error) {
    const status = error instanceof TablebaseError && STATUSES[error.code];
    if (!status) throw error;
    return new Response(error.message, { status });
  }
}
