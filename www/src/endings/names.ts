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

/** Whether every word typed occurs in the ending's name or in its description. */
export function endingMatches(ending: string, typed: string): boolean {
  const text = `${ending} ${ending.replace('v', '')} ${endingInWords(ending)}`.toLowerCase();
  return typed
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}
