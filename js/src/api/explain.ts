// Why a position has its result. It goes to the same sources as `solve` does.
import type { ExplainOptions } from '../options.js';
import type { Explanation, Topic } from '../results.js';
import type { ExplainSettings } from '../rpc/protocol.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';
import { readMoves } from './solve/index.js';
import { sourceSettings } from './solve/options.js';
import { onNews, Question, type Subject } from './solve/question.js';
import { askSources } from './solve/sources.js';

export const TOPICS: readonly Topic[] = ['zugzwang', 'mistakes', 'zones', 'key-squares', 'corresponding'];

export async function explain(
  session: Session,
  call: Call,
  text: string,
  { onBounds, ...options }: ExplainOptions,
): Promise<Explanation> {
  const settings = { ...sourceSettings(options), metrics: [] };
  const topics = check.texts('topics', options.topics) ?? TOPICS;
  for (const topic of topics) check.choice('Each of topics', topic, ['result', ...TOPICS]);
  const report = onNews(check.callback('onBounds', onBounds), (known) => JSON.stringify(known));
  const position = await session.prober.call('describe', check.fen(text));
  const moves = check.texts('moves', options.moves);
  const asked: ExplainSettings = {
    topics,
    moves: moves ? await readMoves(session, position, moves) : null,
    thorough: check.flag('thorough', options.thorough) ?? false,
    rule50: settings.rule50,
  };

  const subject: Subject<Explanation> = {
    report,
    isSettled: ({ incomplete }) => !incomplete,
    lookUp: (_metrics, read) => session.fullProber.call('explain', position.fen, asked, read),
    async startProof(worker, memoryBytes, known) {
      await worker.call('startExplaining', position.fen, { ...asked, memoryBytes });
      return async () => {
        const proved = await worker.call('explanation');
        // The prover starts from nothing, so what the tables have said stands until it has caught up.
        return proved.unfinished.length > known.unfinished.length ? { ...known, stopped: proved.stopped } : proved;
      };
    },
  };
  return askSources(new Question(session, call, settings, position, subject));
}
