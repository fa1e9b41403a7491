// The Lichess tablebase server's paths, statuses and formats, over our own answers.
import { hasCode, messageOf, refuse } from '../errors.js';
import type { FetchOptions, Metric, SolveOptions } from '../options.js';
import type { Answer, Plan, Priority } from '../results.js';
import { metricOf } from '../util/table-id.js';
import * as check from './check.js';
import { lichessAnswer, lichessMove } from './lichess-moves.js';
import { askerOf, followLine, type LineSource } from './play.js';
import type { Session } from './session.js';
import { asAnswer } from './solve/as-answer.js';
import { isQuick } from './solve/cost.js';
import { solveSeconds } from './solve/options.js';

/** Clients of a server do not expect to wait long. */
const USUAL_SECONDS = 5;

const PRIORITIES: Record<string, Priority> = { high: 'foreground', auto: 'foreground', low: 'background' };

/** Where the values come from. */
export interface LichessSource extends LineSource {
  answer(fen: string, withDtc: boolean): Promise<Answer>;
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

/** That server's lines are whole, so `stopped` is only given for one that is not. */
async function mainline(source: LichessSource, fen: string, accept: string): Promise<Response> {
  const { stopped, ...line } = await followLine(source, fen, true, (answer) => lichessMove(source, answer));
  if (!stopped || line.mainline.length > 0) return respond(stopped ? { ...line, stopped } : line, accept);
  if (stopped !== 'time')
    return new Response('No table holds the position, and it could not be proved.', { status: 404 });
  return new Response('The position was not proved in time.', { status: 503, headers: { 'Retry-After': '1' } });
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
  const answer = async (fen: string): Promise<Response> => {
    try {
      if (path[1]) return await mainline(source, fen, accept);
      return await respond(lichessAnswer(await source.answer(fen, dtc === 'always'), dtc), accept);
    } catch (error) {
      // That server ignores a castling right of Chess960.
      const [, right] = /castling right (\w) is one of Chess960/.exec(messageOf(error)) ?? [];
      const without = fen.replace(
        /([\s_][wb][\s_]+)([a-hkq]+)/i,
        (_, turn, rights) => turn + (rights.replace(right, '') || '-'),
      );
      if (right && without !== fen) return answer(without);
      if (!right && !hasCode(error, 'invalid-fen', 'illegal-position')) throw error;
      return new Response(messageOf(error), { status: 400 });
    }
  };
  return answer(fen);
}

/** `Tablebase.fetch`. */
export function fetchAsLichess(
  session: Session,
  resource: string | URL | Request,
  given: FetchOptions | undefined,
): Promise<Response> {
  const request = resource instanceof Request ? resource : undefined;
  const { headers, priority, signal, ...others } = check.options(given);
  const options: SolveOptions = {
    ...others,
    signal: signal ?? request?.signal,
    priority: PRIORITIES[priority ?? 'auto'] ?? (priority as Priority),
  };
  const accept = new Headers(headers ?? request?.headers).get('accept') ?? '';
  return session.run(options, (call) => {
    const seconds = solveSeconds(options.seconds, USUAL_SECONDS);
    // A mirror without DTM is normal, and its answers are not held up by building that.
    const lacksDtm = ({ missing }: Plan) =>
      session.tables.mirror?.seemsDown === false &&
      missing.some(({ action, table }) => action === 'build' && metricOf(table) === 'dtm');
    const usual = (plan: Plan) => options.missing !== 'pages' && isQuick(plan) && !lacksDtm(plan);
    const mayGet = options.mayGet ?? usual;
    const asker = (metrics: readonly Metric[], moves: 'all' | 'best') =>
      askerOf(
        session,
        call,
        { ...options, seconds, mayGet, metrics, moves, finish: 'quick' },
        { isOneOfMany: moves === 'best' },
      );
    const line = asker(['dtz'], 'best');
    const answer = async (fen: string, withDtc: boolean) => {
      const metrics = [...check.probeSettings(options).metrics, ...(withDtc ? (['dtc'] as const) : [])];
      return asAnswer(line, await asker(metrics, 'all').solve(fen));
    };
    return answerAsLichess({ ...line, answer }, request?.url ?? (resource as string | URL), accept);
  });
}
