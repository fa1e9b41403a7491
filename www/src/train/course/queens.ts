import type { Chapter } from './lesson';

export const queens: Chapter = {
  title: 'Queen endings',
  summary: 'When a queen beats a far-advanced pawn or a rook, and when she does not.',
  lessons: [
    {
      id: 'queen-centre-pawn',
      title: 'Queen against a centre pawn',
      fen: 'Q7/1K6/8/8/8/8/3pk3/8 w - - 0 1',
      goal: 'win',
      idea: 'Check and pin your way closer until the king has to stand in front of its pawn. Each time it does, your king gains a step.',
    },
    {
      id: 'queen-knight-pawn',
      title: 'Queen against a knight pawn',
      fen: '7Q/6K1/8/8/8/8/1pk5/8 w - - 0 1',
      goal: 'win',
      idea: 'The same staircase works here, since the king still has a free square when it blocks the pawn.',
    },
    {
      id: 'bishop-pawn-holds',
      title: 'A bishop pawn holds the queen',
      fen: '8/6K1/8/8/8/1Q6/2p5/1k6 b - - 0 1',
      goal: 'draw',
      idea: 'You need not block your pawn. In the corner, its capture would be stalemate.',
    },
    {
      id: 'rook-pawn-holds',
      title: 'A rook pawn holds the queen',
      fen: '8/6K1/8/8/1Q6/8/p7/1k6 b - - 0 1',
      goal: 'draw',
      idea: 'With your king in the corner White has no time for a king move: it would be stalemate.',
    },
    {
      id: 'queen-rook-pawn',
      title: 'Let the rook pawn promote',
      fen: '4Q3/8/8/1K6/8/8/pk6/8 w - - 0 1',
      goal: 'win',
      idea: 'Your king is near enough. Bring it to b3, and Black’s new queen will not prevent mate.',
    },
    {
      id: 'queen-rook-philidor',
      title: 'Queen against rook: Philidor’s position',
      fen: '1k6/1r6/2K5/Q7/8/8/8/8 w - - 0 1',
      goal: 'win',
      idea: 'Reach this same position with Black to move. The rook must then leave its king, and a series of checks forks it.',
    },
    {
      id: 'queen-rook-third-rank',
      title: 'Queen against rook: the third rank',
      fen: '3k4/5Q2/1r6/3K4/8/8/8/8 w - - 0 1',
      goal: 'win',
      idea: 'The rook keeps your king out. A quiet queen move that covers its safe squares makes it leave the rank.',
    },
    {
      id: 'queen-rook',
      title: 'Queen against rook: the whole way',
      fen: '8/8/4kr2/8/8/8/8/2Q1K3 w - - 0 1',
      goal: 'win',
      idea: 'Advance king and queen together, and check only with a purpose. Watch for the rook giving itself up for stalemate.',
    },
    {
      id: 'desperado-rook',
      title: 'The rook that will not go away',
      fen: '5k2/5r2/4Q3/8/8/8/8/6K1 b - - 0 1',
      goal: 'draw',
      idea: 'Keep checking. If the white king steps onto the wrong file, you have a pin or a stalemate.',
    },
  ],
};
