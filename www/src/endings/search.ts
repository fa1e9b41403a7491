// Reads an ending as players name it: `KRvKRP`, `K+P v K`, `rook vs pawn`, `two knights`, `pawn endings`, `Lucena`.

/** One man that was asked for. */
interface Man {
  /** The letters that it may have: `BN` for "minor piece". */
  letters: string;
  /** Whether there may be more like it, as after "pawns" with no number. */
  orMore: boolean;
}

const MEN = { queen: 'Q', rook: 'R', bishop: 'B', knight: 'N', pawn: 'P', minor: 'BN', major: 'QR', heavy: 'QR' };
const NUMBERS = ['one', 'two', 'three', 'four'];
const FIGURINES = '♔♕♖♗♘♙♚♛♜♝♞♟';
const AGAINST = /\b(?:against|versus)\b|(?<![a-z])vs?(?![a-z])|(?<=\b[kqrbnp\d]+)vs?(?=[kqrbnp\d]*\b)|[-–—:]/;
const ONLY_THESE = /\bend(?:ing|game)s?\b/;
const FILLERS = 'king kings and with the lone bare pieces mate checkmate endings endgames position against versus';

const FAMOUS = {
  centurini: ['KBPvKB'],
  cochrane: ['KRBvKR'],
  lucena: ['KRPvKR'],
  philidor: ['KQvKR', 'KRBvKR', 'KRPvKR'],
  reti: ['KPvKP'],
  saavedra: ['KRvKP'],
  troitsky: ['KNNvKP'],
  troitzky: ['KNNvKP'],
  vancura: ['KRPvKR'],
};

function plain(typed: string): string {
  return typed
    .normalize('NFD')
    .replace(/\p{Mark}/gu, '')
    .replace(/[♔-♟]/g, (figurine) => 'kqrbnp'.charAt(FIGURINES.indexOf(figurine) % 6))
    .toLowerCase()
    .trim()
    .replace(/^(k[qrbnp]*)\s*(k[qrbnp]*)$/, '$1 v $2')
    .replace(/(\w+) pair\b/, 'two $1')
    .replace(/\bpair of\b/, 'two');
}

/** The men of one side besides its king, or `undefined` if a word is not understood. Words may be unfinished. */
function menOf(text: string): Man[] | undefined {
  const men: Man[] = [];
  let count: number | undefined;
  const add = (letters: string, isPlural: boolean) => {
    men.push(...Array<Man>(count ?? 1).fill({ letters, orMore: isPlural && count === undefined }));
    count = undefined;
  };
  for (const word of text.match(/\p{Letter}+|\d/gu) ?? []) {
    const named = Object.entries(MEN).find(([name]) => `${name}s`.startsWith(word));
    if (/^k?[qrbnp]*$/.test(word)) for (const letter of word.replace('k', '')) add(letter.toUpperCase(), false);
    else if (named) add(named[1], word === `${named[0]}s`);
    else if (/\d/.test(word) || NUMBERS.includes(word)) count = NUMBERS.indexOf(word) + 1 || Number(word);
    else if (![...FILLERS.split(' '), ...NUMBERS].some((filler) => filler.startsWith(word))) return undefined;
  }
  return men;
}

/** The letters of a side that are left over once each man has been found in it, or `undefined` if one is missing. */
function besides(side: string, men: Man[]): string[] | undefined {
  const left = [...side.slice(1)];
  for (const { letters } of men.toSorted((a, b) => a.letters.length - b.letters.length)) {
    const index = left.findIndex((letter) => letters.includes(letter));
    if (index < 0) return undefined;
    left.splice(index, 1);
  }
  return left.filter((letter) => !men.some(({ letters, orMore }) => orMore && letters.includes(letter)));
}

const hasExactly = (side: string, men: Man[]) => besides(side, men)?.length === 0;

/** A test of whether an ending such as `KRPvKR` is one that was asked for. The sides may be named in either order. */
export function endingSearch(typed: string): (ending: string) => boolean {
  const text = plain(typed);
  const [first = '', second, ...rest] = text.split(AGAINST);
  const [ours, theirs] = [menOf(first), menOf(second ?? '')];
  if (!ours || !theirs || rest.length > 0) {
    const words = text.split(/\W+/).filter((word) => word.length > 2);
    const famous = Object.entries(FAMOUS).filter(([name]) => words.some((word) => name.startsWith(word)));
    // What is left may be the name of a table with castling rights or facing pawns, such as `KRvKR-q`.
    return (ending) => ending.toLowerCase().startsWith(text) || famous.some(([, endings]) => endings.includes(ending));
  }
  const fits = (one: string, other: string) => {
    if (second !== undefined) {
      return (!first.trim() || hasExactly(one, ours)) && (!second.trim() || hasExactly(other, theirs));
    }
    // A "rook ending" has no piece but rooks, and any number of pawns.
    const allowed = `KP${ours.map(({ letters }) => letters).join('')}`;
    const hasOthers = ours.length > 0 && [...one, ...other].some((letter) => !allowed.includes(letter));
    return !!besides(one, ours) && !(hasOthers && ONLY_THESE.test(text));
  };
  return (ending) => {
    const [white = '', black = ''] = ending.split(/[v-]/);
    return fits(white, black) || fits(black, white);
  };
}

/** The name to give the library for what was typed. If that is not one ending, the library gets it as it is. */
export function endingNamed(typed: string): string {
  const sides = plain(typed).split(AGAINST);
  const [white, black] = sides.map((side) => (side.trim() ? menOf(side) : undefined));
  if (!white || !black || sides.length > 2) return typed.trim();
  if ([...white, ...black].some(({ letters, orMore }) => orMore || letters.length > 1)) return typed.trim();
  return [white, black].map((men) => `K${men.map(({ letters }) => letters).join('')}`).join('v');
}
