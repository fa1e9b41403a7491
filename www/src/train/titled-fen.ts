// Parts a line of a coach's list into a FEN and its title. Whether the FEN is right is for the library to say.

const BOARD = /(?:[1-8pnbrqk]+\/){7}[1-8pnbrqk]+/iu;
/** The side to move, and every word after it that could be a field. A word processor may have changed the hyphens. */
const FIELDS = /^\s+[wb]\b(?:\s+(?:[\p{Pd}−]+|[KQkq]{1,4}|[a-h][36]|\d+)(?![\p{L}\p{N}'])){0,4}/u;
/** The operations of EPD, and the moves of UCI. */
const OPERATIONS = /^\s+(?:moves\s+[a-h]\d|[a-z]\w*\s[^;]*;)/;
const LABELS = /^\s*(?:position\s+)?fen\b|^\s*\d+[.)](?!\d)/i;
const PUNCTUATION = /^[\s;:,#|"“”\p{Pd}]+|[\s;:,#|"“”\p{Pd}]+$/gu;

/** The title stands before the FEN or after it, or is the `id` of EPD. A line of any other form is all FEN. */
export function titledFen(line: string): { title: string; fen: string } {
  const board = BOARD.exec(line);
  const rest = board ? line.slice(board.index + board[0].length) : '';
  const [fields] = FIELDS.exec(rest) ?? [];
  if (!board || !fields || line.slice(0, board.index).includes('://')) return { title: '', fen: line };
  const [before, after] = [line.slice(0, board.index).replace(LABELS, ''), rest.slice(fields.length)];
  const hasOperations = OPERATIONS.test(after);
  const parts = [before, /\bid\s+"([^"]*)"/.exec(after)?.[1] ?? (hasOperations ? '' : after)];
  const title = parts.map((part) => part.replace(PUNCTUATION, '')).join(' ');
  return { title: title.trim(), fen: board[0] + (hasOperations ? rest : fields) };
}
