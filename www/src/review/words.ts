import type { EndingKind, FindingKind, ReviewStatus } from 'endgame-tablebase';

export const ENDINGS: Record<EndingKind, string> = {
  pawn: 'Pawn endings',
  knight: 'Knight endings',
  bishop: 'Bishop endings',
  'minor-piece': 'Bishop and knight endings',
  rook: 'Rook endings',
  'rook-and-minor': 'Rook and minor piece endings',
  queen: 'Queen endings',
};

export const MISTAKES: Record<FindingKind, string> = {
  'win-to-draw': 'A win turned into a draw',
  'win-to-loss': 'A win turned into a loss',
  'draw-to-loss': 'A draw turned into a loss',
  'win-to-less': 'A win given away',
  'to-loss': 'At least a draw turned into a loss',
  'too-slow': 'Too slow for the 50-move rule',
  repetition: 'A win given away by repetition',
  resigned: 'Resigned too soon',
  'agreed-draw': 'Agreed a draw in a won position',
};

export const STATUSES: Record<ReviewStatus, string> = {
  reviewed: 'Result known',
  'one-sided': 'One-sided',
  'too-many-men': 'Too many men',
  time: 'Out of time',
  memory: 'Out of memory',
  unreadable: 'Unread',
};
