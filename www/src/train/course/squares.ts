import type { Chapter } from './lesson';

export const squares: Chapter = {
  title: 'Seeing the squares',
  summary: 'Key squares, opposition, triangulation and corresponding squares, drawn on the board as you play.',
  lessons: [
    {
      id: 'see-the-square',
      title: 'Stay in the zone',
      fen: '8/8/8/8/P4k2/8/8/7K b - - 0 1',
      goal: 'draw',
      task: 'hold 4',
      explain: 'black-zone',
      idea: 'The marks show where your king may stand with you to move. Watch them shrink as the pawn runs, and stay inside.',
    },
    {
      id: 'see-key-squares',
      title: 'Walk to a key square',
      fen: '8/5k2/8/8/8/8/2P5/3K4 w - - 0 1',
      goal: 'win',
      task: 'promote',
      explain: 'key-squares',
      idea: 'Your king only has to reach a square marked ×. They move up with the pawn, so leave the pawn at home until you are there.',
    },
    {
      id: 'see-the-opposition',
      title: 'Opposition, by numbers',
      fen: '8/8/4k3/8/8/3KP3/8/8 w - - 0 1',
      goal: 'win',
      task: 'promote',
      explain: 'corresponding',
      idea: 'When the kings stand on one number, whoever has to move gives way. Step onto the white square with the black king’s number.',
    },
    {
      id: 'guard-key-squares',
      title: 'Guard the key squares',
      fen: '5k2/8/3p4/3P2K1/8/8/8/8 b - - 0 1',
      goal: 'draw',
      task: 'hold 6',
      explain: 'corresponding',
      idea: 'White wins your pawn and the game if his king reaches e6, f6 or g6. Answer each of his numbers with the same one of yours.',
    },
    {
      id: 'see-the-triangle',
      title: 'Grigoriev’s triangle',
      fen: '8/8/8/1p6/1P6/3P1k2/3K4/8 w - - 0 1',
      goal: 'win',
      task: 'promote',
      idea: 'Black has to answer d2 with f3, and c2 with f4. You have two more squares next to c2, and he has only one next to f4.',
      line: `{[%label Wd2:1 Kf3:1 Wc2:2 Kf4:2 Wc3:3 Ke3:3]} 1. Kc2 (1. d4? {The pawn falls.}) Kf4
        {From b2 and from b3 you threaten c2 and c3. [%label Wc2:2 Kf4:2 Wb2:1 Wb3:1 Kf3:1 Wc3:3 Ke3:3]} 2. Kb2 Kf3
        {Now change from one 1 to the other, which Black cannot copy. [%label Wb2:1 Wb3:1 Kf3:1 Wc2:2 Kf4:2]} 3. Kb3 Kf4
        {[%label Wc2:2 Kf4:2]} 4. Kc2 Kf3 {[%label Wd2:1 Kf3:1]} 5. Kd2 {The first position, with Black to move.} Kf4 6. Ke2`,
    },
    {
      id: 'corresponding-squares',
      title: 'Corresponding squares',
      fen: '8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - - 0 1',
      goal: 'win',
      task: 'material',
      explain: 'corresponding',
      idea: 'Lasker and Reichhelm, 1901. Black must guard both b5 and the king’s side. Take his number at every move, until he has no answer.',
      line: `1. Kb1 (1. Kb2? {Black takes your number with Ka8.}) Kb7 2. Kc1 Kc7 3. Kd1 Kd8 {Black has left the numbers, so step forward.}
        4. Kc2 Kc8 5. Kd2 Kd7 6. Kc3 Kc7 7. Kd3 Kb6 {He guards b5, and is one step too far from the other wing.} 8. Ke3 Kc7
        9. Kf3 Kd7 10. Kg3 Ke7 11. Kh4 Kf6 12. Kh5 Kf7 13. Kg5 Kg7 14. Kxf5`,
    },
  ],
};
