// What the methods give. Most of these types are generated from the Rust ones.
import type { Category, GameReview, Side, Verification } from '../wasm/threaded/tablebase.js';
import type { Progress as Supply, Phase as SupplyPhase } from './library/types.js';

export type {
  Aim,
  Alternative,
  AlternativeKind,
  Answer,
  Category,
  Description,
  Found,
  GameError,
  GameOver,
  GameReview,
  Heatmap,
  HeatmapSquare,
  LegalMove,
  Mainline,
  MainlineMove,
  Mismatch,
  Mistake,
  MoveAnswer,
  NamedMove,
  Outcome,
  PgnTag,
  Refutation,
  ReviewedPosition,
  Side,
  StartPosition,
  StudyMove,
  StudyReport,
  Verdict,
  Zugzwang,
  ZugzwangKind,
} from '../wasm/threaded/tablebase.js';
export type { Plan, PlannedTable, QueuedJob, StorageInfo, StoredTable } from './library/types.js';

/** `analysing` is the work that follows once the tables are there: verifying, searching, annotating. */
export type Phase = SupplyPhase | 'analysing';

/** How far a call has come. `fraction` starts again from 0 when it turns to further tables, or to analysing. */
export interface Progress extends Omit<Supply, 'phase'> {
  phase: Phase;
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

export interface VerifyReport extends Verification {
  ending: string;
  /** Whether no value was wrong. */
  ok: boolean;
}

export interface Annotation {
  games: GameReview[];
  /** Every game, with the marks added to what it had. */
  pgn: string;
}

/** The five classes, with the clock at zero. */
export type Wdl = Extract<Category, 'win' | 'cursed-win' | 'draw' | 'blessed-loss' | 'loss'>;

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
