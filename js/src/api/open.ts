import type { OpenOptions } from '../options.js';
import type { Platform } from '../platform/platform.js';
import { BuildPool } from '../pool/build-pool.js';
import { ProbeWorker } from '../pool/probe-worker.js';
import type { Backend } from '../store/backend.js';
import type { Tablebase } from '../tablebase.js';
import { TableManager } from '../tables/manager.js';
import type { Catalogue } from '../tables/sources.js';
import { ignore } from '../util/async.js';
import { analysisMethods } from './analysis.js';
import * as check from './check.js';
import { gameMethods } from './games.js';
import { positionMethods } from './positions.js';
import { Session } from './session.js';
import { solve } from './solve/index.js';
import { tableMethods } from './tables.js';

const MAX_THREADS = 256;

function checked(given: OpenOptions | undefined): OpenOptions {
  const options = check.options(given);
  const { worker, plain, full, threaded } = check.options(options.urls);
  return {
    threads: check.count('threads', options.threads, 1, MAX_THREADS),
    mirror: check.address('mirror', options.mirror),
    trustMirror: check.flag('trustMirror', options.trustMirror),
    budgetBytes: check.size('budgetBytes', options.budgetBytes),
    evict: check.flag('evict', options.evict),
    onWarning: check.callback('onWarning', options.onWarning),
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
  const tablebase: Tablebase = {
    get threads() {
      return session.pool.threads;
    },
    get peakMemoryBytes() {
      return session.pool.peakMemoryBytes;
    },
    ...positionMethods(session),
    ...analysisMethods(session),
    ...gameMethods(session),
    ...tableMethods(session),
    solve: (fen, given) => session.run(given, (call, options) => solve(session, call, fen, options)),
    verify: async (ending, given) => (await import('./verify.js')).verify(session, ending, given),
    hint: (fen, given) =>
      session.run(given, async (call, options) => {
        const { hint } = await import('./hint.js');
        return hint(session, tablebase, call, fen, options);
      }),
    // Only engines pay for loading the module's bindings into the page.
    bitbase: (endings, options) =>
      session.run(options, async (call) => {
        const { openBitbase } = await import('./bitbase.js');
        return openBitbase(session, call, check.endings(endings));
      }),
    close: () => session.close(),
  };
  return tablebase;
}

export async function open(
  platformFor: (options: OpenOptions) => Platform,
  backendFor: (options: OpenOptions) => Promise<Backend>,
  given?: OpenOptions,
): Promise<Tablebase> {
  const options = checked(given);
  const { threads, mirror, trustMirror, budgetBytes, evict, syzygy } = options;
  const { onWarning = ({ message }) => console.warn(message) } = options;
  const platform = platformFor(options);
  const probers = [new ProbeWorker(platform, 'plain'), new ProbeWorker(platform, 'full')] as const;
  const [prober] = probers;
  const catalogue: Catalogue = {
    facts: (tables, threads = 1) => prober.call('facts', tables, threads),
    check: (read) => prober.call('check', read),
  };
  const pool = new BuildPool(platform, threads);
  const opening = backendFor(options).then((backend) =>
    TableManager.open({ backend, catalogue, pool, mirror, trustMirror, budgetBytes, evict }),
  );
  try {
    const [tables] = await Promise.all([opening, prober.start().ready]);
    for (const each of probers) each.follow(tables.store);
    tables.store.losses.add(() => pool.retireWorkers());
    const session = new Session(platform, ...probers, pool, tables, onWarning);
    session.fullProber.onSkipped = session.warn;
    const tablebase = tablebaseOf(session);
    if (syzygy !== undefined) await tablebase.addSyzygy(syzygy);
    return tablebase;
  } catch (error) {
    for (const each of probers) each.close();
    await opening.then((tables) => tables.close()).catch(ignore);
    throw error;
  }
}
