import { TablebaseError } from '../../errors.js';
import type { Category, DistanceMetric, Metric, MoveAnswer, Plan, Side, Verdict } from '../../index.js';
import { menOf } from '../men.js';
import type { EndReason } from '../types.js';
import { english, type TextName, type Texts, type TextValues } from './english.js';

/** The heading of the panel. `side` is the side that the result favours, or `both` in a draw. */
export interface Summary {
  headline: string;
  detail?: string | undefined;
  side?: Side | 'both';
}

/** An error to show in the board. Its message is a function, because the language may change while it is shown. */
export interface BoardError {
  code: string;
  message(wording: Wording): string;
  retry?: (() => void) | undefined;
}

export function boardError(error: unknown): BoardError {
  const code = error instanceof TablebaseError ? error.code : 'unsupported';
  const text = error instanceof Error ? error.message : String(error);
  return { code, message: (wording) => wording.error(code, text) };
}

/** Which distances a board shows. */
export interface Distances {
  metric: Metric;
  showDtz: boolean;
}

/** A DTZ from Syzygy files may be one ply too short. */
const isRounded = ({ dtz, precise_dtz }: Verdict) => !!dtz && precise_dtz === null;

export const opposite = (side: Side): Side => (side === 'white' ? 'black' : 'white');

/** Gives 1 for any kind of win, -1 for any kind of loss and otherwise 0, whatever the 50-move rule says. */
export const signOf = (outcome: Category) => +outcome.endsWith('win') - +outcome.endsWith('loss');

/** `4.Kb2` or `4…Kb2` for a move played from `fen`. Black's goes bare unless it starts a line. */
export function numbered(fen: string, san: string, first: boolean): string {
  const [, turn, , , , number] = fen.split(' ');
  if (turn === 'w') return `${number}.${san}`;
  return first ? `${number}…${san}` : san;
}

const DRAWS = {
  stalemate: 'stalemate',
  repetition: 'repetition',
  'insufficient-material': 'insufficientMaterial',
  'fifty-moves': 'fiftyMoves',
} as const;

/** Puts answers into words, in the host's language. */
export class Wording {
  readonly #texts: Partial<Texts>;

  constructor(texts: Partial<Texts>) {
    this.#texts = texts;
  }

  say(name: TextName, values: TextValues = {}): string {
    return fill(this.#texts[name] ?? english[name], values);
  }

  /** `say`, with `{side}` filled in. */
  about(side: Side, name: TextName, values: TextValues = {}): string {
    return this.say(name, { ...values, side: this.say(side) });
  }

  error(code: string, message: string): string {
    return fill(this.#texts[`error-${code}`] ?? this.#texts.error ?? english.error, { code, message });
  }

  san(san: string): string {
    const letters = this.#letters();
    return san.replace(/[KQRBN]/g, (letter) => letters[english.pieceLetters.indexOf(letter)] ?? letter);
  }

  /** Turns a move typed with the piece letters of the board's language into English SAN. */
  typed(text: string): string {
    const letters = this.#letters();
    // The longest letter is tried first, since in Russian the king is Кр and the knight is К.
    const longestFirst = [...letters].sort((a, b) => b.length - a.length);
    let san = '';
    for (let at = 0; at < text.length; ) {
      const letter = longestFirst.find((candidate) => text.startsWith(candidate, at)) ?? text.charAt(at);
      san += english.pieceLetters[letters.indexOf(letter)] ?? letter;
      at += letter.length;
    }
    return san;
  }

  #letters(): string[] {
    const letters = this.say('pieceLetters').trim();
    return letters.includes(' ') ? letters.split(/ +/) : [...letters];
  }

  /** Lists the men of each side, as in "king e1, pawn e2". */
  men(fen: string): Record<Side, string> {
    const list = (side: Side) =>
      menOf(fen, side)
        .map(({ role, square }) => `${this.say(role)} ${square}`)
        .join(', ');
    return { white: list('white'), black: list('black') };
  }

  ending(reason: EndReason, turn: Side): Summary {
    if (reason !== 'checkmate') return { headline: this.say(DRAWS[reason]), side: 'both' };
    return { headline: this.about(opposite(turn), 'checkmate'), side: opposite(turn) };
  }

  /** `plyLimit` is how many plies the 50-move rule leaves before a capture or pawn move. */
  verdict(answer: Verdict, turn: Side, { metric, showDtz }: Distances, plyLimit: number): Summary {
    if (answer.checkmate) return this.ending('checkmate', turn);
    if (answer.stalemate) return this.ending('stalemate', turn);
    if (answer.insufficient_material) return this.ending('insufficient-material', turn);

    const { category } = answer;
    const summary = this.result(category, turn);
    if (metric === 'wdl') return summary;
    // Syzygy files and many mirrors have DTZ alone.
    const shown = answer[metric] ? metric : 'dtz';
    const plies = Math.abs(answer[shown] ?? 0);
    if (!plies) return summary;

    const side = signOf(category) > 0 ? turn : opposite(turn);
    const moves = Math.ceil(plies / 2);
    const isMate = shown === 'dtm' && (category === 'win' || category === 'loss');
    const mateDetail = plies > plyLimit ? this.about(turn, 'mateIgnoresRule') : summary.detail;
    const details = [
      isMate ? mateDetail : this.about(side, `${shown}Detail`, { plies: this.#plies(answer, shown), moves }),
      showDtz && shown !== 'dtz' && answer.dtz && this.say('moveDtz', { plies: this.#plies(answer, 'dtz') }),
      (showDtz || shown === 'dtz') && isRounded(answer) && this.say('roundedDtz'),
    ];
    const detail = details.filter(Boolean).join(' · ');
    return isMate ? { headline: this.about(side, 'mates', { moves }), detail, side } : { ...summary, detail };
  }

  #plies(answer: Verdict, metric: DistanceMetric): string | number {
    const plies = Math.abs(answer[metric] ?? 0);
    return metric === 'dtz' && isRounded(answer) ? `≈${plies}` : plies;
  }

  /** A result with no distance. `category` is for the side to move. */
  result(category: Category, turn: Side): Summary {
    const detail = this.about(turn, 'toMove');
    if (category === 'unknown') return { headline: this.say('unknown'), detail };
    if (category === 'draw') return { headline: this.say('draw'), detail, side: 'both' };
    if (category === 'cursed-win' || category === 'blessed-loss') {
      return {
        headline: this.about(turn, category === 'cursed-win' ? 'cursedWin' : 'blessedLoss'),
        detail,
        side: 'both',
      };
    }
    const side = signOf(category) > 0 ? turn : opposite(turn);
    return { headline: this.about(side, category.startsWith('syzygy') ? 'roundedWin' : 'wins'), detail, side };
  }

  /** Marks a result as resting on assumptions, if it does. */
  assuming(isAssumed: boolean, result: string): string {
    return isAssumed ? this.say('assumed', { result: result.replace(/\.$/, '') }) : result;
  }

  /** How far the end is for the side that plays the move. Mate is counted in moves, this one included. */
  distance(move: MoveAnswer, metric: Metric): string {
    if (move.checkmate) return this.say('moveCheckmate');
    if (move.stalemate) return this.say('moveStalemate');
    if (move.insufficient_material) return this.say('moveBare');
    const plies = metric === 'wdl' ? 0 : Math.abs(move[metric] ?? 0);
    if (!plies) return '';
    if (metric === 'dtz')
      return this.say(move.zeroing ? 'moveZeroes' : 'moveDtz', { plies: this.#plies(move, metric) });
    if (metric === 'dtc') return this.say(move.conversion ? 'moveConverts' : 'moveDtc', { plies });
    const moves = Math.ceil((plies + 1) / 2);
    return this.say(signOf(move.outcome) > 0 ? 'moveMates' : 'moveMated', { moves });
  }

  time(seconds: number): string {
    if (seconds >= 90) return this.say('minutes', { count: Math.round(seconds / 60) });
    return this.say('seconds', { count: Math.max(1, Math.round(seconds)) });
  }

  size(bytes: number): string {
    const megabytes = Math.max(0.1, bytes / 1e6);
    return this.say('megabytes', { count: megabytes.toFixed(megabytes < 10 ? 1 : 0) });
  }

  cost({ missing, bytes, downloadBytes, seconds }: Plan): string {
    const time = this.time(seconds);
    if (!downloadBytes) return this.say('costBuild', { time, size: this.size(bytes) });
    const builds = missing.some(({ action }) => action === 'build');
    return this.say(builds ? 'costBoth' : 'costFetch', { time, size: this.size(downloadBytes) });
  }
}

function fill(text: NonNullable<Texts[TextName]>, values: TextValues): string {
  if (typeof text === 'function') return text(values);
  return text.replace(/\{(\w+)\}/g, (whole, name: string) => (Object.hasOwn(values, name) ? `${values[name]}` : whole));
}
