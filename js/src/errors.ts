/** Why a call failed. `internal` is a fault of this package, never of the input. */
export type ErrorCode =
  | 'invalid-fen'
  | 'illegal-position'
  | 'invalid-material'
  | 'invalid-pgn'
  | 'too-many-men'
  | 'missing-table'
  | 'corrupt-table'
  | 'quota'
  | 'out-of-memory'
  | 'network'
  | 'unsupported'
  | 'internal';

/** A failure with a stable `code` for programs and a `message` for chess players. */
export class TablebaseError extends Error {
  override readonly name = 'TablebaseError';
  readonly code: ErrorCode;
  /** The table at fault, such as `KRvK.dtz`, where that is known. */
  readonly table: string | undefined;

  constructor(code: ErrorCode, message: string, options: { cause?: unknown; table?: string | undefined } = {}) {
    super(message, options);
    this.code = code;
    this.table = options.table;
  }
}

export const hasCode = (error: unknown, ...codes: ErrorCode[]): error is TablebaseError =>
  error instanceof TablebaseError && codes.includes(error.code);

/** For `catch`: a missing table gives no result, and any other failure stays one. */
export function unlessMissing(error: unknown): undefined {
  if (!hasCode(error, 'missing-table')) throw error;
}

export const messageOf = (thrown: unknown): string => (thrown instanceof Error ? thrown.message : String(thrown));

export const outOfMemory = (): TablebaseError =>
  new TablebaseError(
    'out-of-memory',
    'This device has too little free memory for that. A mirror saves building tables.',
  );

function shown(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (Array.isArray(value)) return 'this list';
  return Object(value) === value ? 'this object' : String(value);
}

/** Rejects an argument, saying what was expected and what was given. */
export function refuse(name: string, expected: string, value: unknown, code: ErrorCode = 'unsupported'): never {
  throw new TablebaseError(code, `${name} must be ${expected}, not ${shown(value)}.`);
}
