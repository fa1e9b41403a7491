// Tables know nothing of a game's past, so a move that they call a win may allow a third repetition.
//
// Best play never returns to a position, since each move shortens the distance. So it can only draw by reaching a
// position that the game has already had twice. These are few, and a short search steers round them.
import type { Answer, Description, MoveAnswer } from '../../node.js';
import { FIFTY_MOVES, repetitionKey } from '../../util/rules.js';
import type { Deadline } from '../answers/deadline.js';

/** How many of our moves the search looks at. */
const DEEPEST = 3;

export interface Lookups {
  describe(fen: string): Promise<Description>;
  /** `undefined` if no table answers. */
  probe(fen: string): Promise<Answer | undefined>;
}

/** Plies to mate, if the 50-move rule cannot come first. */
export function pliesToMate({ fen, dtm, checkmate, category }: Answer | MoveAnswer): number | undefined {
  if (checkmate) return 0;
  if (!dtm || (category !== 'win' && category !== 'loss')) return undefined;
  return Math.abs(dtm) + Number(fen.split(' ')[4]) <= FIFTY_MOVES ? Math.abs(dtm) : undefined;
}

export class Repetitions {
  private constructor(
    private readonly lookups: Lookups,
    /** The positions that would now occur for the third time. */
    private readonly drawing: ReadonlySet<string>,
    /** None of them that is won is nearer to mate than this. */
    private readonly nearestMate: number,
  ) {}

  static async of(recent: readonly string[], lookups: Lookups): Promise<Repetitions> {
    const keys = recent.map(repetitionKey);
    const drawing = new Set(keys.filter((key, i) => keys.indexOf(key) < i));
    let nearestMate = Infinity;
    for (const key of drawing) {
      const answer = await lookups.probe(key);
      if (answer?.category !== 'draw') nearestMate = Math.min(nearestMate, Math.abs(answer?.dtm ?? 0));
    }
    return new Repetitions(lookups, drawing, nearestMate);
  }

  get isPossible(): boolean {
    return this.drawing.size > 0;
  }

  isThird(move: { fen: string }): boolean {
    return this.drawing.has(repetitionKey(move.fen));
  }

  /** Whether the quickest mate from here on is sure to pass no position for the third time. */
  isClear(move: MoveAnswer): boolean {
    return !this.isPossible || move.zeroing || move.checkmate || (pliesToMate(move) ?? Infinity) < this.nearestMate;
  }

  /** Whether the opponent can force a third repetition after this winning move, as far as there is time to see. */
  async spoils(move: MoveAnswer, deadline: Deadline): Promise<boolean> {
    for (let depth = 1; depth <= DEEPEST; depth++) if (await this.spoilsWithin(move, depth, deadline)) return true;
    return false;
  }

  private async spoilsWithin(move: MoveAnswer, depth: number, deadline: Deadline): Promise<boolean> {
    if (this.isClear(move)) return false;
    if (this.isThird(move)) return true;
    const { moves: replies } = await this.lookups.describe(move.fen);
    if (replies.some((reply) => this.isThird(reply))) return true;
    for (const reply of depth > 1 ? replies : []) {
      if (deadline.secondsLeft === 0) return false;
      const answer = await this.lookups.probe(reply.fen);
      if (answer && !(await this.canWin(answer, depth - 1, deadline))) return true;
    }
    return false;
  }

  private async canWin({ moves }: Answer, depth: number, deadline: Deadline): Promise<boolean> {
    for (const move of moves) {
      if (move.outcome === 'unknown') return true;
      if (move.outcome.endsWith('win') && !(await this.spoilsWithin(move, depth, deadline))) return true;
    }
    return false;
  }
}
