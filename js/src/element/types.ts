import type {
  Answer,
  Assumptions,
  Category,
  GameOver,
  GameTree,
  LegalMove,
  Metric,
  Progress,
  Side,
  Solution,
} from '../index.js';
import type { Texts } from './texts/english.js';

export type Mode = 'explore' | 'practice';
export type Goal = 'win' | 'draw';
export type Theme = 'auto' | 'light' | 'dark';

/** What the `explain` attribute draws. `zone` is that of the defender's king. */
export type Explained = 'key-squares' | 'corresponding' | 'zone' | 'white-zone' | 'black-zone';

/** A square that is tinted and captioned, as in a heat map or in a book's diagram. */
export interface SquareLabel {
  square: string;
  /** A few characters. Always shown as text. */
  text: string;
  /** Chooses a colour and a pattern, so that no two tones differ by hue alone. `white` and `black` are discs. */
  tone: 'win' | 'cursed-win' | 'draw' | 'blessed-loss' | 'loss' | 'plain' | 'green' | 'red' | 'blue' | 'yellow' | Side;
}

export type EndReason = GameOver | 'repetition';

/** The `detail` of each event. All of them bubble and cross shadow roots. */
export interface BoardEvents {
  /** The board shows another position, for whatever reason. */
  'endgame-position': { fen: string; ply: number };
  /** More is known about the position shown: once for the verdict, again with distances. */
  'endgame-answer': { fen: string; answer: Answer; complete: boolean };
  /** More has been proved about a position that the stored tables do not answer. */
  'endgame-solution': { fen: string; solution: Solution };
  /** In `explore`, a variation has been promoted or deleted. */
  'endgame-tree': null;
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
  /** In `practice`, a mistake or a hint has been counted. It comes at once, while `endgame-mistake` may take a moment. */
  'endgame-score': { mistakes: number; hints: number };
  /** In `practice`, the game is over by the rules of chess. */
  'endgame-end': {
    success: boolean;
    reason: EndReason;
    goal: Goal;
    moves: number;
    mistakes: number;
    hints: number;
  };
  /** In `practice`, the exercise is over: the game has ended, or `reason` is `task` and the task is met or failed. */
  'endgame-done': Omit<BoardEvents['endgame-end'], 'reason'> & {
    reason: EndReason | 'task';
    task: string | null;
    /** The chapter of the lesson, counted from 1. */
    chapter: number | null;
    /** Whether the judgement of the moves rests on the `assume` attribute. */
    assumed: boolean;
  };
  'endgame-progress': Progress;
  /** `code` is that of a `TablebaseError`, `impossible-goal`, `author-mistake` or `invalid-attribute`. */
  'endgame-error': { code: string; message: string };
  /** The board has been turned round, and has this side at the bottom. */
  'endgame-flip': { orientation: Side };
  /** A square was clicked or touched. */
  'endgame-select': { square: string };
}

export type BoardEventMap = { [Name in keyof BoardEvents]: CustomEvent<BoardEvents[Name]> };

/** `<endgame-board>`. The properties down to `seed` mirror attributes, and all of them are live. */
export interface EndgameBoard extends HTMLElement {
  /** The starting position. Playing moves does not change it: see `position`. */
  fen: string;
  mode: Mode;
  /** Shows the men, arrows and marked squares and nothing else. Without `explain` it loads no WebAssembly. */
  diagram: boolean;
  /** A lesson as PGN text. */
  pgn: string | undefined;
  /** The URL of a lesson's PGN. */
  src: string | undefined;
  /** Which game of the PGN is shown, counted from 1. */
  chapter: number;
  /** Arrows such as `Ge2e4,Rd1d8`. They belong to the position that is shown when they are set. */
  get arrows(): string;
  set arrows(arrows: string | readonly string[]);
  /** Marked squares such as `Ge4,Rd5`, which belong to a position in the same way. */
  get squares(): string;
  set squares(squares: string | readonly string[]);
  /** Draws proved key squares, corresponding squares or a zone, in whichever position is shown. */
  explain: Explained | undefined;
  /** In `practice`: the FENs of the game before the exercise, with commas between them. They count for repetitions. */
  get history(): string;
  set history(history: string | readonly string[]);
  /** What ends the exercise: `move`, `promote`, `material`, `mate`, `mate 3`, `hold 10`, or `reach` and an ending or FEN. */
  task: string | undefined;
  /** What the solver may assume. The men are named by their squares in `fen`. The attribute takes JSON. */
  assume: Assumptions | undefined;
  /** Without one: White in `explore`, the pupil's side in `practice`. */
  orientation: Side | undefined;
  /** Without one, it is taken from the position. */
  goal: Goal | undefined;
  hideGoal: boolean;
  /** `wdl` shows results with no distances. Best play then follows DTZ. */
  metric: Metric;
  /** Shows DTZ beside the distance that `metric` names. */
  showDtz: boolean;
  /** Shows the panel alone, for a page that has a board of its own. */
  hideBoard: boolean;
  rule50: boolean;
  mirror: string | undefined;
  theme: Theme;
  /** Starts costly builds and downloads without asking first. */
  acceptCost: boolean;
  /** Fixes the opponent's choices. Without one, they differ at every attempt. */
  seed: number | undefined;

  /** Replaces texts of this board. The attribute takes the same as JSON. */
  texts: Partial<Texts>;
  /** Numbered and coloured squares, which stay as moves are played. The attribute takes a list like `Wc4:1, Gd6`. */
  get labels(): readonly SquareLabel[];
  set labels(labels: string | readonly SquareLabel[]);

  /** The titles of the lesson's chapters, once its PGN has been read. */
  readonly chapters: readonly string[];
  /** The FEN of the position shown, once it has been read. */
  readonly position: string | undefined;
  /** What is known so far about the position shown. */
  readonly answer: Answer | undefined;
  /** What has been proved so far about the position shown, where the board had to solve it. */
  readonly solution: Solution | undefined;
  /** `assume` as it applies to the position shown, with each man named by the square on which it now stands. */
  readonly assumptions: Assumptions | undefined;
  /** Every move from the start, including those that `back` has stepped over. */
  readonly line: readonly LegalMove[];
  /** How many moves of `line` lead to the position shown. */
  readonly ply: number;
  /** In `explore`: every move and variation, in the form that `readGames` gives. `line` is one way through it. */
  readonly tree: GameTree | undefined;

  /** Plays a move in SAN or UCI as the person would. Resolves to whether it was played. */
  play(move: string): Promise<boolean>;
  /**
   * Replaces the line and its variations by these moves from the start. In `explore` it shows the given ply. In
   * `practice` it takes up the exercise after the moves, which are not judged and must leave the pupil to move.
   */
  setLine(moves: readonly string[], ply?: number): Promise<boolean>;
  /** In `explore`: shows the position after these moves from the start. New ones are added to the tree. */
  goToLine(moves: readonly string[]): Promise<boolean>;
  /** In `explore`: replaces the tree by a game from `readGames`, and shows its first position. */
  setTree(game: GameTree): Promise<boolean>;
  /** In `explore`: makes the moves that lead to the position shown the main line. */
  promoteVariation(): void;
  /** In `explore`: deletes the move shown and all that follows it. At the start it deletes every move. */
  deleteMove(): Promise<boolean>;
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
  /** The position shown as a picture for print, with its labels and the author's marks. */
  picture(format?: 'svg' | 'png'): Promise<Blob>;
}

/** The attributes of a board and the listeners for its events, as JSX writes them. */
export type BoardAttributes = {
  fen?: string | undefined;
  mode?: Mode | undefined;
  diagram?: boolean | undefined;
  pgn?: string | undefined;
  src?: string | undefined;
  chapter?: number | undefined;
  arrows?: string | undefined;
  squares?: string | undefined;
  explain?: Explained | undefined;
  history?: string | undefined;
  task?: string | undefined;
  assume?: string | Assumptions | undefined;
  orientation?: Side | undefined;
  goal?: Goal | undefined;
  'hide-goal'?: boolean | undefined;
  metric?: Metric | undefined;
  'show-dtz'?: boolean | undefined;
  'hide-board'?: boolean | undefined;
  /** React leaves out an attribute that is `false` when it renders on a server, so write `"false"` there. */
  rule50?: boolean | 'true' | 'false' | undefined;
  mirror?: string | undefined;
  theme?: Theme | undefined;
  'accept-cost'?: boolean | undefined;
  seed?: number | undefined;
  texts?: string | Partial<Texts> | undefined;
  labels?: string | readonly SquareLabel[] | undefined;
} & { [Name in keyof BoardEventMap as `on${Name}`]?: ((event: BoardEventMap[Name]) => void) | undefined };

declare global {
  interface HTMLElementTagNameMap {
    'endgame-board': EndgameBoard;
  }
  // eslint-disable-next-line @typescript-eslint/no-empty-object-type -- merged into the DOM's own map
  interface GlobalEventHandlersEventMap extends BoardEventMap {}
}
