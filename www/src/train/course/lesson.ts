export type Goal = 'win' | 'draw';

/** One position of the course. The pupil plays the side to move. */
export interface Lesson {
  /** Names the lesson in links and in stored progress, so it never changes. */
  id: string;
  title: string;
  fen: string;
  goal: Goal;
  /** The idea to look for. */
  idea: string;
}

export interface Chapter {
  title: string;
  summary: string;
  lessons: Lesson[];
}
