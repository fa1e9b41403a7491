import { once } from 'node:events';
import type { Command } from 'commander';
import { type Missing, openTablebase, type Tablebase, TablebaseError } from '../node.js';
import { printable } from './format.js';
import { ProgressBar } from './progress.js';

/** The options that every command takes. */
export interface Settings {
  dir?: string;
  threads?: number;
  mirror?: string;
  missing?: Missing;
  syzygy?: string[];
  json?: boolean;
  quiet?: boolean;
}

export const MISSING: readonly Missing[] = ['auto', 'build', 'fetch', 'pages', 'fail'];

/** A mistake in how the command was called. */
export class UsageError extends Error {}

export const EXIT = { failed: 1, usage: 2, interrupted: 130 };

const SYSTEM_ERRORS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  EISDIR: 'it is a folder',
  ENOTDIR: 'a part of that path is not a folder',
  EACCES: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
};

export function explain(error: unknown): { code: string; message: string } {
  if (error instanceof TablebaseError) {
    return { code: error.code, message: error.message.replace('Use solve,', 'Use "tablebase solve",') };
  }
  if (error instanceof UsageError) return { code: 'usage', message: error.message };
  if (!(error instanceof Error)) return { code: 'internal', message: String(error) };
  const { code, path, syscall, message } = error as NodeJS.ErrnoException;
  if (!syscall) return { code: 'internal', message };
  const cause = SYSTEM_ERRORS[code ?? ''];
  return { code: 'file', message: cause && path ? `Cannot use ${path}: ${cause}.` : message };
}

/** What a command works with. Results go to standard output, and everything else to standard error. */
export class Session {
  readonly json: boolean;
  /** For every call of the tablebase. */
  readonly request;
  private readonly bar = new ProgressBar(process.stderr);

  constructor(
    readonly tablebase: Tablebase,
    { json = false, quiet, missing }: Settings,
    signal: AbortSignal,
  ) {
    this.json = json;
    this.request = { missing, signal, onProgress: quiet ? undefined : this.bar.show };
  }

  /** One result: a line of JSON, or else the text. */
  print(value: unknown, text: () => string): Promise<void> {
    return this.write(`${this.json ? JSON.stringify(value) : printable(text())}\n`);
  }

  /** Waits for a slow reader, so that a long stream of results is never held in memory. */
  async write(data: string | Uint8Array): Promise<void> {
    this.endProgress();
    if (!process.stdout.write(data)) await once(process.stdout, 'drain', { signal: this.request.signal });
  }

  note(text: string): void {
    this.endProgress();
    console.error(printable(text));
  }

  /** Reports a failure with one item, after which the command goes on with the next. */
  async fail(item: string, error: unknown): Promise<void> {
    this.request.signal.throwIfAborted();
    process.exitCode = EXIT.failed;
    const explained = explain(error);
    if (this.json) await this.print({ error: explained }, () => '');
    else this.note(`${item.length > 100 ? `${item.slice(0, 99)}…` : item}: ${explained.message}`);
  }

  /** Names what went wrong in each game that has an error, and makes the command fail if one has. */
  noteErrors(games: readonly { error?: { message: string } | null | undefined }[]): void {
    for (const { error } of games) {
      if (!error) continue;
      this.note(error.message);
      process.exitCode = EXIT.failed;
    }
  }

  endProgress(): void {
    this.bar.clear();
  }
}

/** Fires on Ctrl-C, or when nobody reads the output any more. A second Ctrl-C ends the process on the spot. */
function stopSignal(): AbortSignal {
  const stop = new AbortController();
  process.once('SIGINT', () => {
    process.exitCode = EXIT.interrupted;
    stop.abort();
  });
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && !stop.signal.aborted) {
      console.error(`tablebase: Cannot write the output: ${SYSTEM_ERRORS[error.code ?? ''] ?? error.message}.`);
      process.exitCode = EXIT.failed;
    }
    stop.abort();
  });
  // Progress that cannot be shown is no reason to stop.
  process.stderr.on('error', () => {});
  return stop.signal;
}

/** Makes a command's action of `work`, which gets an open tablebase, and then the arguments and options. */
export function withSession<Args extends unknown[]>(work: (session: Session, ...args: Args) => Promise<void>) {
  return async function (this: Command, ...args: Args): Promise<void> {
    const settings = this.optsWithGlobals<Settings>();
    const { dir, threads, mirror, syzygy } = settings;
    const signal = stopSignal();
    const onWarning = ({ message }: TablebaseError) => console.error(printable(message));
    const tablebase = await openTablebase({ dir, threads, mirror, syzygy, onWarning });
    const session = new Session(tablebase, settings, signal);
    try {
      await work(session, ...args);
    } catch (error) {
      if (!signal.aborted) throw error;
      if (process.exitCode === EXIT.interrupted) session.note('Stopped. The tables that were finished are kept.');
    } finally {
      session.endProgress();
      await tablebase.close();
    }
  };
}
