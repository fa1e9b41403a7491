import type { Assumptions, Metric, Side } from '../index.js';
import { readLabels } from './labels.js';
import { readMarks } from './marks.js';
import { placementIn } from './men.js';
import { readAssumptions } from './solving/assumptions.js';
import type { Texts } from './texts/english.js';
import type { Explained, Goal, Mode, SquareLabel, Theme } from './types.js';

/** The values of a board's attributes, with defaults for those that are absent. */
export interface Settings {
  fen: string;
  mode: Mode;
  diagram: boolean;
  pgn: string | undefined;
  src: string | undefined;
  chapter: number;
  arrows: string;
  squares: string;
  labels: readonly SquareLabel[];
  explain: Explained | undefined;
  history: string;
  task: string | undefined;
  assume: Assumptions | undefined;
  orientation: Side | undefined;
  goal: Goal | undefined;
  hideGoal: boolean;
  metric: Metric;
  showDtz: boolean;
  hideBoard: boolean;
  rule50: boolean;
  mirror: string | undefined;
  theme: Theme;
  acceptCost: boolean;
  seed: number | undefined;
  texts: Partial<Texts>;
}

/** An attribute whose value is not understood, and so has its default. */
export interface InvalidAttribute {
  name: string;
  value: string;
  expected: string;
}

interface Attribute<Value> {
  name: string;
  fallback: Value;
  expected: string;
  /** Gives `undefined` if the text is not understood. */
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

function marks(name: string, expected: string): Attribute<string> {
  return { name, fallback: '', expected, read: (text) => readMarks(text) && text };
}

/** No more positions than this can come between two captures or pawn moves. */
const MOST_HISTORY = 150;

export const fensIn = (list: string): string[] => list.split(/[,;\n]/).filter((fen) => fen.trim());

const TASK = /^(move|promote|material|mate|(mate|hold)[\s:-]*((in|for)[\s-]+)?[1-9]\d{0,2}( moves?)?|reach\s+\S.*)$/i;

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
  diagram: flag('diagram', false),
  pgn: { name: 'pgn', fallback: undefined, expected: 'PGN', read: (text) => text },
  src: { name: 'src', fallback: undefined, expected: 'URL', read: (text) => text },
  chapter: {
    name: 'chapter',
    fallback: 1,
    expected: '1, 2, 3 …',
    read: (text) => (/^[1-9]\d{0,5}$/.test(text) ? Number(text) : undefined),
  },
  arrows: marks('arrows', 'Ge2e4, Rd1d8, Ba1a8, Yh1h8'),
  squares: marks('squares', 'Ge4, Rd5, Ba1, Yh8'),
  labels: { name: 'labels', fallback: [], expected: 'c4:1, Wd3:2, Kc7:2, Gd6', read: readLabels },
  explain: oneOf('explain', ['key-squares', 'corresponding', 'zone', 'white-zone', 'black-zone'], undefined),
  history: {
    name: 'history',
    fallback: '',
    expected: 'FEN, FEN …',
    read: (text) => (fensIn(text).length <= MOST_HISTORY && fensIn(text).every(placementIn) ? text : undefined),
  },
  task: {
    name: 'task',
    fallback: undefined,
    expected: 'move, promote, material, mate, mate 3, hold 10, reach KQvK, reach FEN',
    read: (text) => (TASK.test(text) ? text : undefined),
  },
  assume: { name: 'assume', fallback: undefined, expected: '{"still": ["a2"]}', read: readAssumptions },
  orientation: oneOf('orientation', ['white', 'black'], undefined),
  goal: oneOf('goal', ['win', 'draw'], undefined),
  hideGoal: flag('hide-goal', false),
  metric: oneOf('metric', ['dtm', 'dtz', 'dtc', 'wdl'], 'dtm'),
  showDtz: flag('show-dtz', false),
  hideBoard: flag('hide-board', false),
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

export function readSettings(element: Element): { settings: Settings; invalid: InvalidAttribute[] } {
  const invalid: InvalidAttribute[] = [];
  const entries = Object.entries<Attribute<unknown>>(attributes).map(([key, attribute]) => {
    const { name, fallback, expected } = attribute;
    const text = element.getAttribute(name)?.trim();
    if (text === undefined || (text === '' && typeof fallback !== 'boolean')) return [key, fallback];
    const value = attribute.read(text);
    if (value === undefined) invalid.push({ name, value: text.slice(0, 60), expected });
    return [key, value ?? fallback];
  });
  return { settings: Object.fromEntries(entries) as Settings, invalid };
}
