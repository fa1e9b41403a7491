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
