import type { Plan } from '../../results.js';

/** The most that tables may cost before somebody has to agree to them. */
export const QUICK = { seconds: 4, bytes: 4e6 };

export const isQuick = (plan: Plan, { seconds = QUICK.seconds, bytes = QUICK.bytes } = {}): boolean =>
  plan.seconds <= seconds && plan.downloadBytes <= bytes;
