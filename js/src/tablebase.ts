import type * as Takes from './options.js';
import type * as Gives from './results.js';

/** Perfect answers for chess endings, from tables that it builds, fetches and keeps. */
export interface Tablebase {
  /** How many threads a build really has. */
  readonly threads: number;
  /** The most WebAssembly memory that a build or an analysis has taken so far. */
  readonly peakMemoryBytes: number;

  /** The best that can be told of a position and its moves in so many seconds, from tables or by a proof. */
  solve(fen: string, options?: Takes.SolveOptions): Promise<Gives.Solution>;
  /** Looks a position and every move up in tables, which it gets if need be, in the shape of the Lichess API. */
  probe(fen: string, options?: Takes.Dtm50ProbeOptions): Promise<Gives.Answer>;
  /** The proved best move or, where none is proved, a UCI engine's choice among the moves that may be best. */
  hint(fen: string, options?: Takes.HintOptions): Promise<Gives.Hint>;
  /** The class alone, with the clock at zero. */
  wdl(fen: string, options?: Takes.RequestOptions): Promise<Gives.Wdl>;
  /** Best play by both sides, to the end of the game. */
  mainline(fen: string, options?: Takes.Dtm50MainlineOptions): Promise<Gives.Mainline>;
  /** The same line as a PGN game. */
  mainlinePgn(fen: string, options?: Takes.Dtm50MainlineOptions): Promise<string>;
  /** A move that keeps the result, or `null` if there is no legal move. */
  bestMove(fen: string, options?: Takes.BestMoveOptions): Promise<Gives.MoveAnswer | null>;
  /** The result with the man on `square` moved to each of the 64 squares. */
  heatmap(fen: string, square: string, options?: Takes.HeatmapOptions): Promise<Gives.Heatmap>;
  /** Why a position has its result: zugzwang, key squares, corresponding squares, zones, and why moves fail. */
  explain(fen: string, options?: Takes.ExplainOptions): Promise<Gives.Explanation>;
  /** Answers a `/standard?fen=` or `/standard/mainline?fen=` URL as the Lichess server would. */
  fetch(url: string | URL | Request, options?: Takes.FetchOptions): Promise<Response>;
  /** Unpacks endings into memory, for engines. */
  bitbase(endings: Takes.Endings, options?: Takes.RequestOptions): Promise<Gives.Bitbase>;

  /** What the rules say of a position with any number of men. It needs no table. */
  describe(fen: string): Promise<Gives.Description>;
  /** The legal move that someone typed in SAN or UCI, however loosely, or `null`. It needs no table. */
  parseMove(fen: string, text: string): Promise<Gives.LegalMove | null>;
  /** The canonical names of some endings, or of those in a set. */
  endings(names: Takes.Endings): Promise<string[]>;

  /** How many positions have each distance, and the longest. The metric is DTZ by default. */
  stats(ending: string, options?: Takes.MetricOptions): Promise<Gives.Stats>;
  /** Checks that stored values follow from the values after each legal move, and removes the tables that are wrong. */
  verify(ending: string, options?: Takes.VerifyOptions): Promise<Gives.VerifyReport>;
  /** Every mutual zugzwang, once for each symmetry class. */
  zugzwangs(ending: string, options?: Takes.RequestOptions): AsyncGenerator<Gives.Zugzwang, void>;
  search(ending: string, filter?: Takes.SearchOptions): AsyncGenerator<Gives.Found, void>;
  /** A random position that passes the filter, or `null` if the ending has none. */
  sample(ending: string, filter?: Takes.SampleOptions): Promise<Gives.Found | null>;
  /** A `.npy` file with one value for each position of one side to move. */
  exportFlat(ending: string, options?: Takes.FlatOptions): Promise<File>;

  /** What `annotate` would have to get. */
  planPgn(pgn: Takes.PgnSource, options?: Takes.AnnotateOptions): Promise<Gives.Plan>;
  /** Marks each move that changed the result of a game. */
  annotate(pgn: Takes.PgnSource, options?: Takes.AnnotateOptions): Promise<Gives.Annotation>;
  /** Says what each game's ending was worth and where it turned, solving as far back as the time allows. */
  review(pgn: Takes.PgnSource, options?: Takes.ReviewOptions): Promise<Gives.ReviewedGames>;
  /** Where each game of a PGN starts. It needs no table. */
  startPositions(pgn: Takes.PgnSource, options?: Takes.PgnOptions): Promise<Gives.StartPosition[]>;
  /** Each game of a PGN with all its variations and comments. It needs no table. */
  readGames(pgn: Takes.PgnSource, options?: Takes.ReadGamesOptions): Promise<Gives.GameTree[]>;
  /** Whether a study is sound, with its cooks and duals. */
  checkStudy(pgn: Takes.PgnSource, options?: Takes.StudyOptions): Promise<Gives.StudyReport>;
  /** The same for each study of a file in turn. */
  checkStudies(
    pgn: Takes.PgnSource,
    options?: Omit<Takes.StudyOptions, 'game'>,
  ): AsyncGenerator<Gives.CheckedStudy, void>;

  /** What `ensure` would have to get for these endings, or `probe` for this FEN, and what that costs. */
  plan(subject: Takes.Endings, options?: Takes.PlanOptions): Promise<Gives.Plan>;
  /** Gets the tables of these endings and of all that they lead to, or those that `probe` reads for this FEN. */
  ensure(subject: Takes.Endings, options?: Takes.EnsureOptions): Promise<void>;
  list(): Promise<Gives.StoredTable[]>;
  /** Removes the tables of these endings, by default in every metric, pinned or not. */
  remove(endings: Takes.Endings, options?: Takes.MetricsOptions): Promise<void>;
  /** Keeps these endings, and all that they lead to, from being evicted. */
  pin(endings: Takes.Endings, options?: Takes.MetricsOptions): Promise<void>;
  unpin(endings: Takes.Endings, options?: Takes.MetricsOptions): Promise<void>;
  /** One file with the stored tables of these endings and of all that they lead to, or with every stored table. */
  export(endings?: Takes.Endings): Promise<Blob>;
  /** The same file as a stream, which holds little of it in memory. */
  exportStream(endings?: Takes.Endings, options?: Takes.CancelOptions): ReadableStream<Uint8Array>;
  /** Stores the tables of an exported file, and names them. */
  import(file: Blob | ArrayBuffer | Uint8Array, options?: Takes.CancelOptions): Promise<string[]>;
  /** Reads these Syzygy files in place from now on, and names them. A bad one is skipped with a warning. */
  addSyzygy(files: Takes.SyzygyFiles, options?: Takes.WarningOptions): Promise<string[]>;
  setMirror(url: string | URL | undefined): void;
  /** The names of the tables that the mirror has now. It fails if there is no mirror, or it cannot be read. */
  mirrorTables(options?: Takes.CancelOptions): Promise<string[]>;
  storage(): Promise<Gives.StorageInfo>;
  /** The builds and downloads that are running or waiting. */
  queue(): Gives.QueuedJob[];
  /** Ends the job that has this table in hand. Every call that waits for it rejects with an `AbortError`. */
  cancel(table: string): void;
  /** Hears of changes to `queue()`, until the returned function is called. */
  onQueue(listener: () => void): () => void;
  /** Hears of tables that were added or removed, here or in another tab. None are named if only pins or pages changed. */
  onChange(listener: (tables: string[]) => void): () => void;

  /** Cancels every call, stores what was finished, and ends the workers. */
  close(): Promise<void>;
}
