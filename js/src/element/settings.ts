import type { DistanceMetric, Side } from '../index.js';
import type { Texts } from './texts.js';
import type { Goal, Mode, Theme } from './types.js';

/** The attributes of a board, understood. */
export interface Settings {
  fen: string;
  mode: Mode;
  orientation: Side | undefined;
  goal: Goal | undefined;
  hideGoal: boolean;
  metric: DistanceMetric;
  rule50: boolean;
  mirror: string | undefined;
  theme: Theme;
  acceptCost: boolean;
  seed: number | undefined;
  texts: Partial<Texts>;
}

/** An attribute whose value is not understood, and so has its default. */
export interface Misspelling {
  name: string;
  value: string;
  expected: string;
}

interface Attribute<Value> {
  name: string;
  fallback: Value;
  expected: string;
  /** `undefined` if the text is not understood. */
  read(text: string): Value | undefined;
}

function oneOf<const Word extends string, const Fallback extends Word | undefined>(
  name: string,
  words: Word[],
  fallback: Fallback,
): Attribute<Word | Fallback> {
  const read = (text: string) => words.find((word) => word === text.toLowerCase());
  return { name, fallback, expected: words.join(', '), read };
}

/** Frameworks write `"false"` where HTML would leave the attribute out, so both mean no. */
function flag(name: string, fallback: boolean): Attribute<boolean> {
  const read = (text: string) => {
    if (/^(false|off|no|0)$/i.test(text)) return false;
    return text === name || /^(true|on|yes|1|)$/i.test(text) ? true : undefined;
  };
  return { name, fallback, expected: 'true, false', read };
}

function readTexts(json: string): Partial<Texts> | undefined {
  try {
    const texts: unknown = JSON.parse(json);
    if (typeof texts !== 'object' || !texts || Array.isArray(texts)) return undefined;
    return Object.values(texts).every((text) => typeof text === 'string') ? texts : undefined;
  } catch {
    return undefined;
  }
}

export const attributes: { [Key in keyof Settings]: Attribute<Settings[Key]> } = {
  fen: { name: 'fen', fallback: '', expected: 'FEN', read: (text) => text },
  mode: oneOf('mode', ['explore', 'practice'], 'explore'),
  orientation: oneOf('orientation', ['white', 'black'], undefined),
  goal: oneOf('goal', ['win', 'draw'], undefined),
  hideGoal: flag('hide-goal', false),
  metric: oneOf('metric', ['dtm', 'dtz', 'dtc'], 'dtm'),
  rule50: flag('rule50', true),
  mirror: { name: 'mirror', fallback: undefined, expected: 'URL', read: (text) => text },
  theme: oneOf('theme', ['auto', 'light', 'dark'], 'auto'),
  acceptCost: flag('accept-cost', false),
  seed: {
    name: 'seed',
    fallback: undefined,
    expected: '0 … 999999999',
    read: (text) => (/^\d{1,9}$/.test(text) ? Number(text) : undefined),
  },
  texts: { name: 'texts', fallback: {}, expected: '{"name": "text"}', read: readTexts },
};

export function readSettings(element: Element): { settings: Settings; misspelt: Misspelling[] } {
  const misspelt: Misspelling[] = [];
  const entries = Object.entries<Attribute<unknown>>(attributes).map(([key, attribute]) => {
    const { name, fallback, expected } = attribute;
    const text = element.getAttribute(name)?.trim();
    if (text === undefined || (text === '' && typeof fallback !== 'boolean')) return [key, fallback];
    const value = attribute.read(text);
    if (value === undefined) misspelt.push({ name, value: text.slice(0, 60), expected });
    return [key, value ?? fallback];
  });
  return { settings: Object.fromEntries(entries) as Settings, misspelt };
}
