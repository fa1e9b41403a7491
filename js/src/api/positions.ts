// The methods that ask about one position.

import { hasCode, TablebaseError } from '../errors.js';
import { isOutage } from '../mirror/http.js';
import type { Metric, ValueOptions } from '../options.js';
import type { Wdl } from '../results.js';
import { TableLostError } from '../store/table-store.js';
import type { Tablebase } from '../tablebase.js';
import { notify } from '../util/async.js';
import { metricOf } from '../util/table-id.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';

/** A table cannot answer for too many men, so the error says what can. */
function pointToSolve(error: unknown): never {
  if (!hasCode(error, 'too-many-men')) throw error;
  throw new TablebaseError(error.code, `${error.message} Use solve, which proves positions with more.`);
}

export function positionMethods(session: Session) {
  /**
   * Asks a question that gives distances. A mirror without DTM is normal, so a call that can only use what the mirror
   * has is answered without DTM, unless it asked to fetch DTM by name.
   */
  async function withOrWithoutDtm<T>(call: Call, given: ValueOptions, ask: (metrics: Metric[]) => Promise<T>) {
    const { options } = call;
    const metrics = [...check.probeSettings(given).metrics];
    options.isDtmOptional = options.missing === 'pages' || (options.missing === 'fetch' && !given.metrics);
    try {
      return await ask(metrics);
    } catch (error) {
      const others = metrics.filter((metric) => metric !== 'dtm');
      if (!options.isDtmOptional || others.length === metrics.length || error instanceof TableLostError) throw error;
      if (hasCode(error, 'missing-table') && metricOf(error.table ?? '') === 'dtm') return ask(others);
      if (options.missing !== 'pages' || options.waitForNetwork || !isOutage(error)) throw error;
      // Offline there is no manifest to say that the mirror has no DTM, and the kept pages may hold all the rest.
      options.missing = 'fail';
      return ask(others).catch(() => Promise.reject(error));
    }
  }

  const probe: Tablebase['probe'] = (text, given) => {
    let hasVerdict = false;
    return session.run(given, async (call, options) => {
      const asked = check.texts('metrics', options.metrics);
      const stored = asked?.filter((metric) => metric !== 'dtm50');
      const settings = check.probeSettings({ ...options, metrics: stored });
      const onVerdict = check.callback('onVerdict', options.onVerdict);
      const fen = check.fen(text);
      call.expectDtz(fen, settings);
      if (onVerdict && !hasVerdict) {
        const verdict = await session.prober.call('verdict', fen, { ...settings, metrics: [] }, call.readPages);
        hasVerdict = true;
        if (!call.options.signal.aborted) notify(onVerdict, verdict);
      }
      const fromTables = (metrics: Metric[] | undefined, rule50: boolean) =>
        withOrWithoutDtm(call, { metrics }, (metrics) =>
          session.prober.call('probe', fen, { ...settings, metrics, rule50 }, call.readPages),
        );
      if (!asked?.includes('dtm50')) return fromTables(stored, settings.rule50);
      return (await import('./dtm50.js')).probeWithDtm50(session, call, settings, fromTables);
    });
  };

  // What is written on top of `solve` is loaded when it is first called.
  const play = () => import('./play.js');

  return {
    probe: (fen, given) => probe(fen, given).catch(pointToSolve),

    wdl: (fen, given) =>
      session
        .run(given, (call) => session.prober.call('wdl', check.fen(fen), call.readPages) as Promise<Wdl>)
        .catch(pointToSolve),

    bestMove: (fen, given) =>
      session.run(given, async (call, options) => (await play()).bestMove(session, call, fen, options)),
    mainline: (fen, given) =>
      session.run(given, async (call, options) => (await play()).mainline(session, call, fen, options)),
    mainlinePgn: (fen, given) =>
      session.run(given, async (call, options) => (await play()).mainlinePgn(session, call, fen, options)),
    heatmap: (fen, square, given) =>
      session.run(given, async (call, options) =>
        (await import('./heatmap.js')).heatmap(session, call, fen, square, options),
      ),
    explain: (fen, given) =>
      session.run(given, async (call, options) => (await import('./explain.js')).explain(session, call, fen, options)),
    fetch: async (resource, given) => (await import('./lichess.js')).fetchAsLichess(session, resource, given),

    describe: (fen) => session.run({}, () => session.prober.call('describe', check.fen(fen))),
    parseMove: (fen, text) =>
      session.run({}, () => session.prober.call('parseMove', check.fen(fen), check.text('A move', text))),
  } satisfies Partial<Tablebase>;
}
