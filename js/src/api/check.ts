// Callers without TypeScript can pass anything, and deserve to be told what was wrong with it.
import { type ErrorCode, refuse } from '../errors.js';
import type { DistanceMetric, Metric, ProbeOptions, RequestOptions } from '../options.js';

export const DISTANCES: readonly DistanceMetric[] = ['dtz', 'dtm', 'dtc'];
export const METRICS: readonly Metric[] = ['wdl', ...DISTANCES];
const USUAL_METRICS: readonly Metric[] = ['dtz', 'dtm'];

/** Far past the module's own limits, so that it still refuses text that was cut to this before being copied. */
const MAX_TEXT_LENGTH = 100_000;
const MAX_UINT32 = 2 ** 32 - 1;

/** Each check passes `undefined` and `null` as an option that was left out. */
function optional<T>(name: string, value: T, expected: string, isValid: (value: NonNullable<T>) => boolean) {
  if (value === undefined || value === null) return undefined;
  return isValid(value) ? value : refuse(name, expected, value);
}

export const options = <T extends object>(value: T | undefined): Partial<T> =>
  optional('The options', value, 'an object', (given) => typeof given === 'object' && !Array.isArray(given)) ?? {};

export const flag = (name: string, value: boolean | undefined) =>
  optional(name, value, 'true or false', (given) => typeof given === 'boolean');

export const callback = <T>(name: string, value: T | undefined) =>
  optional(name, value, 'a function', (given) => typeof given === 'function');

export const address = (name: string, value: string | URL | undefined) =>
  optional(name, value, 'text or a URL', (given) => typeof given === 'string' || given instanceof URL);

export const folder = (name: string, value: string | undefined) =>
  optional(name, value, 'the path of a folder', (given) => typeof given === 'string' && given !== '');

export const size = (name: string, value: number | undefined) =>
  optional(name, value, 'a number of bytes', (given) => typeof given === 'number' && given >= 0);

export const count = (name: string, value: number | undefined, least = 0, most = MAX_UINT32) =>
  optional(
    name,
    value,
    most === MAX_UINT32 && !(Number(value) > most)
      ? `a whole number, ${least} or more`
      : `a whole number from ${least} to ${most}`,
    (given) => Number.isInteger(given) && given >= least && given <= most,
  );

/** Any number will do as a seed, `Math.random()` and `Date.now()` included. */
export function seed(value: number | undefined): number | undefined {
  const given = optional('seed', value, 'a number', Number.isFinite);
  if (given === undefined || (Number.isSafeInteger(given) && given >= 0)) return given;
  const bits = new DataView(new Float64Array([given]).buffer);
  return (bits.getUint32(0) ^ bits.getUint32(4)) >>> 0;
}

export const choice = <T extends string>(name: string, value: T | undefined, choices: readonly T[]) =>
  optional(name, value, `one of ${choices.join(', ')}`, (given) => choices.includes(given));

export function texts<T extends string>(name: string, value: readonly T[] | undefined): T[] | undefined {
  const isTexts = (given: unknown) => Array.isArray(given) && given.every((item) => typeof item === 'string');
  return optional(name, value, 'a list of strings', isTexts)?.slice();
}

export function metrics(value: readonly Metric[] | undefined): Metric[] | undefined {
  const given = texts('metrics', value);
  for (const metric of given ?? []) choice('A metric', metric, METRICS);
  return given && [...new Set(given)];
}

export function text(name: string, value: unknown, code: ErrorCode = 'unsupported'): string {
  return typeof value === 'string' ? value.slice(0, MAX_TEXT_LENGTH) : refuse(name, 'text', value, code);
}

export const fen = (value: unknown): string => text('A FEN', value, 'invalid-fen');
export const ending = (value: unknown): string => text('An ending', value, 'invalid-material');
export const endings = (value: unknown): string[] => (Array.isArray(value) ? value : [value]).map(ending);

/** Checked by their tags, since `instanceof` fails on those of another frame. */
export function isFile(value: unknown): value is Blob | ArrayBuffer | Uint8Array {
  return /^\[object (Blob|File|ArrayBuffer|Uint8Array)]$/.test(Object.prototype.toString.call(value));
}

/** The options of every call that may have to get tables. */
export const request = ({ missing, priority, onProgress, signal, waitForNetwork }: RequestOptions): RequestOptions => ({
  missing: choice('missing', missing, ['auto', 'build', 'fetch', 'pages', 'fail']),
  waitForNetwork: flag('waitForNetwork', waitForNetwork),
  priority: choice('priority', priority, ['foreground', 'background']),
  onProgress: callback('onProgress', onProgress),
  signal: optional('signal', signal, 'an AbortSignal', (given) => typeof given.addEventListener === 'function'),
});

export const probeSettings = (given: ProbeOptions) => ({
  metrics: metrics(given.metrics) ?? USUAL_METRICS,
  rule50: flag('rule50', given.rule50) ?? true,
  partial: flag('partial', given.partial) ?? false,
});

/** Rust's defaults apply to the options that are absent, not to those that are `undefined`. */
export const defined = <T extends object>(record: T): T =>
  Object.fromEntries(Object.entries(record).filter(([, value]) => value !== undefined)) as T;
