// What the methods give. Most of these types are generated from the Rust ones.
import type {
  EndingKind,
  Exercise,
  Finding,
  FindingKind,
  LegalMove,
  NamedMove,
  Review,
  Answer as RustAnswer,
  Heatmap as RustHeatmap,
  MoveAnswer as RustMoveAnswer,
  Side,
  Solution,
  SolvedMove,
  Stopped,
  StudyReport,
  Verdict,
  Verification,
  Wdl,
} from '../wasm/threaded/tablebase.js';
import type { TablebaseError } from './errors.js';

export type {
  Aim,
  Alternative,
  AlternativeKind,
  Category,
  Description,
  EndingKind,
  Exercise,
  Explanation,
  FailingMove,
  Finding,
  FindingKind,
  Found,
  GameError,
  GameOver,
  GameTree,
  HeatmapSquare,
  KeySquares,
  LegalMove,
  Mismatch,
  NamedMove,
  NumberedSquares,
  OnlyMove,
  Outcome,
  PgnTag,
  PgnWarning,
  Reason,
  ReasonKind,
  Refutation,
  Review,
  ReviewedPosition,
  ReviewStatus,
  Side,
  Solution,
  SolvedMove,
  Stage,
  StartPosition,
  Stopped,
  StudyMove,
  StudyReport,
  Topic,
  TreeMove,
  Variation,
  Verdict,
  Wdl,
  Work,
  Zone,
  Zones,
  Zugzwang,
  ZugzwangKind,
} from '../wasm/threaded/tablebase.js';

interface WithDtm50 {
  /** Plies to mate under the 50-move rule, if `dtm50` was asked for. It is 0 where the rule draws the game. */
  dtm50?: number | null;
}

/** A move. `fen`, `category` and the distances are those of the position after it, so a winning move says `loss`. */
export interface MoveAnswer extends RustMoveAnswer, WithDtm50 {}

export interface Answer extends RustAnswer, WithDtm50 {
  /** Every legal move, best first. */
  moves: MoveAnswer[];
}

/** A move, with the FEN and the distances of the position after it, as far as a table gives them. */
export interface MainlineMove extends LegalMove, Pick<Verdict, 'dtz' | 'precise_dtz' | 'dtm' | 'dtc'>, WithDtm50 {}

export interface Mainline extends Pick<Verdict, 'dtz' | 'precise_dtz'> {
  /** Empty in a draw. */
  mainline: MainlineMove[];
  /** The side that mates at the end of the line. */
  winner: 'w' | 'b' | null;
  /** Why the line is cut short, or `null` if it is whole. */
  stopped: Stopped | null;
}

export interface Heatmap extends RustHeatmap {
  /** Why some squares are not exact, or `null` if all are. */
  stopped: Stopped | null;
}

/** Foreground work starts first, and interrupts a long background build. */
export type Priority = 'foreground' | 'background';

/** `analysing` is the work that follows once the tables are there: verifying, searching, annotating. */
export type Phase = 'waiting' | 'downloading' | 'solving' | 'compressing' | 'storing' | 'analysing';

/** How far a call has come. `fraction` starts again from 0 when it turns to further tables, or to analysing. */
export interface Progress {
  /** The table being worked on. It is empty while `solve` works on its position. */
  table: string;
  phase: Phase;
  /** Of the whole request, from 0 to 1. */
  fraction: number;
  /** Of the whole request. */
  secondsLeft: number;
  tablesDone: number;
  tablesTotal: number;
  /** Bytes downloaded so far, of all that the request has to download. */
  bytesDone: number;
  bytesTotal: number;
  /** Set while the mirror is silent, or while a call with `waitForNetwork` is paused. */
  waitingFor?: 'mirror' | 'network' | undefined;
}

export interface PlannedTable {
  table: string;
  action: 'build' | 'fetch';
  bytes: number;
  seconds: number;
}

/** What it takes to get some tables. */
export interface Plan {
  /** The tables that are not stored, each after those it is built from. */
  missing: PlannedTable[];
  /** Storage that they take. */
  bytes: number;
  /** The share of `bytes` that comes over the network. */
  downloadBytes: number;
  /** The memory that the largest step reserves. It is a guess only as far as its inputs are still to be built. */
  memory: number;
  seconds: number;
}

export interface StoredTable {
  table: string;
  ending: string;
  metric: string;
  bytes: number;
  origin: 'built' | 'fetched' | 'imported';
  /** The mirror's address without its query, or the name of the imported file. It is `null` if built, or not known. */
  source: string | null;
  /** Milliseconds since 1970. */
  lastUsed: number;
  pinned: boolean;
}

/** A table of which only the pages that were read from a mirror are kept. */
export interface PartialTable {
  table: string;
  bytes: number;
  /** The size of the whole table. */
  tableBytes: number;
  /** The mirror's address without its query, or `null` if that is not known. */
  source: string | null;
}

export interface StorageInfo {
  kind: 'indexeddb' | 'folder' | 'memory';
  usedBytes: number;
  /** `null` if there is no limit. */
  budgetBytes: number | null;
  /** What the browser allows the whole site, if it says. */
  quotaBytes: number | null;
  /** Whether the tables are safe from the browser's own clean-ups. */
  persistent: boolean;
  /** What the user should know of the store: that tables are kept in memory only, or that a list of them is lost. */
  notice: string | null;
  /** Absent if there are none. They count in `usedBytes`, and are not in `list()`. */
  partial?: PartialTable[];
  /** The tables that are pinned but not stored. Absent if there are none. */
  missingPins?: string[];
}

/** One build or download in the queue. */
export interface QueuedJob {
  tables: string[];
  action: 'build' | 'fetch';
  priority: Priority;
  phase: Exclude<Phase, 'analysing'>;
  fraction: number;
  secondsLeft: number;
}

/** For one side to move, how many positions are won and lost in each number of plies, and how many are drawn. */
export interface Histogram {
  win: Record<number, number>;
  loss: Record<number, number>;
  draw: number;
}

export interface LongestPosition {
  fen: string;
  /** Negative if the side to move loses. */
  plies: number;
}

/** White is the side named first. */
export interface Stats {
  white: Histogram;
  black: Histogram;
  /** The longest win and loss of each side to move, longest first. In DTZ, both the clean and the cursed. */
  longest: LongestPosition[];
}

export interface VerifyReport extends Omit<Verification, 'metrics'> {
  ending: string;
  /** Whether nothing was amiss: no value was wrong, and no file was damaged. */
  ok: boolean;
  /** The tables whose files were damaged. Each has been got again, and the counts are those of the new copies. */
  damaged: string[];
  /** The tables that held the wrong values. They may be of a smaller ending, which this one leads to. */
  wrong: Pick<StoredTable, 'table' | 'origin' | 'source'>[];
  /** Every table that was removed: the wrong ones, and those that were built from them. Their pins stay. */
  removed: string[];
  /** What was amiss and what was done about it, in sentences, or `null`. */
  message: string | null;
}

/** A finding of `annotate`, which is always about a move. */
export interface Mistake extends Finding {
  move: string;
  san: string;
  uci: string;
  best: NamedMove;
}

export interface GameReview extends Review {
  mistakes: Mistake[];
}

export interface Annotation {
  games: GameReview[];
  /** Every game, with the marks added to what it had. */
  pgn: string;
}

/** How a player did in one family of endings. */
export interface EndingRecord {
  ending: EndingKind;
  games: number;
  /** The points that the first known position of that family was worth to the player, summed over the games. */
  worth: number;
  /** The points that the player scored in those games. */
  scored: number;
  mistakes: number;
}

export interface ReviewFilter {
  /** Words of a name, in any order and case. Only this player's games and mistakes are kept. */
  player?: string | undefined;
  /** A family such as `rook`, or men such as `KRPvKR`, with either side first. */
  ending?: string | undefined;
  kinds?: readonly FindingKind[] | undefined;
}

export interface ReviewSelection {
  /** The games that pass the filter, each with only the mistakes that do. */
  games: Review[];
  /** It is empty unless the filter names a player. */
  record: EndingRecord[];
  /** Those mistakes as positions to train on, with the ones that teach most first. */
  exercises: Exercise[];
}

export interface ReviewedGames {
  readonly games: Review[];
  /** The whole file, with the reviews written in. */
  readonly pgn: string;
  /** Picks from the games at once, without reviewing them again. */
  select(filter?: ReviewFilter): ReviewSelection;
}

/** One study of a file: its report, or why it could not be checked. `number` counts from 1. */
export type CheckedStudy =
  { number: number; report: StudyReport; error: null } | { number: number; report: null; error: TablebaseError };

/** A proved limit of a result, with the position's clock applied. */
export type Bound = Wdl;

/** A move to play: the proved best one if there is one, and otherwise an engine's choice. */
export interface Hint {
  /** What is proved. The engine has no part in it. */
  solution: Solution;
  /** With its proved bounds. It is `null` if there is no legal move, or with a `notice`. */
  move: SolvedMove | null;
  /** `null` if the move is proved to be best, so that no engine was started. */
  estimate: Estimate | null;
  /** If no move is proved to be best and no engine is installed, this says what to install. */
  notice: string | null;
}

/** An engine's opinion. None of it is proved, not even a mate. */
export interface Estimate {
  /** The engine's name, as it gives it. */
  engine: string;
  /** For the side to move: centipawns, or moves to mate, which are negative for the side that is mated. */
  score: { cp: number } | { mate: number } | null;
  depth: number;
  /** The play that the engine expects, starting with its move. */
  line: LegalMove[];
  /** The moves that it chose from, in UCI. Each of the others is proved to be no better than one of these. */
  searched: string[];
}

/** Endings unpacked in memory. It answers at once, on the calling thread. */
export interface Bitbase {
  /** Those asked for, and those that an en passant capture leads to. */
  readonly endings: readonly string[];
  /** The memory that it holds. */
  readonly bytes: number;
  wdl(fen: string): Wdl;
  /**
   * The same without parsing. `men` holds a square and a piece for each man, kings included: `[4, 6, 60, 14]` is
   * Ke1 against Ke8. Squares run from a1 = 0, b1 = 1 to h8 = 63. White's P, N, B, R, Q and K are 1 to 6, and
   * Black's are 9 to 14. `enPassant` is the square behind a pawn that has just moved by two.
   */
  probe(men: ArrayLike<number>, turn: Side, enPassant?: number): Wdl;
  /** Gives the memory back. */
  close(): void;
}
