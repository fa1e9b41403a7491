// The routes of the server, and the limits on its clients.
import type { HttpBindings } from '@hono/node-server';
import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { cors } from 'hono/cors';
import { answerAsLichess, type LichessSource } from '../../api/lichess.js';
import type { Metric } from '../../node.js';
import { ignore } from '../../util/async.js';
import type { Answers } from '../answers/answers.js';
import { Deadline } from '../answers/deadline.js';
import { NotReadyError } from '../answers/readers.js';
import { explain } from '../session.js';
import { type Allowed, checkHost, ForbiddenError, whyNoWork } from './access.js';
import { Asker } from './asker.js';
import { answerAsChessdb, isTrue, type Reply, status } from './chessdb.js';
import { mirrorFiles } from './mirror-files.js';

export const MOST_REQUEST_BYTES = 8192;
const MOST_QUESTIONS = 1024;
const MOST_QUESTIONS_A_CLIENT = 256;
/** The share of the time that an answer is worked on. The rest is for putting it together on a busy machine. */
const SHARE_FOR_WORK = 0.8;
const RETRY_SOON = { 'Retry-After': '1' };
const TOKEN_WARNING =
  'A client sent a bearer token, which this server does not need. If it is lichess-bot, that is its Lichess token: ' +
  'remove authenticated=True from its call to this server, as docs/server.md shows.';

type Env = { Bindings: HttpBindings };

export interface AppSettings {
  folder: string;
  /** The most time that a question takes. */
  seconds: number;
  /** The distances of the Lichess answers. */
  metrics: Metric[];
  allowed: Allowed;
  note(text: string): void;
}

class TooManyError extends Error {}

export function createApp(answers: Answers, { folder, seconds, metrics, allowed, note }: AppSettings): Hono<Env> {
  const open = new Map<string, number>();
  let openInAll = 0;
  const noted = new Set<string>();

  /** Bots hide the errors that they get, so the user is told too, but only once, or strangers could fill the log. */
  function noteOnce(topic: string, text: string): void {
    if (!noted.has(topic)) note(text);
    noted.add(topic);
  }

  /** Answers in time, or else throws. A question counts against its client until its work has really ended. */
  async function inTime<T>(context: Context<Env>, work: (asker: Asker) => Promise<T>): Promise<T> {
    const [url, header] = [new URL(context.req.url), (name: string) => context.req.header(name)];
    if (/^bearer /i.test(header('authorization') ?? '')) noteOnce('token', TOKEN_WARNING);
    checkHost(url, allowed);
    const refusal = whyNoWork(url, header, allowed);
    // Pages are counted apart, so that they cannot use up the share of a bot on the same machine.
    const client = `${refusal === undefined ? '' : 'pages at '}${context.env.incoming.socket.remoteAddress}`;
    const count = (change: number): void => {
      openInAll += change;
      open.set(client, (open.get(client) ?? 0) + change);
      if (open.get(client) === 0) open.delete(client);
    };
    if (openInAll >= MOST_QUESTIONS || (open.get(client) ?? 0) >= MOST_QUESTIONS_A_CLIENT) {
      throw new TooManyError('Too many questions are open. Wait for their answers.');
    }
    count(1);
    const deadline = new Deadline(seconds);
    const working = work(new Asker(answers, client, deadline.part(SHARE_FOR_WORK), refusal)).finally(() => count(-1));
    const result = await deadline.wait(working);
    if (result === undefined) throw new NotReadyError('The server is too busy to answer in time.');
    return result;
  }

  function lichess(context: Context<Env>): Promise<Response> {
    return inTime(context, (asker) => {
      const source: LichessSource = {
        answer: (fen, withDtc) => asker.answer(fen, withDtc ? [...metrics, 'dtc'] : metrics, true),
        solve: (fen, history) => asker.solve(fen, history),
        describe: (fen) => answers.tablebase.describe(fen),
      };
      return answerAsLichess(source, context.req.url, context.req.header('accept'));
    });
  }

  async function chessdb(context: Context<Env>): Promise<Response> {
    const params = new URL(context.req.url).searchParams;
    const form = context.req.method === 'POST' ? await context.req.parseBody().catch(ignore) : undefined;
    for (const [name, value] of Object.entries(form ?? {})) params.set(name, String(value));
    const reply = await inTime(context, (asker) => answerAsChessdb(asker, params)).catch((error): Reply => {
      if (!(error instanceof TooManyError || error instanceof NotReadyError)) throw error;
      const busy = status('rate limit exceeded');
      return { ...busy, text: `${busy.text}\0` };
    });
    return isTrue(params.get('json')) ? context.json(reply.json) : context.text(reply.text);
  }

  return new Hono<Env>({ strict: false })
    .options('*', cors({ allowMethods: ['GET', 'HEAD', 'POST'], maxAge: 86_400 }))
    .get('/standard', lichess)
    .get('/standard/mainline', lichess)
    .get('/cdb.php', chessdb)
    .post(
      '/cdb.php',
      bodyLimit({ maxSize: MOST_REQUEST_BYTES, onError: (c) => c.text('The form is too long.', 413) }),
      chessdb,
    )
    .route('/', mirrorFiles(folder))
    .notFound((context) =>
      context.text('This server has /standard, /standard/mainline, /cdb.php and /manifest.json.', 404),
    )
    .onError((error, context) => {
      if (error instanceof ForbiddenError) {
        noteOnce(error.option, `A request was refused. ${error.message}`);
        return context.text(error.message, 403);
      }
      if (error instanceof TooManyError) return context.text(error.message, 429, RETRY_SOON);
      if (error instanceof NotReadyError) return context.text(error.message, 503, RETRY_SOON);
      // The message may name a path, which is not for a client to see.
      note(explain(error).message);
      return context.text('The server failed. Its log says why.', 500);
    });
}
