import type { Chapter } from './lesson';

export const mates: Chapter = {
  title: 'Basic mates',
  summary: 'Turn an extra piece or two into checkmate, well inside fifty moves.',
  lessons: [
    {
      id: 'two-rooks',
      title: 'Two rooks',
      fen: '8/8/8/4k3/8/8/8/R3K2R w - - 0 1',
      goal: 'win',
      task: 'mate',
      idea: 'One rook seals a rank and the other checks on the next. When the king comes close, move the rook it attacks to the far side.',
    },
    {
      id: 'queen-mate',
      title: 'King and queen',
      fen: '8/8/8/4k3/8/8/8/3QK3 w - - 0 1',
      goal: 'win',
      task: 'mate',
      idea: 'Shrink the king’s box with the queen. Leave it two squares on the edge, so that there is no stalemate, and walk your own king up.',
    },
    {
      id: 'rook-on-the-edge',
      title: 'The rook’s last steps',
      fen: '4k3/8/3K4/8/8/8/8/7R w - - 0 1',
      goal: 'win',
      task: 'mate 2',
      idea: 'The rook mates when the kings face each other. Take away one file, and the black king has to step in front of yours.',
    },
    {
      id: 'rook-mate',
      title: 'King and rook',
      fen: '8/8/8/4k3/8/8/8/R3K3 w - - 0 1',
      goal: 'win',
      task: 'mate',
      idea: 'The rook fences the king in and your king does the pushing. If the black king is on the wrong square, wait with the rook.',
    },
    {
      id: 'two-bishops',
      title: 'Two bishops',
      fen: '8/8/8/4k3/8/8/8/2B1KB2 w - - 0 1',
      goal: 'win',
      task: 'mate',
      idea: 'Side by side, the bishops make a wall. Move it forward with your king’s help until the black king stands in a corner.',
    },
    {
      id: 'bishop-knight-edge',
      title: 'Bishop and knight: along the edge',
      fen: '7k/8/5K2/4N3/8/3B4/8/8 w - - 0 1',
      goal: 'win',
      task: 'mate',
      idea: 'Mate can be forced only in a corner of the bishop’s colour. The knight zigzags from f7 to e5 to d7 and guards the dark squares on the way there.',
    },
    {
      id: 'bishop-knight',
      title: 'Bishop and knight: the whole way',
      fen: '8/8/8/4k3/8/8/8/4KBN1 w - - 0 1',
      goal: 'win',
      task: 'mate',
      idea: 'Centralise everything, press the king to the edge, then drive it to a light corner. You have fifty moves and need about thirty.',
    },
  ],
};
