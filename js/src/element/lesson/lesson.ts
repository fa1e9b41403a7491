// A lesson is a PGN with comments and variations. This part of the board is loaded when a board first has one.
import { TablebaseError } from '../../index.js';
import type { Settings } from '../settings.js';
import { sharedTablebase } from '../shared.js';
import { type Range, reversed } from '../solving/points.js';
import { type BoardError, numbered } from '../texts/wording.js';
import { descendantsOf, type MoveNode } from '../tree.js';
import { type Chapter, chapterOf } from './chapter.js';
import * as views from './views.js';

/** What is proved of a position for the side to move, at no cost that the visitor would have to agree to. */
export type Rate = (fen: string) => Promise<Range>;

async function download(url: string): Promise<Blob> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return await response.blob();
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : cause;
    throw new TablebaseError('network', `Could not load the lesson ${url}: ${reason}.`, { cause });
  }
}

/** Whether the author shows this move as a wrong one: by a `?`, or by explaining it as a side line. */
const isShownAsWrong = (node: MoveNode): boolean =>
  /^\?/.test(node.glyph ?? '') || (node !== node.parent?.children[0] && !!(node.comment || node.preface));

export class Lesson {
  /** The views come with the lesson, so that a board without one does not download them. */
  readonly views = views;
  readonly chapters: Chapter[];
  /** The author's moves that give the result away, as far as they have been found. */
  readonly #mistakes = new Map<Chapter, BoardError[]>();
  readonly #checked = new Set<MoveNode>();

  private constructor(chapters: Chapter[]) {
    this.chapters = chapters;
  }

  static async load({ pgn, src, fen }: Settings): Promise<Lesson> {
    const tablebase = await sharedTablebase();
    // Comments alone are no game, until a tag gives them a position.
    const start =
      fen && /^(\{[^}]*\}\s*)+$/.test(pgn?.trim() ?? '') ? `[FEN "${(await tablebase.describe(fen)).fen}"]\n` : '';
    const source = pgn === undefined ? await download(src ?? '') : start + pgn;
    const games = await tablebase.readGames(source, { fen: fen || undefined });
    return new Lesson(games.map(chapterOf));
  }

  mistakesIn(chapter: Chapter): BoardError[] {
    return this.#mistakes.get(chapter) ?? [];
  }

  /** Reports each move of the chapter that is proved to give the result away. A later call skips what is decided. */
  async check(chapter: Chapter, rate: Rate, report: (mistake: BoardError) => void): Promise<void> {
    const ranges = new Map<MoveNode, Range>();
    const rangeAt = async (node: MoveNode): Promise<Range> => {
      const range = ranges.get(node) ?? (await rate(node.fen));
      ranges.set(node, range);
      return range;
    };
    for (const node of descendantsOf(chapter.root)) {
      const { parent, move } = node;
      if (!parent || !move || this.#checked.has(node) || isShownAsWrong(node)) continue;
      const [before, after] = [await rangeAt(parent), reversed(await rangeAt(node))];
      if (this.#checked.has(node)) continue;
      const givesAway = after.most < before.least;
      if (givesAway || after.least >= before.most) this.#checked.add(node);
      if (!givesAway) continue;
      const mistake: BoardError = {
        code: 'author-mistake',
        message: (wording) => wording.say('authorMistake', { move: numbered(parent.fen, wording.san(move.san), true) }),
      };
      this.#mistakes.set(chapter, [...this.mistakesIn(chapter), mistake]);
      report(mistake);
    }
  }
}
