import type { Answer, Category, DistanceMetric, GameOver, LegalMove, Progress, Side } from '../index.js';
import type { Texts } from './texts.js';

export type Mode = 'explore' | 'practice';
export type Goal = 'win' | 'draw';
export type Theme = 'auto' | 'light' | 'dark';

/** A square tinted and captioned by the host, as in a heat map. */
export interface SquareLabel {
  square: string;
  /** A few characters. Always shown as text. */
  text: string;
  /** Chooses a colour and a pattern, so that no two tones differ by hue alone. */
  tone: 'win' | 'cursed-win' | 'draw' | 'blessed-loss' | 'loss' | 'plain';
}

export type EndReason = GameOver | 'repetition';

/** The `detail` of each event. All of them bubble and cross shadow roots. */
export interface BoardEvents {
  /** The board shows another position, for whatever reason. */
  'endgame-position': { fen: string; ply: number };
  /** More is known about the position shown: once for the verdict, again with distances. */
  'endgame-answer': { fen: string; answer: Answer; complete: boolean };
  'endgame-move': LegalMove & { by: 'player' | 'tablebase' };
  /** Follows the `endgame-move` of a move that gives the goal away. */
  'endgame-mistake': LegalMove & {
    /** What the move leaves the pupil with. */
    outcome: Category;
    /** Best play after it, in SAN. */
    refutation: string[];
    /** The moves that would have kept the goal, in SAN. */
    better: string[];
  };
  'endgame-end': {
    success: boolean;
    reason: EndReason;
    goal: Goal;
    moves: number;
    mistakes: number;
    hints: number;
  };
  'endgame-progress': Progress;
  /** `code` is that of a `TablebaseError`, `impossible-goal` or `invalid-attribute`. */
  'endgame-error': { code: string; message: string };
  /** A square was clicked or touched. */
  'endgame-select': { square: string };
}

export type BoardEventMap = { [Name in keyof BoardEvents]: CustomEvent<BoardEvents[Name]> };

/** `<endgame-board>`. The properties down to `seed` mirror attributes, and all of them are live. */
export interface EndgameBoard extends HTMLElement {
  /** The starting position. Playing moves does not change it: see `position`. */
  fen: string;
  mode: Mode;
  /** Without one: White in `explore`, the pupil's side in `practice`. */
  orientation: Side | undefined;
  /** Without one, it is taken from the position. */
  goal: Goal | undefined;
  hideGoal: boolean;
  metric: DistanceMetric;
  rule50: boolean;
  mirror: string | undefined;
  theme: Theme;
  /** Starts costly builds and downloads without asking first. */
  acceptCost: boolean;
  /** Fixes the opponent's choices. Without one, they differ at every attempt. */
  seed: number | undefined;

  /** Replaces texts of this board. The attribute takes the same as JSON. */
  texts: Partial<Texts>;
  labels: readonly SquareLabel[];

  /** The FEN of the position shown, once it has been read. */
  readonly position: string | undefined;
  /** What is known so far about the position shown. */
  readonly answer: Answer | undefined;
  /** Every move from the start, including those that `back` has stepped over. */
  readonly line: readonly LegalMove[];
  /** How many moves of `line` lead to the position shown. */
  readonly ply: number;

  /** Plays a move in SAN or UCI as the person would. Resolves to whether it was played. */
  play(move: string): Promise<boolean>;
  /** In `explore`: replaces the line by these moves from the start, and shows the given ply. */
  setLine(moves: readonly string[], ply?: number): Promise<boolean>;
  /** In `explore`: plays the best move. */
  playBest(): Promise<boolean>;
  /** In `explore`: starts or stops playing the best line, a move at a time. */
  playLine(on?: boolean): void;
  /** In `explore`: shows the position after so many moves of `line`. */
  goTo(ply: number): void;
  /** One ply back in `explore`; in `practice`, takes back the pupil's last move. */
  back(): void;
  forward(): void;
  /** In `practice`: shows the piece, then at a second call the move. */
  hint(): void;
  /** Returns to the starting position and forgets the line and the score. */
  restart(): void;
  flip(): void;
}

declare global {
  interface HTMLElementTagNameMap {
    'endgame-board': EndgameBoard;
  }
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- merged into the DOM's own map
  interface GlobalEventHandlersEventMap extends BoardEventMap {}
}
