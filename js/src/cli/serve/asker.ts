import { hasCode, TablebaseError, unlessMissing } from '../../errors.js';
import type { Answer, Mainline, Metric } from '../../node.js';
import { ignore } from '../../util/async.js';
import { type Answers, isDecided } from '../answers/answers.js';
import type { Deadline } from '../answers/deadline.js';
import { ForbiddenError } from './access.js';

/** What one request can ask for, in either protocol. It knows who asks, and by when. */
export class Asker {
  constructor(
    private readonly answers: Answers,
    private readonly client: string,
    private readonly deadline: Deadline,
    /** Set for a sender that gets only what is stored. It is told this in place of anything else. */
    private readonly refusal: string | undefined,
  ) {}

  /** With `learns`, work on what is not known goes on in the background. */
  async answer(fen: string, metrics: readonly Metric[], learns: boolean): Promise<Answer> {
    const { answers, client, deadline } = this;
    if (this.refusal !== undefined) {
      const stored = await this.about(fen, answers.fromStore(fen, metrics, deadline));
      return stored && stored.category !== 'unknown' ? stored : this.refuse();
    }
    const question = { fen, metrics, deadline, client: learns ? client : undefined };
    const { answer } = await this.about(fen, answers.answer(question));
    if (learns && !isDecided(answer)) answers.queue(fen, client).catch(ignore);
    return answer;
  }

  async queue(fen: string): Promise<'queued' | 'trivial' | 'full'> {
    const { answers, client, deadline } = this;
    if (this.refusal !== undefined)
      return isDecided(await this.answer(fen, ['dtz'], false)) ? 'trivial' : this.refuse();
    const probed = await this.about(fen, answers.fromTables({ fen, metrics: ['dtz'], deadline, client: undefined }));
    if (probed && isDecided(probed)) return 'trivial';
    return (await answers.queue(fen, client)) ? 'queued' : 'full';
  }

  async mainline(fen: string): Promise<Mainline> {
    const { answers, client, deadline } = this;
    if (this.refusal === undefined) return this.about(fen, answers.mainline(fen, deadline, client));
    return (await this.about(fen, answers.mainlineFromStore(fen, deadline)).catch(unlessMissing)) ?? this.refuse();
  }

  private refuse(): never {
    throw new ForbiddenError('--allow-origin', this.refusal);
  }

  /** `unsupported` is the client's fault if it is about the FEN, as for Chess960, and otherwise the server's. */
  private about<T>(fen: string, work: Promise<T>): Promise<T> {
    return work.catch(async (error) => {
      const isFenAtFault = hasCode(error, 'unsupported') && !(await this.answers.tablebase.describe(fen).catch(ignore));
      throw isFenAtFault ? new TablebaseError('invalid-fen', error.message) : error;
    });
  }
}
