import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import type { Missing, OpenOptions } from 'endgame-tablebase';
import { onTestFinished } from 'vitest';

const SCRIPT = fileURLToPath(new URL('victim.js', import.meta.url));

/** Starts victim.js. With `fileBlocks`, the system refuses it any file larger than that many blocks. */
export function startVictim(options: OpenOptions, missing: Missing, endings: string[], fileBlocks?: number) {
  const command = [process.execPath, SCRIPT, JSON.stringify(options), missing, ...endings];
  const limited = ['sh', '-c', `ulimit -f ${fileBlocks} && exec "$@"`, 'sh', ...command];
  const [program = '', ...args] = fileBlocks ? limited : command;
  const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'] });
  const kill = () => void child.kill('SIGKILL');
  onTestFinished(kill);
  const lines: string[] = [];
  const output = createInterface(child.stdout).on('line', (line) => lines.push(line));
  const said = (word: string) => [
    ...new Set(lines.filter((line) => line.startsWith(`${word} `)).map((line) => line.slice(word.length + 1))),
  ];
  return { child, opened: once(output, 'line'), ended: once(child, 'close'), kill, lines, said };
}
