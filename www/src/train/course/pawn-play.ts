import type { Chapter } from './lesson';

export const pawnPlay: Chapter = {
  title: 'Pawn endings with more men',
  summary: 'Lose a move, keep one in hand, break through, or draw the king away.',
  lessons: [
    {
      id: 'triangulation',
      title: 'Triangulation',
      fen: '2k5/8/p1P5/P2K4/8/8/8/8 w - - 0 1',
      goal: 'win',
      task: 'promote',
      idea: 'With Black to move you would win at once. Your king has three squares to walk round, c4, d4 and d5, and the black king cannot copy it.',
      line: `1. Kc4 (1. c7? {The pawn has run too soon.}) Kd8 2. Kd4 Kc8 3. Kd5 {The same position, with Black to move.} Kd8
        4. Kd6 Kc8 5. c7 Kb7 6. Kd7 Ka7 {Count Black’s moves before you promote.} 7. Kc6 (7. c8=Q? {Stalemate.}) Ka8 8. c8=Q+`,
    },
    {
      id: 'triangulation-opposition',
      title: 'Triangulation: win the opposition',
      fen: '8/1p1k4/1P6/2PK4/8/8/8/8 w - - 0 1',
      goal: 'win',
      task: 'promote',
      idea: 'Your b-pawn denies the black king c7, so it has no triangle of its own. Come back to d5 in three moves, then walk round it.',
      line: `1. Ke5 (1. c6+? {Black need not capture, and steps back to c8.}) Kc6 2. Kd4 Kd7 3. Kd5 {Now Black has to give way.} Kc8
        4. Ke6 Kd8 5. Kd6 Kc8 6. Ke7 Kb8 7. Kd7 Ka8 {Give Black a pawn move, or it is stalemate.} 8. c6 bxc6 9. Kc7 c5
        10. b7+ Ka7 11. b8=Q+`,
    },
    {
      id: 'spare-tempo',
      title: 'A spare tempo',
      fen: '8/8/4k3/2p4p/2P1K3/8/7P/8 w - - 0 1',
      goal: 'win',
      task: 'promote',
      idea: 'The kings face each other, and the one that moves first lets the other in. Make the last pawn move yourself.',
      line: `1. h4 (1. h3? {Black answers h4, and it is your king that has to move.}) Kd6 2. Kf5 Kd7 3. Ke5 Kc6 4. Ke6 Kc7
        5. Kd5 Kb6 6. Kd6 Kb7 7. Kxc5 Kc7`,
    },
    {
      id: 'count-the-tempi',
      title: 'Count the spare tempi',
      fen: '8/8/7p/3Kp3/4Pk2/8/7P/8 w - - 0 1',
      goal: 'win',
      task: 'material',
      idea: 'Whichever king moves first loses its pawn. A pawn on its first square may take one step or two, so count who runs out of moves.',
      line: `1. h3 (1. h4? {After h5 you have no pawn move left.}) h5 2. h4 {Black has no pawn move left.} Kg3 3. Kxe5 Kf3`,
    },
    {
      id: 'breakthrough',
      title: 'The breakthrough',
      fen: '6k1/ppp5/8/PPP5/8/8/8/6K1 w - - 0 1',
      goal: 'win',
      task: 'promote',
      idea: 'Your pawns are much nearer to promotion than Black’s. Give up two of them to clear the way for the third, before the king comes.',
      line: `1. b6 (1. c6? {Only the middle pawn attacks two at once.}) cxb6 {Now draw away the pawn that guards c6.} 2. a6 bxa6
        3. c6 Kf7 4. c7 Ke7 5. c8=Q`,
    },
    {
      id: 'breakthrough-majority',
      title: 'Break through with a majority',
      fen: '8/6p1/7p/5P1P/2k3P1/8/8/K7 w - - 0 1',
      goal: 'win',
      task: 'promote',
      idea: 'Two black pawns hold three, and their king is on its way. Make a passed pawn on the file that is furthest from it.',
      line: `1. g5 (1. f6? {The order matters: after gxf6 Black guards g5 twice.}) hxg5 2. f6 gxf6 3. h6 g4 4. h7 g3 5. h8=Q`,
    },
    {
      id: 'outside-passed-pawn',
      title: 'The outside passed pawn',
      fen: '8/8/1k4p1/2p3P1/P1K5/8/8/8 w - - 0 1',
      goal: 'win',
      task: 'promote',
      idea: 'Your passed pawn is further from the other pawns than Black’s. Trade the two, and your king gets to the other wing first.',
      line: `1. a5+ Kxa5 2. Kxc5 {The black king is two files behind.} Ka6 3. Kd6 Kb7 4. Ke6 Kc7 5. Kf6 Kd7 6. Kxg6 Ke7 7. Kh7 Kf7
        8. g6+ Kf6 9. g7 Kf7 10. g8=Q+`,
    },
    {
      id: 'protected-passed-pawn',
      title: 'The protected passed pawn',
      fen: '8/8/4k3/1pP4p/1P6/8/5K2/8 w - - 0 1',
      goal: 'win',
      task: 'material',
      idea: 'The black king can neither capture your passed pawn nor leave its square. Let it stand, and fetch the h-pawn with your king.',
      line: `1. Kg3 (1. c6? {The pawn has left its guard, and the king catches it.}) Kf5 2. Kh4
        {The black king cannot go to the g-file, or your pawn runs.} Ke5 3. Kxh5`,
    },
    {
      id: 'rook-pawns-race',
      title: 'Blocked rook pawns: win the race',
      fen: '8/8/5k2/p7/P4P2/5K2/8/8 w - - 0 1',
      goal: 'win',
      task: 'promote',
      idea: 'Give up the f-pawn to win the a-pawn, and reach b7 before the black king reaches c8. The further back the f-pawn stays, the longer that king’s way.',
      line: `1. Ke4 (1. f5? {The black king takes the pawn a rank nearer to c8.}) Ke6 2. Kd4 Kf5 3. Kc5 Kxf4 4. Kb5 Ke5 5. Kxa5 Kd6
        6. Kb6 Kd7 7. Kb7 {Just in time.} Kd6 8. a5 Kc5 9. a6 Kb5 10. a7 Kc5 11. a8=Q`,
    },
    {
      id: 'rook-pawns-hold',
      title: 'Blocked rook pawns: get back in time',
      fen: '8/8/5k2/8/p4P2/P4K2/8/8 b - - 0 1',
      goal: 'draw',
      task: 'hold 8',
      idea: 'Here the rook pawns stand a rank lower, which gives you the move that you need. When the white king leaves, take the f-pawn and head for c8.',
      line: `1... Kf5 2. Ke3 Ke6 3. Kd4 Kf5 4. Kc4 Kxf4 5. Kb4 Ke5 6. Kxa4 Kd6 7. Kb5 Kc7 8. Ka6 Kb8`,
    },
  ],
};
