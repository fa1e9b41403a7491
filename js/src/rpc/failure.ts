import { type ErrorCode, messageOf, TablebaseError } from '../errors.js';

/** An error as plain data, which is how it crosses between threads and comes out of Rust. */
export interface Failure {
  code: ErrorCode;
  message: string;
  table?: string | null | undefined;
}

export const isFailure = (thrown: unknown): thrown is Failure =>
  thrown instanceof TablebaseError || (thrown instanceof Object && !(thrown instanceof Error) && 'code' in thrown);

export function toFailure(thrown: unknown): Failure {
  if (isFailure(thrown)) return { code: thrown.code, message: thrown.message, table: thrown.table };
  return { code: 'internal', message: `The tablebase failed: ${messageOf(thrown)}` };
}

export const toError = ({ code, message, table }: Failure): TablebaseError =>
  new TablebaseError(code, message, { table: table ?? undefined });
