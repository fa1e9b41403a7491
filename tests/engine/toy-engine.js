#!/usr/bin/env node
// A UCI engine that knows no chess. It plays the last move that it may search, or else e2e4, and echoes each command.
// At depth 13 it crashes, and at depth 14 it hangs. With $TOY_CHESS960 it has the option for that game.
import { createInterface } from 'node:readline';

const OPTIONS = [
  'MultiPV type spin default 1',
  'Toy Level type spin default 1 min 1 max 3',
  ...(process.env.TOY_CHESS960 ? ['UCI_Chess960 type check'] : []),
];
const INTRODUCTION = ['Toy 1', 'id name Toy Engine', ...OPTIONS.map((option) => `option name ${option}`), 'uciok'];

let bestMove;
let rules = '';

function finish() {
  if (bestMove) console.log(`bestmove ${bestMove}`);
  bestMove = undefined;
}

for await (const line of createInterface(process.stdin)) {
  const words = line.split(' ');
  if (line === 'uci') console.log(INTRODUCTION.join('\n'));
  else if (line === 'isready') console.log('readyok');
  else if (line === 'stop') finish();
  else if (line.includes('depth 13')) process.exit(3);
  else if (line.includes('UCI_Chess960')) rules = line.endsWith('true') ? ' with UCI_Chess960' : '';
  else console.log(`info string heard ${line}${rules}`);
  if (words[0] !== 'go' || line.includes('depth 14')) continue;
  bestMove = words.includes('searchmoves') ? words.at(-1) : 'e2e4';
  console.log(`info depth 1 score mate -2 pv ${bestMove}\ninfo depth 2 score cp 17 nodes 9 pv ${bestMove}`);
  console.log(`info depth 3 score cp 99 lowerbound pv ${bestMove}`);
  if (!words.includes('infinite')) finish();
}
