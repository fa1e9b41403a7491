import { isDecided, type Solved } from '../../api/solve/as-answer.js';
import { hasCode, TablebaseError } from '../../errors.js';
import type { Answer, Metric } from '../../node.js';
import { ignore } from '../../util/async.js';
import { type Answers, ONLY_STORED } from '../answers/answers.js';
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
    const answer = await this.about(fen, answers.answer(fen, metrics, deadline, learns ? client : undefined));
    if (learns && !isDecided(answer)) answers.queue(fen, client).catch(ignore);
    return answer;
  }

  async queue(fen: string): Promise<'queued' | 'trivial' | 'full'> {
    const { answers, client, deadline } = this;
    const stored = await this.about(fen, answers.fromStore(fen, ['dtz'], deadline));
    if (stored && isDecided(stored)) return 'trivial';
    if (this.refusal !== undefined) this.refuse();
    return (await answers.queue(fen, client)) ? 'queued' : 'full';
  }

  /** For one position of a main line. */
  async solve(fen: string, history: string[] | undefined): Promise<Solved> {
    const { answers, client, deadline } = this;
    const options = {
      metrics: ['dtz'],
      moves: 'best',
      history,
      ...(this.refusal !== undefined && ONLY_STORED),
    } as const;
    const solved = await this.about(fen, answers.solve(fen, deadline, client, options));
    return this.refusal === undefined || solved.answer ? solved : this.refuse();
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
