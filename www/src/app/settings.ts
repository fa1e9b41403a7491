import type { DistanceMetric } from 'endgame-tablebase';
import { asText, oneOf, storedSignal } from './stored';

export const DISTANCES: Record<DistanceMetric, string> = {
  dtm: 'To mate (DTM)',
  dtz: 'To zeroing (DTZ)',
  dtc: 'To conversion (DTC)',
};

export const DISTANCE_MEANINGS: Record<DistanceMetric, string> = {
  dtm: 'How long mate takes when the loser holds out as long as possible.',
  dtz: 'Half-moves to the next capture, pawn move or mate, which is what the 50-move rule counts.',
  dtc: 'Half-moves until the material changes, by a capture or a promotion, or until mate.',
};

export const metric = storedSignal<DistanceMetric>('metric', 'dtm', oneOf('dtm', 'dtz', 'dtc'));
export const rule50 = storedSignal('rule50', true, oneOf(true, false));

/** The address of the visitor's own mirror, or nothing. */
export const ownMirror = storedSignal('mirror', '', asText);
