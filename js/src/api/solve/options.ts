// Checks the options of `solve`.
import { refuse, TablebaseError } from '../../errors.js';
import type { AnswerOptions, Assumptions, Finish, Metric, SolveOptions } from '../../options.js';
import type { ProofSettings } from '../../rpc/protocol.js';
import { MIB } from '../../util/bytes.js';
import * as check from '../check.js';
import { isQuick } from './cost.js';

const USUAL_SECONDS = 30;
/** With less time the exact distance of a rook ending would not be reached, and a bound is of more use. */
const SECONDS_FOR_EXACT = 10;
const USUAL_MEMORY_BYTES = 512 * MIB;
/** A WebAssembly memory ends at 4 GiB, and the gaps between its blocks need room too. */
const MOST_MEMORY_BYTES = 3072 * MIB;
export const FINISHES: readonly Finish[] = ['verdict', 'quick', 'bound', 'play', 'exact'];
const ASSUMPTIONS = ['confine', 'still', 'keep', 'preventPromotion'] as const;

function squareNumber(name: string, value: unknown): number {
  const square = typeof value === 'string' ? value.trim().toLowerCase() : '';
  if (!/^[a-h][1-8]$/.test(square)) refuse(name, 'a square from a1 to h8', value);
  return 'abcdefgh'.indexOf(square.charAt(0)) + 8 * (Number(square.charAt(1)) - 1);
}

function squareNumbers(name: string, value: readonly string[] | undefined): number[] {
  return [...new Set(check.texts(name, value)?.map((square) => squareNumber(`Each of ${name}`, square)))];
}

function confinements(value: Assumptions['confine']): ProofSettings['confine'] {
  const list = value ?? [];
  if (!Array.isArray(list)) refuse('assume.confine', 'a list of { man, squares }', value);
  return list.map((item) => {
    if (!item?.squares) refuse('Each of assume.confine', '{ man, squares }', item);
    return [
      squareNumber('The man of assume.confine', item.man),
      squareNumbers("assume.confine's squares", item.squares),
    ];
  });
}

export function assumptions(given: Assumptions | undefined) {
  const assume = given ?? {};
  if (typeof assume !== 'object' || Array.isArray(assume)) refuse('assume', 'an object', given);
  // An assumption that was passed over in silence would change what the answer means.
  const unknown = Object.keys(assume).find((key) => !ASSUMPTIONS.some((known) => known === key));
  if (unknown !== undefined) {
    throw new TablebaseError('unsupported', `assume has no "${unknown}". It takes ${ASSUMPTIONS.join(', ')}.`);
  }
  const sides = check.texts('assume.preventPromotion', assume.preventPromotion) ?? [];
  for (const side of sides) check.choice('Each of assume.preventPromotion', side, ['white', 'black']);
  return {
    confine: confinements(assume.confine),
    still: squareNumbers('assume.still', assume.still),
    keep: squareNumbers('assume.keep', assume.keep),
    preventPromotion: [sides.includes('white'), sides.includes('black')] as const,
  };
}

export function solveSeconds(seconds: number | undefined, usual = USUAL_SECONDS): number {
  const value = seconds ?? usual;
  return typeof value === 'number' && value >= 0 ? value : refuse('seconds', 'a number, 0 or more', seconds);
}

/** Unless the caller says, the work after the verdict goes by how long he seems ready to wait, and for what. */
export function finishOf({ finish, metrics, moves, history, seconds, onBounds }: SolveOptions): Finish {
  const named = check.choice('finish', finish, FINISHES);
  if (named) return named;
  if (moves === 'best' && history) return 'play';
  const most = (seconds ?? Infinity) >= SECONDS_FOR_EXACT ? 'exact' : 'bound';
  if (metrics) return check.metrics(metrics)?.includes('dtm') ? most : 'verdict';
  if (moves === 'best' && !onBounds) return 'quick';
  return seconds === undefined ? 'bound' : most;
}

/** What the sources need to know of a call. */
export type SourceSettings = ReturnType<typeof sourceSettings>;

export function sourceSettings(options: SolveOptions) {
  const memoryBytes = check.size('memoryBytes', options.memoryBytes) ?? USUAL_MEMORY_BYTES;
  const { metrics, rule50 } = check.probeSettings({ metrics: options.metrics, rule50: options.rule50 });
  const without = check.texts('without', options.without) ?? [];
  for (const source of without) check.choice('Each of without', source, ['mirror', 'proof']);
  const usual: SolveOptions['mayGet'] = (plan) => isQuick(plan);
  const getsTables = !!options.metrics && options.missing !== 'pages';
  return {
    /** By the one clock that all threads share. */
    start: Date.now(),
    seconds: solveSeconds(options.seconds),
    waitForTurn: check.flag('waitForTurn', options.waitForTurn) ?? false,
    metrics: metrics.filter((metric) => metric !== 'wdl'),
    rule50,
    memoryBytes: Math.floor(Math.min(memoryBytes, MOST_MEMORY_BYTES)),
    without,
    mayGet: check.callback('mayGet', options.mayGet) ?? (getsTables ? usual : undefined),
    /** Whether a bound that tightens matters at once. */
    isWatched: !!(options.onBounds || options.history),
    onWork: check.callback('onWork', options.onWork),
    /** Tables cannot answer the question. */
    needsProof: false,
    /** The share of the time that is left at the verdict which the work after it may take. */
    finishingShare: 1,
    /** Tables are got whatever they cost, and a failure to get them is an error. */
    waitsForTables: false,
  };
}

/** A caller who names distances or asks for builds, and sets no limit, is taken to want them at any cost. */
export function waitsForTables({ seconds, mayGet, missing }: AnswerOptions, named: readonly Metric[] | undefined) {
  if (seconds !== undefined || mayGet || missing === 'fail' || missing === 'pages') return false;
  return missing === 'build' || !!check.metrics(named)?.some((metric) => metric !== 'wdl');
}
