import { capitalised } from '../ui/format';
import { ROLES } from '../ui/pieces';

const NUMBERS = ['', '', 'two ', 'three ', 'four '];
const list = new Intl.ListFormat('en-GB');

function sideInWords(letters: string): string {
  const groups = letters.replace('K', '').match(/(.)\1*/g);
  if (!groups) return 'king';
  return list.format(
    groups.map((group) => `${NUMBERS[group.length]}${ROLES[group.charAt(0)]}${group.length > 1 ? 's' : ''}`),
  );
}

/** `KRPvKR` is "Rook and pawn against rook". */
export function endingInWords(ending: string): string {
  const [material = ''] = ending.split('-');
  return capitalised(material.split('v').map(sideInWords).join(' against '));
}

/** `KRvKP` is "White has the rook, and Black has the pawn". */
export function sidesInWords(ending: string): string {
  const [material = ''] = ending.split('-');
  const [white, black] = material
    .split('v')
    .map((side) => (side === 'K' ? 'the king alone' : `the ${sideInWords(side)}`));
  return `White has ${white}, and Black has ${black}`;
}
