// What the commands that read PGN share: the file, its encoding, and writing the annotated games.
import { InvalidArgumentError, Option } from 'commander';
import type { AnnotateOptions, PgnWarning } from '../node.js';
import { keepOriginal, readPgn, saveFile } from './files.js';
import { formatBytes, formatSeconds, plural } from './format.js';
import type { Session } from './session.js';

function encodingLabel(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    throw new InvalidArgumentError('It must name an encoding, such as windows-1251, koi8-r or shift_jis.');
  }
}

export const encodingOption = () =>
  new Option('--encoding <label>', 'of the file, such as windows-1251 (default: recognised from the text)').argParser(
    encodingLabel,
  );

/** A PGN file that a command has read. */
export class PgnFile {
  private isEncodingAGuess = false;

  private constructor(
    private readonly session: Session,
    readonly bytes: Uint8Array,
    readonly encoding: string | undefined,
  ) {}

  static async read(session: Session, path: string, encoding: string | undefined): Promise<PgnFile> {
    return new PgnFile(session, await readPgn(path, session.request.signal), encoding);
  }

  readonly onWarning = ({ code, message }: PgnWarning): void => {
    this.isEncodingAGuess ||= code === 'encoding';
    this.session.note(message.replace('the encoding option', '--encoding, such as --encoding windows-1251'));
  };

  /** Says which tables the games need that are not stored yet, and shows the file's warnings. */
  async announce(options: AnnotateOptions): Promise<void> {
    const { bytes: pgn, encoding, onWarning, session } = this;
    const warnings: PgnWarning[] = [];
    const plan = await session.tablebase.planPgn(pgn, {
      ...options,
      encoding,
      onWarning: (warning) => warnings.push(warning),
    });
    const { missing, bytes, seconds } = plan;
    const cost = `about ${formatBytes(bytes)} and ${formatSeconds(seconds)}`;
    const tables = missing.map(({ table }) => table).join(' ');
    if (missing.length > 0) session.note(`The games need ${plural(missing.length, 'more table')}, ${cost}: ${tables}`);
    warnings.forEach(onWarning);
  }

  /** Saves text that was made from this file. If that replaces the only copy of what may be misread, it is kept. */
  async save(path: string, text: string): Promise<void> {
    const copy = this.isEncodingAGuess && (await keepOriginal(path, this.bytes));
    if (copy) this.session.note(`Its encoding was a guess, so the original is kept as ${copy}.`);
    await saveFile(path, new Blob([text]), this.session.request.signal);
  }
}
