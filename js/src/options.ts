// What the methods take.
import type { Missing, Priority } from './library/types.js';
import type { Aim, Outcome, Progress, Side, Verdict } from './results.js';

export type { Missing, Priority };

/** Plies to a capture, pawn move or mate; to mate; and to a capture, promotion or mate. */
export type DistanceMetric = 'dtz' | 'dtm' | 'dtc';
export type Metric = 'wdl' | DistanceMetric;

/** Endings such as `KRPvKR`, sets (`'3'`, `'4'`, `'5'`, `'common'`), or single tables such as `KRPvKR.dtm`. */
export type Endings = string | readonly string[];

/** Text, or the bytes of a file in any usual encoding. */
export type PgnSource = string | Blob | ArrayBuffer | Uint8Array;

/** In the browser, `File`s from a picker or a drop. Under Node, paths of files or of folders. */
export type SyzygyFiles = string | Iterable<File | string> | ArrayLike<File>;

export interface OpenOptions {
  /** The most threads that a build uses. By default, one for each core. */
  threads?: number | undefined;
  /** A folder of tables on a static host, as `tablebase build --dir` leaves it. */
  mirror?: string | URL | undefined;
  /** The most storage that tables take. */
  budgetBytes?: number | undefined;
  /** Node only: the folder that keeps the tables. */
  dir?: string | undefined;
  /** Syzygy files to add at once. */
  syzygy?: SyzygyFiles | undefined;
  /** Where the package's own files are, if not beside its script. */
  urls?: FileUrls | undefined;
}

export interface FileUrls {
  worker?: string | URL | undefined;
  plain?: string | URL | undefined;
  full?: string | URL | undefined;
  threaded?: string | URL | undefined;
}

export interface CancelOptions {
  /** Makes the call reject with an `AbortError`. */
  signal?: AbortSignal | undefined;
}

/** For every call that may have to get tables. */
export interface RequestOptions extends CancelOptions {
  /** `auto` by default. */
  missing?: Missing | undefined;
  /** `foreground` by default. */
  priority?: Priority | undefined;
  onProgress?: ((progress: Progress) => void) | undefined;
}

export interface ValueOptions extends RequestOptions {
  /** The distances to give: `['dtz', 'dtm']` by default. With none, DTZ is still read where the clock needs it. */
  metrics?: readonly Metric[] | undefined;
  /** `true` by default. Without the 50-move rule, cursed wins are wins. */
  rule50?: boolean | undefined;
}

export interface ProbeOptions extends ValueOptions {
  /** With too many men, answer `unknown` and give the moves that are known. */
  partial?: boolean | undefined;
  /** Called with the position's category as soon as that is known, before distances and moves. */
  onVerdict?: ((verdict: Verdict) => void) | undefined;
}

export interface MainlineOptions extends RequestOptions {
  /** The distance that both sides play for: `dtm` by default. */
  metric?: DistanceMetric | undefined;
  rule50?: boolean | undefined;
}

export interface BestMoveOptions extends ValueOptions {
  /** `perfect` by default. `testing` keeps the result too, and leaves the other side ways to go wrong. */
  style?: 'perfect' | 'testing' | undefined;
  /** The FENs of the game so far. */
  history?: readonly string[] | undefined;
  seed?: number | undefined;
}

export interface PlanOptions extends CancelOptions, Pick<ProbeOptions, 'metrics' | 'rule50' | 'missing' | 'partial'> {}

export interface MetricsOptions {
  metrics?: readonly Metric[] | undefined;
}

export interface EnsureOptions extends RequestOptions, Pick<ProbeOptions, 'partial'> {
  /** `['dtz', 'dtm']` by default, as for `probe`. WDL always comes with them. */
  metrics?: readonly Metric[] | undefined;
}

export interface MetricOptions extends RequestOptions {
  metric?: DistanceMetric | undefined;
}

export interface VerifyOptions extends RequestOptions {
  /** By default those that are stored, and DTZ. WDL is always checked with DTZ. */
  metrics?: readonly Metric[] | undefined;
  /** How many random positions to check. By default `all` with three men, and 20,000 with more. */
  sample?: number | 'all' | undefined;
  seed?: number | undefined;
}

export interface AnnotateOptions extends RequestOptions {
  rule50?: boolean | undefined;
  /** Positions with more men are passed over. By default 5, or 7 when Syzygy files have been added. */
  men?: number | undefined;
}

export interface StudyOptions extends RequestOptions {
  /** By default taken from the PGN. */
  aim?: Aim | undefined;
  /** `false` by default. */
  rule50?: boolean | undefined;
  /** Which game of the PGN, counted from 1. */
  game?: number | undefined;
}

export interface SearchOptions extends RequestOptions {
  /** For the side to move, with the clock at zero. */
  outcome?: Outcome | undefined;
  /** White is the side named first. */
  turn?: Side | undefined;
  /** In plies, whether won or lost: one value, or a range that includes its ends. */
  distance?: number | readonly [number, number] | { min?: number | undefined; max?: number | undefined } | undefined;
  /** What `distance` counts: `dtm` by default. */
  metric?: DistanceMetric | undefined;
  /** Men that must stand on given squares, each a FEN letter and a square: `['Ke1', 'pa7']`. */
  squares?: readonly string[] | undefined;
  /** Only positions in which exactly one move keeps the result. */
  onlyMove?: boolean | undefined;
  rule50?: boolean | undefined;
  limit?: number | undefined;
}

export interface SampleOptions extends Omit<SearchOptions, 'limit'> {
  /** Random by default. */
  seed?: number | undefined;
}

export interface FlatOptions extends RequestOptions {
  /** `dtm` by default. */
  metric?: Metric | undefined;
  /** `white` by default. */
  turn?: Side | undefined;
}
