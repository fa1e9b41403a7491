// Checks the options of `solve`, and puts them in the form that Rust reads.
import { refuse, TablebaseError } from '../errors.js';
import type { Assumptions, SolveOptions } from '../options.js';
import type { SolveSettings } from '../rpc/protocol.js';
import { MIB } from '../util/bytes.js';
import * as check from './check.js';

const USUAL_SECONDS = 30;
const USUAL_MEMORY_BYTES = 512 * MIB;
/** A WebAssembly memory ends at 4 GiB, and the gaps between its blocks need room too. */
const MOST_MEMORY_BYTES = 3072 * MIB;
const ASSUMPTIONS = ['confine', 'still', 'keep', 'preventPromotion'] as const;

function squareNumber(name: string, value: unknown): number {
  const square = typeof value === 'string' ? value.trim().toLowerCase() : '';
  if (!/^[a-h][1-8]$/.test(square)) refuse(name, 'a square from a1 to h8', value);
  return 'abcdefgh'.indexOf(square.charAt(0)) + 8 * (Number(square.charAt(1)) - 1);
}

function squareNumbers(name: string, value: readonly string[] | undefined): number[] {
  return [...new Set(check.texts(name, value)?.map((square) => squareNumber(`Each of ${name}`, square)))];
}

function confinements(value: Assumptions['confine']): SolveSettings['confine'] {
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

function assumptions(given: Assumptions | undefined) {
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

export function solveSeconds({ seconds }: SolveOptions): number {
  const value = seconds ?? USUAL_SECONDS;
  return typeof value === 'number' && value >= 0 ? value : refuse('seconds', 'a number, 0 or more', seconds);
}

export function solveSettings(options: SolveOptions): SolveSettings {
  const memoryBytes = check.size('memoryBytes', options.memoryBytes) ?? USUAL_MEMORY_BYTES;
  return {
    allMoves: check.choice('moves', options.moves, ['all', 'best']) !== 'best',
    rule50: check.flag('rule50', options.rule50) ?? true,
    memoryBytes: Math.floor(Math.min(memoryBytes, MOST_MEMORY_BYTES)),
    ...assumptions(options.assume),
  };
}
