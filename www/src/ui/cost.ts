import type { Plan } from 'endgame-tablebase';
import { bytes, duration, plural } from './format';

export function costInWords(plan: Plan): string {
  if (plan.missing.length === 0) return 'All of it is on this device already.';
  const download = plan.downloadBytes > 0 ? `, ${bytes(plan.downloadBytes)} of it downloaded` : '';
  return `${plural(plan.missing.length, 'table')} to get: about ${duration(plan.seconds)} and ${bytes(plan.bytes)}${download}.`;
}

export const endingOfTable = (table: string) => table.slice(0, table.lastIndexOf('.'));
