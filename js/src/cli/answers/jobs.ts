import { isAbort } from '../../util/async.js';

const MOST_JOBS = 64;
const MOST_JOBS_A_CLIENT = 16;

/** The work that goes on after an answer has been given. There is a limit to it, in all and for each client. */
export class Jobs {
  private readonly jobs = new Map<string, { client: string; done: Promise<boolean> }>();

  constructor(private readonly onFailure: (error: unknown) => void) {}

  /**
   * Starts `work`, unless a job of that name is under way. It gives whether the job will have succeeded, or
   * `undefined` if there is no room for it.
   */
  start(name: string, client: string, work: () => Promise<unknown>): Promise<boolean> | undefined {
    const running = this.jobs.get(name);
    if (running) return running.done;
    const own = [...this.jobs.values()].filter((job) => job.client === client);
    if (this.jobs.size >= MOST_JOBS || own.length >= MOST_JOBS_A_CLIENT) return undefined;
    const failed = (error: unknown): boolean => {
      if (!isAbort(error)) this.onFailure(error);
      return false;
    };
    const done = work()
      .then(() => true, failed)
      .finally(() => this.jobs.delete(name));
    this.jobs.set(name, { client, done });
    return done;
  }
}
