import { expect, test } from 'vitest';
import { titledFen } from '../../www/src/train/titled-fen.ts';

const BOARD = '4k3/8/8/8/8/8/8/R3K3';

test.each([
  ['Race: @ w Q - 3 9', 'Race', '@ w Q - 3 9'],
  ['@ w Q - 3 9 Mate in 5 moves or less', 'Mate in 5 moves or less', '@ w Q - 3 9'],
  ['@ w Q – 3 9 – Réti', 'Réti', '@ w Q – 3 9'],
  ['@ w Q', '', '@ w Q'],
  ['@ w Queen and rook', 'Queen and rook', '@ w'],
  ['12. @ b # easy', 'easy', '@ b'],
  ['1) Race\t@ b - -', 'Race', '@ b - -'],
  ['"Race","@ b - - 0 1"', 'Race', '@ b - - 0 1'],
  ['@ w - - 0 1;Lucena', 'Lucena', '@ w - - 0 1'],
  ['@ w - - bm Ra7; hmvc 90; id "Cut off";', 'Cut off', '@ w - - bm Ra7; hmvc 90; id "Cut off";'],
  ['position fen @ w - - 0 1 moves a1a7', '', '@ w - - 0 1 moves a1a7'],
  ['FEN: @ w', '', '@ w'],
  ['@ Black to move', '', '@ Black to move'],
  ['https://lichess.org/analysis/@ w - - 0 1', '', 'https://lichess.org/analysis/@ w - - 0 1'],
])('the line %j has the title %j, and loses no field', (line, title, fen) => {
  expect(titledFen(line.replace('@', BOARD))).toEqual({ title, fen: fen.replace('@', BOARD) });
});
