// The methods that ask about one position.

import { hasCode } from '../errors.js';
import { isOutage } from '../mirror/http.js';
import type { DistanceMetric, Dtm50MainlineOptions, Dtm50ProbeOptions, Metric, ValueOptions } from '../options.js';
import type { Answer, Wdl } from '../results.js';
import type { ProbeSettings } from '../rpc/protocol.js';
import { TableLostError } from '../store/table-store.js';
import type { Tablebase } from '../tablebase.js';
import { notify } from '../util/async.js';
import { metricOf } from '../util/table-id.js';
import * as check from './check.js';
import type { Call, Session } from './session.js';

export function positionMethods(session: Session) {
  /**
   * Checks the FEN, and names the DTZ tables that the call will come to read. WDL is asked for first, but DTZ comes
   * from the same solve, and would cost a second one later.
   */
  function prepare(call: Call, text: string, settings: ProbeSettings): string {
    const fen = check.fen(text);
    call.options.along = async () => {
      const tables = await session.prober.call('tablesToProbe', fen, { ...settings, partial: true });
      return tables.filter((table) => metricOf(table) === 'dtz');
    };
    return fen;
  }

  /**
   * Asks a question that gives distances. A mirror without DTM is normal, so a call that can only use what the mirror
   * has is answered without DTM, unless it asked to fetch DTM by name.
   */
  async function withOrWithoutDtm<T>(call: Call, given: ValueOptions, ask: (metrics: Metric[]) => Promise<T>) {
    const { options } = call;
    const metrics = [...check.probeSettings(given).metrics];
    options.isDtmOptional ||= options.missing === 'pages' || (options.missing === 'fetch' && !given.metrics);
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

  const probe = (text: string, given: Dtm50ProbeOptions | undefined, isDtmOptional = false): Promise<Answer> => {
    let hasVerdict = false;
    return session.run(given, async (call, options) => {
      const asked = check.texts('metrics', options.metrics);
      const stored = asked?.filter((metric) => metric !== 'dtm50');
      const settings = check.probeSettings({ ...options, metrics: stored });
      const onVerdict = check.callback('onVerdict', options.onVerdict);
      const fen = prepare(call, text, settings);
      call.options.isDtmOptional = isDtmOptional;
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

  /** The arguments with which the worker follows a best line. */
  function lineOf(call: Call, text: string, options: Dtm50MainlineOptions) {
    const metric = check.choice('metric', options.metric as DistanceMetric, check.DISTANCES) ?? 'dtm';
    const rule50 = check.flag('rule50', options.rule50) ?? true;
    return [prepare(call, text, { metrics: ['dtz'], rule50 }), { metric, rule50 }, call.readPages] as const;
  }

  const mainline: Tablebase['mainline'] = (text, given) =>
    session.run(given, async (call, options) => {
      if (options.metric !== 'dtm50') return session.prober.call('mainline', ...lineOf(call, text, options));
      return (await import('./dtm50.js')).mainlineByDtm50(session, call, check.fen(text));
    });

  const describe: Tablebase['describe'] = (fen) =>
    session.run({}, () => session.prober.call('describe', check.fen(fen)));

  return {
    probe: (fen, given) => probe(fen, given),
    mainline,
    describe,
    mainlinePgn: (text, given) =>
      session.run(given, async (call, options) => {
        if (options.metric !== 'dtm50') return session.prober.call('mainlinePgn', ...lineOf(call, text, options));
        return (await (await import('./dtm50.js')).lineByDtm50(session, call, check.fen(text))).pgn;
      }),

    async fetch(resource, given) {
      const { fetchAsLichess } = await import('./lichess.js');
      return fetchAsLichess({ probe: (fen, options) => probe(fen, options, true), describe }, resource, given);
    },

    wdl: (fen, given) =>
      session.run(given, (call) => session.prober.call('wdl', check.fen(fen), call.readPages) as Promise<Wdl>),

    bestMove: (text, given) =>
      session.run(given, (call, options) => {
        const settings = check.defined({
          style: check.choice('style', options.style, ['perfect', 'testing']),
          history: check.texts('history', options.history),
          seed: check.seed(options.seed),
          metrics: check.metrics(options.metrics),
          rule50: check.flag('rule50', options.rule50),
        });
        const fen = prepare(call, text, check.probeSettings(settings));
        return withOrWithoutDtm(call, settings, (metrics) =>
          session.prober.call('bestMove', fen, { ...settings, metrics }, call.readPages),
        );
      }),

    heatmap: (text, square, given) =>
      session.run(given, (call, { metrics, rule50 }) => {
        const settings = check.probeSettings({ metrics, rule50 });
        const [fen, name] = [prepare(call, text, settings), check.text('A square', square).trim().toLowerCase()];
        return withOrWithoutDtm(call, { metrics }, (metrics) =>
          session.prober.call('heatmap', fen, name, { ...settings, metrics }, call.readPages),
        );
      }),

    parseMove: (fen, text) =>
      session.run({}, () => session.prober.call('parseMove', check.fen(fen), check.text('A move', text))),
  } satisfies Partial<Tablebase>;
}
