#!/usr/bin/env node
// A UCI engine that knows no chess. It plays the last move that it may search, or else e2e4, and echoes each command.
import { createInterface } from 'node:readline';

let bestMove;

function finish() {
  if (bestMove) console.log(`bestmove ${bestMove}`);
  bestMove = undefined;
}

for await (const line of createInterface(process.stdin)) {
  const words = line.split(' ');
  if (line === 'uci') console.log('Toy 1\nid name Toy Engine\noption name MultiPV type spin default 1\nuciok');
  else if (line === 'isready') console.log('readyok');
  else if (line === 'stop') finish();
  else if (line.includes('depth 13')) process.exit(3);
  else console.log(`info string heard ${line}`);
  if (words[0] !== 'go') continue;
  bestMove = words.includes('searchmoves') ? words.at(-1) : 'e2e4';
  console.log(`info depth 1 score mate -2 pv ${bestMove}\ninfo depth 2 score cp 17 nodes 9 pv ${bestMove}`);
  console.log(`info depth 3 score cp 99 lowerbound pv ${bestMove}`);
  if (!words.includes('infinite')) finish();
}
