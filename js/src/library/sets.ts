import type { Catalogue } from './types.js';

/** The five-man endings that games reach most. docs/storage.md says how they were chosen. */
const COMMON = [
  ['KRPvKR'],
  ['KPPvKP', 'KPPPvK'],
  ['KQPvKQ'],
  ['KBPvKB', 'KBPvKN', 'KNPvKB', 'KNPvKN', 'KBPvKP', 'KNPvKP'],
].flat();

const NUMBER_WORDS = ['three', 'four', 'five'];

/** The most men in a set such as `4`, `4-men` or `four`. */
function menIn(name: string): number | undefined {
  const count = /^([345]|three|four|five)(?:[- ]?m[ae]n)?$/.exec(name)?.[1];
  if (count === undefined) return undefined;
  return NUMBER_WORDS.includes(count) ? NUMBER_WORDS.indexOf(count) + 3 : Number(count);
}

async function upTo(catalogue: Catalogue, men: number): Promise<string[]> {
  return men < 3 ? [] : [...(await upTo(catalogue, men - 1)), ...(await catalogue.endings(men))];
}

export function isSet(name: string): boolean {
  const word = name.trim().toLowerCase();
  return word === 'common' || menIn(word) !== undefined;
}

async function expand(catalogue: Catalogue, name: string): Promise<string[]> {
  const word = name.trim().toLowerCase();
  if (word === 'common') {
    const fiveMen = await Promise.all(COMMON.map((ending) => catalogue.canonical(ending)));
    return [...(await upTo(catalogue, 4)), ...fiveMen];
  }
  const men = menIn(word);
  return men === undefined ? [await catalogue.canonical(name)] : upTo(catalogue, men);
}

/** The canonical endings that some names of endings and of sets stand for, each once. */
export async function endingsIn(catalogue: Catalogue, names: readonly string[]): Promise<string[]> {
  return [...new Set((await Promise.all(names.map((name) => expand(catalogue, name)))).flat())];
}
