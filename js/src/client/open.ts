import { Library } from '../library/library.js';
import { ignore } from '../library/waiting.js';
import type { OpenOptions } from '../options.js';
import type { Tablebase } from '../tablebase.js';
import { analysisMethods } from './analysis.js';
import * as check from './check.js';
import { Desk } from './desk.js';
import { gameMethods } from './games.js';
import type { Platform } from './platform.js';
import { positionMethods } from './positions.js';
import { Session } from './session.js';
import { tableMethods } from './tables.js';
import { Yard } from './yard.js';

const MAX_THREADS = 256;

function checked(given: OpenOptions | undefined): OpenOptions {
  const options = check.options(given);
  const { worker, plain, full, threaded } = check.options(options.urls);
  return {
    threads: check.count('threads', options.threads, 1, MAX_THREADS),
    mirror: check.address('mirror', options.mirror),
    budgetBytes: check.size('budgetBytes', options.budgetBytes),
    dir: check.folder('dir', options.dir),
    syzygy: options.syzygy ?? undefined,
    urls: {
      worker: check.address('urls.worker', worker),
      plain: check.address('urls.plain', plain),
      full: check.address('urls.full', full),
      threaded: check.address('urls.threaded', threaded),
    },
  };
}

function tablebaseOf(session: Session): Tablebase {
  return {
    get threads() {
      return session.workshops.threads;
    },
    get peakMemoryBytes() {
      return session.workshops.peakMemoryBytes;
    },
    ...positionMethods(session),
    ...analysisMethods(session),
    ...gameMethods(session),
    ...tableMethods(session),
    // Only engines pay for loading the module's bindings into the page.
    bitbase: (endings, options) =>
      session.run(options, async (call) => {
        const { openBitbase } = await import('./bitbase.js');
        return openBitbase(session, call, check.endings(endings));
      }),
    close: () => session.close(),
  };
}

export async function open(platformFor: (options: OpenOptions) => Platform, given?: OpenOptions): Promise<Tablebase> {
  const options = checked(given);
  const { threads, mirror, budgetBytes, syzygy } = options;
  const platform = platformFor(options);
  const [desk, analyst] = [new Desk(platform, 'plain'), new Desk(platform, 'full')];
  const { catalogue } = desk;
  const builder = new Yard(platform, catalogue, threads);
  const opening = platform
    .openStore()
    .then((store) => Library.open({ store, catalogue, builder, mirror, budgetBytes }));
  try {
    const [library] = await Promise.all([opening, desk.start()]);
    desk.readFrom(library);
    analyst.readFrom(library);
    const tablebase = tablebaseOf(new Session(platform, desk, analyst, builder, library));
    if (syzygy !== undefined) await tablebase.addSyzygy(syzygy);
    return tablebase;
  } catch (error) {
    desk.close();
    analyst.close();
    await opening.then((library) => library.close()).catch(ignore);
    throw error;
  }
}
