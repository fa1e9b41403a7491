// Readers for the values of options. What they throw, commander shows with the option's name.
import { existsSync } from 'node:fs';
import { delimiter } from 'node:path';
import { InvalidArgumentError, Option } from 'commander';

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`It must be a whole number, ${range}.`);
  };
}

export function readSeconds(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError('It must be a number of seconds, such as 30 or 0.5.');
}

export function oneOf<Word extends string>(words: readonly Word[]): (text: string) => Word {
  return (text) => {
    const word = words.find((word) => word === text.trim().toLowerCase());
    if (word === undefined) throw new InvalidArgumentError(`Choose from ${words.join(', ')}.`);
    return word;
  };
}

export function someOf<Word extends string>(words: readonly Word[]): (text: string) => Word[] {
  return (text) => [...new Set(text.split(',').map(oneOf(words)))];
}

/** `21`, `21-30`, `21-` or `-30`. */
export function range(text: string): { min?: number; max?: number } {
  const [, min, dash, max] = /^(\d{1,4})?(-|\.\.)?(\d{1,4})?$/.exec(text) ?? [];
  const most = dash ? max : min;
  if ((!min && !max) || (max && !dash) || Number(min) > Number(most)) {
    throw new InvalidArgumentError('Give plies as 21, 21-30, 21- or -30.');
  }
  return { ...(min && { min: Number(min) }), ...(most && { max: Number(most) }) };
}

export function webAddress(text: string): string {
  if (URL.canParse(text) && /^https?:$/.test(new URL(text).protocol)) return text;
  throw new InvalidArgumentError('It must be an http or https URL. For a folder on this machine, use --dir.');
}

/** Gathers a repeated option, and takes lists as engines do for their SyzygyPath. */
export function folders(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...(existsSync(text) ? [text] : text.split(delimiter).filter(Boolean))];
}

export const DISTANCES = ['dtz', 'dtm', 'dtc'] as const;
export const METRICS = ['wdl', ...DISTANCES] as const;

export function metricsOption(meaning: string, defaults?: string[], metrics: readonly string[] = METRICS): Option {
  const option = new Option('--metrics <list>', `${meaning}: any of ${metrics.join(',')}`).argParser(someOf(metrics));
  return defaults ? option.default(defaults, defaults.join(',')) : option;
}

export function metricOption(metrics: readonly string[], usual: string): Option {
  return new Option('--metric <metric>', metrics.join(', ')).argParser(oneOf(metrics)).default(usual, usual);
}
