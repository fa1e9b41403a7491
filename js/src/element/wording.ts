import type { Category, DistanceMetric, MoveAnswer, Plan, Side, Verdict } from '../index.js';
import { english, type TextName, type Texts, type TextValues } from './texts.js';
import type { EndReason } from './types.js';

/** What heads the panel. `side` is whom it favours. */
export interface Summary {
  headline: string;
  detail?: string | undefined;
  side?: Side | 'both';
}

export const opposite = (side: Side): Side => (side === 'white' ? 'black' : 'white');

/** For the side that it belongs to: 1 if it mates, given time; -1 if it is mated; else 0. */
export const signOf = (outcome: Category) => +outcome.endsWith('win') - +outcome.endsWith('loss');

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

  /** The reverse of `san`. */
  typed(text: string): string {
    const letters = this.#letters();
    return [...text].map((letter) => english.pieceLetters[letters.indexOf(letter)] ?? letter).join('');
  }

  #letters(): string[] {
    const letters = this.say('pieceLetters').trim();
    return letters.includes(' ') ? letters.split(/ +/) : [...letters];
  }

  ending(reason: EndReason, turn: Side): Summary {
    if (reason !== 'checkmate') return { headline: this.say(DRAWS[reason]), side: 'both' };
    return { headline: this.about(opposite(turn), 'checkmate'), side: opposite(turn) };
  }

  /** `plyLimit` is how many plies the 50-move rule leaves before a capture or pawn move. */
  verdict(answer: Verdict, turn: Side, metric: DistanceMetric, plyLimit: number): Summary {
    if (answer.checkmate) return this.ending('checkmate', turn);
    if (answer.stalemate) return this.ending('stalemate', turn);
    if (answer.insufficient_material) return this.ending('insufficient-material', turn);

    const { category } = answer;
    const toMove = this.about(turn, 'toMove');
    if (category === 'unknown') return { headline: this.say('unknown'), detail: toMove };
    if (category === 'draw') return { headline: this.say('draw'), detail: toMove, side: 'both' };

    const side = signOf(category) > 0 ? turn : opposite(turn);
    const plies = Math.abs(answer[metric] ?? 0);
    const moves = Math.ceil(plies / 2);
    const cursed = category === 'cursed-win' || category === 'blessed-loss';
    if (metric === 'dtm' && plies && (category === 'win' || category === 'loss')) {
      const detail = plies > plyLimit ? this.about(turn, 'mateIgnoresRule') : toMove;
      return { headline: this.about(side, 'mates', { moves }), detail, side };
    }
    const detail = plies ? this.about(side, `${metric}Detail`, { plies, moves }) : toMove;
    if (cursed) {
      return { headline: this.about(turn, side === turn ? 'cursedWin' : 'blessedLoss'), detail, side: 'both' };
    }
    return { headline: this.about(side, category.startsWith('syzygy') ? 'roundedWin' : 'wins'), detail, side };
  }

  /** How far the end is for the side that plays the move. Mate is counted in moves, this one included. */
  distance(move: MoveAnswer, metric: DistanceMetric): string {
    if (move.checkmate) return this.say('moveCheckmate');
    if (move.stalemate) return this.say('moveStalemate');
    if (move.insufficient_material) return this.say('moveBare');
    const plies = Math.abs(move[metric] ?? 0);
    if (!plies) return '';
    if (metric === 'dtz') return this.say(move.zeroing ? 'moveZeroes' : 'moveDtz', { plies });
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

function fill(text: Texts[TextName], values: TextValues): string {
  if (typeof text === 'function') return text(values);
  return text.replace(/\{(\w+)\}/g, (whole, name: string) => (Object.hasOwn(values, name) ? `${values[name]}` : whole));
}
