// What the methods take.
import type { TablebaseError } from './errors.js';
import type {
  Aim,
  Answer,
  Explanation,
  Heatmap,
  Outcome,
  PgnWarning,
  Plan,
  Priority,
  Progress,
  Side,
  Solution,
  Topic,
  Verdict,
  Work,
} from './results.js';

/**
 * What to do about a table that is not stored. `auto` fetches what the mirror has and builds the rest. `pages` reads
 * from the mirror only the bytes that an answer needs.
 */
export type Missing = 'auto' | 'build' | 'fetch' | 'pages' | 'fail';

/** Plies to a capture, pawn move or mate; to mate; and to a capture, promotion or mate. */
export type DistanceMetric = 'dtz' | 'dtm' | 'dtc';
export type Metric = 'wdl' | DistanceMetric;

/** Endings such as `KRPvKR`, sets (`'3'`, `'4'`, `'5'`, `'common'`), or single tables such as `KRPvKR.dtm`. */
export type Endings = string | readonly string[];

/** Text, or the bytes of a file. */
export type PgnSource = string | Blob | ArrayBuffer | Uint8Array;

/** In the browser, `File`s from a picker or a drop. Under Node, paths of files, or of folders with their subfolders. */
export type SyzygyFiles = string | Iterable<File | string> | ArrayLike<File>;

export interface WarningOptions {
  /** Hears of a failure that was got round, such as a bad Syzygy file or a silent mirror. By default it is logged. */
  onWarning?: ((warning: TablebaseError) => void) | undefined;
}

export interface OpenOptions extends WarningOptions {
  /** The most threads that a build uses. By default, one for each core. */
  threads?: number | undefined;
  /** A folder of tables on a static host, as `tablebase build --dir` leaves it. */
  mirror?: string | URL | undefined;
  /**
   * Pass `false` if somebody other than the store's owner can name the mirror, as a link can. It then answers only under
   * `missing: 'pages'`, and nothing from it is stored, built on or used in a proof. This applies to `setMirror` too.
   */
  trustMirror?: boolean | undefined;
  /** The most storage that tables take. */
  budgetBytes?: number | undefined;
  /** With `false`, no table is removed to make room for another. */
  evict?: boolean | undefined;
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
  /** While the mirror cannot be reached, pause, and neither fail nor build in its place. `false` by default. */
  waitForNetwork?: boolean | undefined;
}

/** Those of `fetch` are taken too. Of them, `signal`, `priority` and an `Accept` header have an effect. */
export interface FetchOptions
  extends Omit<RequestOptions, 'priority' | 'signal'>,
    Omit<RequestInit, 'priority' | 'signal'>,
    Pick<AnswerOptions, 'mayGet' | 'memoryBytes'> {
  /** The most time that the answer takes: 5 by default. */
  seconds?: number | undefined;
  /** `high` and `auto` mean `foreground`, and `low` means `background`. */
  priority?: Priority | 'high' | 'low' | 'auto' | undefined;
  signal?: AbortSignal | null | undefined;
}

export interface ValueOptions extends RequestOptions {
  /** The distances to give: `['dtz', 'dtm']` by default. With none, DTZ is still read where the clock needs it. */
  metrics?: readonly Metric[] | undefined;
  /** `true` by default. Without the 50-move rule, cursed wins are wins. */
  rule50?: boolean | undefined;
}

export interface ProbeOptions extends ValueOptions {
  /** With too many men, give the moves that are known, and `unknown` unless they decide the result. */
  partial?: boolean | undefined;
  /** Called with the position's category as soon as that is known, before distances and moves. */
  onVerdict?: ((verdict: Verdict) => void) | undefined;
}

export interface Dtm50ProbeOptions extends Omit<ProbeOptions, 'metrics'> {
  /** `dtm50` is the plies to mate under the 50-move rule, with the FEN's clock. No table holds it: it is worked out. */
  metrics?: readonly (Metric | 'dtm50')[] | undefined;
}

/** For `solve`, and for all that is written on top of it. */
export interface AnswerOptions extends RequestOptions {
  /** Counted from the call: 30 by default. When they are up, it answers with what it has proved. */
  seconds?: number | undefined;
  /** `true` by default. Without the 50-move rule, the only results are a win, a draw and a loss. */
  rule50?: boolean | undefined;
  /** The most that a proof, its kept slices and its tables take together: 512 MiB by default. */
  memoryBytes?: number | undefined;
  /**
   * Says whether these whole tables may be built or fetched for their distances. By default `isQuick` decides. A plan
   * for DTZ alone may come before the complete one.
   */
  mayGet?: ((plan: Plan, isComplete: boolean) => boolean | Promise<boolean>) | undefined;
  /** With `true`, `seconds` count only the proof, and not the wait for tables or for the proofs of other calls. */
  waitForTurn?: boolean | undefined;
  /** Sources to leave out. Without `mirror`, nothing is downloaded unless `mayGet` agrees. */
  without?: readonly ('mirror' | 'proof')[] | undefined;
}

export interface BestMoveOptions extends AnswerOptions, Pick<ValueOptions, 'metrics'> {
  /** `perfect` by default. `testing` keeps the result too, and leaves the other side ways to go wrong. */
  style?: 'perfect' | 'testing' | undefined;
  /** The FENs of the game so far. A position that would occur for the third time is a draw. */
  history?: readonly string[] | undefined;
  seed?: number | undefined;
}

export type Finish = 'verdict' | 'quick' | 'bound' | 'play' | 'exact';

export interface SolveOptions extends BestMoveOptions {
  /** The distances to look up: `['dtz', 'dtm']` by default. Whole tables are got only if this or `mayGet` is given. */
  metrics?: readonly Metric[] | undefined;
  /** `all` by default. With `best` it stops at the result and one move that keeps it. A list names moves in SAN or UCI. */
  moves?: 'all' | 'best' | readonly string[] | undefined;
  /** How much is done after the verdict, for the distance to mate and for good play. The default goes by the other options. */
  finish?: Finish | undefined;
  assume?: Assumptions | undefined;
  /** Called with the first state, and again whenever a bound on a result or on a distance tightens. */
  onBounds?: ((solution: Solution) => void) | undefined;
  /** Called whenever tables have answered, in the shape of a probe, and with whether that has all the `metrics`. */
  onAnswer?: ((answer: Answer, isComplete: boolean) => void) | undefined;
  /** Called when a proof ends, with what it was spent on, the largest share first. */
  onWork?: ((work: Work[]) => void) | undefined;
}

export interface HeatmapOptions extends AnswerOptions, Pick<ValueOptions, 'metrics'> {
  /** Called with the map so far, whenever more of it is known. */
  onBounds?: ((map: Heatmap) => void) | undefined;
}

export interface ExplainOptions extends AnswerOptions {
  /** The parts that are wanted beside the result. By default they all are. */
  topics?: readonly Topic[] | undefined;
  /** Only these moves, in SAN or UCI, are looked at for `mistakes`. */
  moves?: readonly string[] | undefined;
  /** With `true`, the diagrams of a pawn ending may take all the time, and not only a share of that of its proof. */
  thorough?: boolean | undefined;
  /** Called with the explanation so far, whenever more of it is proved. */
  onBounds?: ((explanation: Explanation) => void) | undefined;
}

export interface HintOptions extends RequestOptions, Pick<SolveOptions, 'rule50' | 'memoryBytes'> {
  /**
   * A UCI engine. Under Node it is a program, or a list of a program and its arguments: `stockfish` by default.
   * In a browser it is the URL of a worker's script on the page's origin, and has no default.
   */
  engine?: string | URL | readonly string[] | undefined;
  /** How long the engine thinks: 2 by default. */
  seconds?: number | undefined;
  /** How long the position is solved before that: 2 by default. */
  solveSeconds?: number | undefined;
  /** What `solve` has given for this position. It is then not solved again. */
  solution?: Solution | undefined;
}

/** Each is a handicap for one side, which loses if it breaks it. Men are named by their squares, such as `e4`. */
export interface Assumptions {
  /** Each of these men stays on the given squares or on its own. */
  confine?: { man: string; squares: string[] }[] | undefined;
  /** These men do not move. */
  still?: string[] | undefined;
  /** Losing one of these men loses the game. */
  keep?: string[] | undefined;
  /** These sides lose if the other side promotes. */
  preventPromotion?: Side[] | undefined;
}

export interface MainlineOptions extends AnswerOptions {
  /** The distance that both sides play for: `dtm` by default. */
  metric?: DistanceMetric | undefined;
}

export interface Dtm50MainlineOptions extends Omit<MainlineOptions, 'metric'> {
  /** With `dtm50` it is the quickest mate that the 50-move rule allows, and a game that the rule draws has no line. */
  metric?: DistanceMetric | 'dtm50' | undefined;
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

/** For every call that reads PGN. */
export interface PgnOptions {
  /** A label that `TextDecoder` knows, such as `windows-1251`. Without it, the encoding is recognised. */
  encoding?: string | undefined;
  /** Hears what the owner of the file should know, such as that its encoding was a guess. */
  onWarning?: ((warning: PgnWarning) => void) | undefined;
}

export interface ReadGamesOptions extends CancelOptions, PgnOptions {
  /** Where a game with no FEN tag starts. By default that is the initial position. */
  fen?: string | undefined;
}

export interface AnnotateOptions extends RequestOptions, PgnOptions {
  rule50?: boolean | undefined;
  /** Positions with more men are passed over. By default 5, or 7 when Syzygy files have been added. */
  men?: number | undefined;
}

export interface ReviewOptions extends AnnotateOptions {
  /** The most time that solving takes for one game: 5 by default. With 0, only tables are used. */
  seconds?: number | undefined;
  /** Positions with more men are solved, and not looked up. By default 4, or as for `annotate` with no time to solve or with Syzygy files. */
  men?: number | undefined;
  /** Reviews only the games of this player. The others are copied into the annotated PGN as they are. */
  player?: string | undefined;
}

export interface StudyOptions extends RequestOptions, PgnOptions, Pick<AnswerOptions, 'memoryBytes'> {
  /** The most time for one study: 30 by default. What is not proved by then is reported as open. */
  seconds?: number | undefined;
  /** By default taken from the PGN. */
  aim?: Aim | undefined;
  /** The side that solves the study. By default it is taken from the PGN, or worked out from the position. */
  side?: Side | undefined;
  /** The aim is to mate in at most this many moves. By default that is taken from the Stipulation tag or a comment. */
  mateIn?: number | undefined;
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
