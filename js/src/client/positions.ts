// The methods that ask about one position.
import { metricOf } from '../library/names.js';
import { tell } from '../library/waiting.js';
import type { Metric, ValueOptions } from '../options.js';
import type { Description, Mainline, Wdl } from '../results.js';
import type { Tablebase } from '../tablebase.js';
import type { Call } from './call.js';
import * as check from './check.js';
import { answerAsLichess } from './lichess.js';
import type { Session } from './session.js';

export interface Values {
  metrics: readonly Metric[];
  rule50: boolean;
}

export const valuesOf = ({ metrics, rule50 }: ValueOptions): Values => ({
  metrics: check.metrics(metrics) ?? check.USUAL_METRICS,
  rule50: check.flag('rule50', rule50) ?? true,
});

function linePgn(start: Description, { mainline, winner }: Mainline): string {
  const result = winner === null ? '1/2-1/2' : { w: '1-0', b: '0-1' }[winner];
  const unknown = { Event: '?', Site: '?', Date: '????.??.??', Round: '?', White: '?', Black: '?' };
  const tags = Object.entries({ ...unknown, Result: result, SetUp: '1', FEN: start.fen });
  const moves = mainline.map(({ san }, index) => {
    const ply = index + Number(start.turn === 'black');
    const number = start.fullmoves + Math.floor(ply / 2);
    if (ply % 2 === 0) return `${number}. ${san}`;
    return index === 0 ? `${number}... ${san}` : san;
  });
  const lines = [...moves, result].join(' ').replace(/(.{1,79})(?: |$)/g, '$1\n');
  return `${tags.map(([name, value]) => `[${name} "${value}"]\n`).join('')}\n${lines}`;
}

export function positionMethods(session: Session) {
  /** WDL is asked for first, but DTZ comes from the same solve, and would cost a second one later. */
  function foresee(call: Call, fen: string, values: Values): void {
    call.along = async () => {
      const tables = await session.desk.look('tablesToProbe', fen, { ...values, partial: true });
      return tables.filter((table) => metricOf(table) === 'dtz');
    };
  }

  const describe: Tablebase['describe'] = (fen) => session.run({}, () => session.desk.look('describe', check.fen(fen)));

  const mainline: Tablebase['mainline'] = (fen, given) =>
    session.run(given, (call, options) => {
      const metric = check.choice('metric', options.metric, check.DISTANCES) ?? 'dtm';
      const rule50 = check.flag('rule50', options.rule50) ?? true;
      foresee(call, check.fen(fen), { metrics: ['dtz'], rule50 });
      return session.desk.ask(call, 'mainline', check.fen(fen), { metric, rule50 });
    });

  const probe: Tablebase['probe'] = (text, given) => {
    let hasVerdict = false;
    return session.run(given, async (call, options) => {
      const fen = check.fen(text);
      const values = { ...valuesOf(options), partial: check.flag('partial', options.partial) ?? false };
      const onVerdict = check.callback('onVerdict', options.onVerdict);
      foresee(call, fen, values);
      if (onVerdict && !hasVerdict) {
        const verdict = await session.desk.ask(call, 'verdict', fen, { ...values, metrics: [] });
        hasVerdict = true;
        if (!call.signal.aborted) tell(onVerdict, verdict);
      }
      return session.desk.ask(call, 'probe', fen, values);
    });
  };

  return {
    probe,
    mainline,
    describe,
    wdl: (fen, given) => session.run(given, (call) => session.desk.ask(call, 'wdl', check.fen(fen)) as Promise<Wdl>),
    mainlinePgn: async (fen, given) => linePgn(await describe(fen), await mainline(fen, given)),
    fetch: (resource, given) => answerAsLichess({ probe, mainline }, resource, given),

    bestMove: (fen, given) =>
      session.run(given, (call, options) => {
        const choices = {
          style: check.choice('style', options.style, ['perfect', 'testing']),
          history: check.texts('history', options.history),
          seed: check.seed(options.seed),
          metrics: check.metrics(options.metrics),
          rule50: check.flag('rule50', options.rule50),
        };
        foresee(call, check.fen(fen), valuesOf(options));
        return session.desk.ask(call, 'bestMove', check.fen(fen), check.given(choices));
      }),

    heatmap: (fen, square, given) =>
      session.run(given, (call, options) => {
        const values = valuesOf(options);
        foresee(call, check.fen(fen), values);
        return session.desk.ask(
          call,
          'heatmap',
          check.fen(fen),
          check.text('A square', square).trim().toLowerCase(),
          values,
        );
      }),

    parseMove: (fen, text) =>
      session.run({}, () => session.desk.look('parseMove', check.fen(fen), check.text('A move', text))),
  } satisfies Partial<Tablebase>;
}
