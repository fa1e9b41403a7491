import type { Chapter } from './lesson';

export const minors: Chapter = {
  title: 'Bishops and knights',
  summary: 'Fortresses to know, and how to keep the other side out of them.',
  lessons: [
    {
      id: 'wrong-bishop',
      title: 'The wrong bishop',
      fen: '8/4k3/8/6KP/8/8/4B3/8 b - - 0 1',
      goal: 'draw',
      idea: 'The bishop cannot attack h8. Reach that corner and nothing will drive you out.',
    },
    {
      id: 'wrong-bishop-race',
      title: 'The wrong bishop: bar the corner',
      fen: '4k3/8/8/5K1P/8/8/2B5/8 w - - 0 1',
      goal: 'win',
      idea: 'You win only if the black king never gets to h8. Build a barrier from king, bishop and pawn.',
    },
    {
      id: 'right-bishop',
      title: 'The right bishop',
      fen: '7k/8/8/6KP/8/8/3B4/8 w - - 0 1',
      goal: 'win',
      idea: 'This bishop does attack the corner. Check the king out of it, and beware of stalemate.',
    },
    {
      id: 'safe-corner',
      title: 'Bishop against rook: the safe corner',
      fen: '7k/R7/6K1/8/8/1b6/8/8 b - - 0 1',
      goal: 'draw',
      idea: 'Stay in the corner that your bishop cannot reach. When it blocks a check on g8, White’s waiting moves are stalemate.',
    },
    {
      id: 'dangerous-corner',
      title: 'Rook against bishop: the dangerous corner',
      fen: '6k1/5R2/6K1/8/8/8/8/6b1 w - - 0 1',
      goal: 'win',
      idea: 'Chase the bishop out from behind the kings. Then attack it and threaten mate with the same move.',
    },
    {
      id: 'knight-against-rook',
      title: 'Knight against rook',
      fen: '4k1n1/R7/4K3/8/8/8/8/8 b - - 0 1',
      goal: 'draw',
      idea: 'Keep king and knight together, and keep both out of the corner.',
    },
    {
      id: 'knight-against-pawn',
      title: 'Knight against a rook pawn',
      fen: 'K7/8/8/3N4/8/6kp/8/8 w - - 0 1',
      goal: 'draw',
      idea: 'A knight stops this pawn alone if it can control h2. Forks keep the king from chasing it away.',
    },
    {
      id: 'stamma',
      title: 'Stamma’s mate',
      fen: '8/8/8/8/8/p7/2K1N3/k7 w - - 0 1',
      goal: 'win',
      idea: 'A lone knight can mate when the pawn takes its own king’s last square. Leave Black nothing but that pawn move.',
    },
  ],
};
