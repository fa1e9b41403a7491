// The `info` lines of the UCI protocol, read and written.

/** One line of play that an engine reports. Its score is for the side to move. */
export interface EngineLine {
  /** 1 for the best line. */
  multipv: number;
  depth: number;
  /** In centipawns, or in moves to mate: negative for the side that is mated. */
  score: { cp: number } | { mate: number };
  /** Moves in UCI notation. There is at least one. */
  pv: string[];
}

const MOVE = /^[a-h][1-8][a-h][1-8][qrbn]?$/;

export const isUciMove = (word: string): boolean => MOVE.test(word);

/** `undefined` unless the text is an `info` with a line of play and a score that is more than a bound. */
export function readInfo(text: string): EngineLine | undefined {
  // All that follows the word `string` is free text.
  const words = text.replace(/\sstring\s.*/, '').split(/\s+/);
  const numberAfter = (word: string): number => (words.includes(word) ? Number(words[words.indexOf(word) + 1]) : NaN);
  const [cp, mate] = [numberAfter('cp'), numberAfter('mate')];
  const pv = words.includes('pv') ? words.slice(words.indexOf('pv') + 1).filter(isUciMove) : [];
  const isBound = words.includes('lowerbound') || words.includes('upperbound');
  if (words[0] !== 'info' || pv.length === 0 || isBound || (Number.isNaN(cp) && Number.isNaN(mate))) return undefined;
  const score = Number.isNaN(mate) ? { cp } : { mate };
  return { multipv: numberAfter('multipv') || 1, depth: numberAfter('depth') || 0, score, pv };
}

export function writeInfo({ multipv, depth, score, pv }: EngineLine): string {
  const value = 'mate' in score ? `mate ${score.mate}` : `cp ${score.cp}`;
  return `info depth ${depth} multipv ${multipv} score ${value} pv ${pv.join(' ')}`;
}
