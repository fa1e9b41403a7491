import type { Chapter, Lesson } from './lesson';
import { mates } from './mates';
import { minors } from './minors';
import { pawnPlay } from './pawn-play';
import { pawns } from './pawns';
import { queens } from './queens';
import { rookPlay } from './rook-play';
import { rooks } from './rooks';
import { squares } from './squares';

export const chapters: Chapter[] = [mates, pawns, pawnPlay, squares, queens, rooks, rookPlay, minors];
export const lessons: Lesson[] = chapters.flatMap((chapter) => chapter.lessons);
