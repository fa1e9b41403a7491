import type { Explained } from 'endgame-tablebase/element';

export type Goal = 'win' | 'draw';

/** One position of the course. The pupil plays the side to move. */
export interface Lesson {
  /** Names the lesson in links and in stored progress, so it never changes. */
  id: string;
  title: string;
  fen: string;
  goal: Goal;
  /** What ends the exercise, as the board's `task` attribute writes it. */
  task: string;
  /** The idea to look for. */
  idea: string;
  /** What the board draws while the pupil plays. */
  explain?: Explained;
  /**
   * The main line as PGN moves, with comments, and with `?` on the wrong ones. The opponent follows it. Lessons of
   * five men or more have one, since the solver that judges them has no distances by which to defend stubbornly.
   */
  line?: string;
}

export interface Chapter {
  title: string;
  summary: string;
  lessons: Lesson[];
}
