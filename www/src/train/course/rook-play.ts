import type { Chapter } from './lesson';

export const rookPlay: Chapter = {
  title: 'Rook endings: the next steps',
  summary: 'How to reach the standard positions, and what to do when it is too late for them.',
  lessons: [
    {
      id: 'cut-off-the-king',
      title: 'Cut the king off',
      fen: '8/8/3P1k2/2K5/8/8/r7/7R w - - 0 1',
      goal: 'win',
      task: 'promote',
      idea: 'Bar the e-file before the black king crosses it. Then shelter in front of your pawn, and you have the Lucena position.',
      line: `1. Re1 Rc2+ 2. Kb6 Rd2 3. Kc7 Rc2+ 4. Kd8 Kf7 5. d7 Rc3 {Now build the bridge.} 6. Rf1+ Kg7 7. Rf4 Rc1 8. Ke7 Re1+
        9. Kd6 Rd1+ 10. Ke6 Re1+ 11. Kd5 Rd1+ 12. Rd4 Rxd4+ 13. Kxd4 Kf7 14. d8=Q`,
    },
    {
      id: 'short-side',
      title: 'The king goes to the short side',
      fen: '5k2/R7/5K2/5P2/8/8/8/5r2 b - - 0 1',
      goal: 'draw',
      task: 'hold 5',
      idea: 'Your king has to leave the pawn’s file. Take it to the side with fewer files, and leave the other side to your rook for its checks.',
      line: `1... Kg8 (1... Ke8? {Here the king will be in the way of its own rook’s checks.}) 2. Ra8+ Kh7 3. Rf8
        {White guards the pawn, so the rook has done its work behind it.} Ra1 4. Re8 Rf1 5. Ke6 Kg7`,
    },
    {
      id: 'offer-the-rooks',
      title: 'Offer to exchange rooks',
      fen: '2r5/4k3/8/8/2P5/2K5/8/3R4 b - - 0 1',
      goal: 'draw',
      task: 'hold 4',
      idea: 'Challenge the rook that cuts your king off. Work out the pawn ending first: you must keep the white king from b6, c6 and d6.',
      line: `1... Rd8 2. Rxd8 Kxd8 3. Kb4 Kc8 (3... Kc7? {White takes the opposition on c5.}) 4. Kb5 Kb7`,
    },
    {
      id: 'rook-behind-the-pawn',
      title: 'The rook belongs behind the pawn',
      fen: 'R7/P5k1/8/8/8/8/1r6/6K1 b - - 0 1',
      goal: 'draw',
      task: 'hold 6',
      idea: 'From behind, your rook ties White’s to the corner. Keep your king on g7 and h7, where it is safe from a skewer.',
      line: `1... Ra2 (1... Rb7? {Rg8+ follows, and your rook does not guard a8.}) 2. Kf1 Kh7
        (2... Kf7? {Rh8 follows, and taking the pawn runs into a skewer.}) 3. Ke1 Kg7 4. Kd1 Kh7 5. Kc1 Kg7 6. Kb1 Ra6`,
    },
    {
      id: 'lasker-ladder',
      title: 'Lasker’s ladder',
      fen: '2K5/2P4R/k7/8/8/8/2r4p/8 w - - 0 1',
      goal: 'win',
      task: 'promote',
      idea: 'Each time the kings face each other, a check pushes Black’s down a rank. When it stands on the same rank as its rook, you can take the h-pawn.',
      line: `1. Kb8 Rb2+ 2. Ka8 Rc2 3. Rh6+ Ka5 4. Kb7 Rb2+ 5. Ka7 Rc2 6. Rh5+ {The same again, one rank lower.} Ka4 7. Kb6 Rb2+
        8. Ka6 Rc2 9. Rh4+ Ka3 10. Kb6 Rb2+ 11. Ka5 Rc2 12. Rh3+ Ka2 13. Rxh2 {The black rook is pinned.} Rxh2 14. c8=Q`,
    },
  ],
};
