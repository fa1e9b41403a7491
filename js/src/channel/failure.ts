import { type ErrorCode, TablebaseError } from '../errors.js';

/** An error as it crosses between threads, or comes out of Rust. */
export interface Failure {
  code: ErrorCode;
  message: string;
  table?: string | null | undefined;
}

export function isFailure(thrown: unknown): thrown is Failure {
  return (
    thrown instanceof TablebaseError || (thrown instanceof Object && !(thrown instanceof Error) && 'code' in thrown)
  );
}

export function toFailure(thrown: unknown): Failure {
  if (isFailure(thrown)) return { code: thrown.code, message: thrown.message, table: thrown.table };
  return { code: 'internal', message: `The tablebase failed: ${messageOf(thrown)}` };
}

export const toError = ({ code, message, table }: Failure): TablebaseError =>
  new TablebaseError(code, message, { table: table ?? undefined });

export const messageOf = (thrown: unknown): string => (thrown instanceof Error ? thrown.message : String(thrown));

export const outOfMemory = (): TablebaseError =>
  new TablebaseError(
    'out-of-memory',
    'This device has too little free memory for that. A mirror saves building tables.',
  );

/** After these, a module's memory cannot be trusted. */
export const isCrash = (error: unknown): boolean =>
  error instanceof TablebaseError && (error.code === 'internal' || error.code === 'out-of-memory');
