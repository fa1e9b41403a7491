import type { Chapter, Lesson } from './lesson';
import { mates } from './mates';
import { minors } from './minors';
import { pawns } from './pawns';
import { queens } from './queens';
import { rooks } from './rooks';

export const chapters: Chapter[] = [mates, pawns, queens, rooks, minors];
export const lessons: Lesson[] = chapters.flatMap((chapter) => chapter.lessons);
