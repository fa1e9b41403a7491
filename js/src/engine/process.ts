import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { ignore } from '../util/async.js';
import type { StartEngine } from './client.js';

/** Runs a program as an engine. Node only. No shell reads the command, so a path may hold any character. */
export function engineProcess(command: string, args: readonly string[] = []): StartEngine {
  return (onLine, onEnd) => {
    const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
    child.on('error', (error: NodeJS.ErrnoException) =>
      onEnd(`${command} ${error.code === 'ENOENT' ? 'was not found' : `cannot be started (${error.code})`}`),
    );
    child.on('close', (status, signal) => onEnd(`${command} ended with ${signal ?? `status ${status}`}`));
    // A write fails once the engine has ended, and that is reported above.
    child.stdin.on('error', ignore);
    createInterface(child.stdout).on('line', onLine);
    return {
      send: (line) => child.stdin.write(`${line}\n`),
      end() {
        child.stdin.end();
        child.stdout.destroy();
        child.kill();
      },
    };
  };
}
