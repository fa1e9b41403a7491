import type { Step } from '../step.js';
import type { Wording } from '../texts/wording.js';
import type { Chapter } from './chapter.js';

interface ChaptersProps {
  chapters: Chapter[];
  /** The chapter shown, counted from 1. */
  current: number;
  wording: Wording;
  choose(chapter: number): void;
}

export function Chapters({ chapters, current, wording, choose }: ChaptersProps) {
  if (chapters.length < 2) return null;
  return (
    <select
      part="chapters"
      aria-label={wording.say('chapter')}
      value={current}
      onChange={(event) => choose(Number(event.currentTarget.value))}
    >
      {chapters.map((chapter, index) => (
        <option key={chapter} value={index + 1}>
          {index + 1}. {chapter.game.title}
        </option>
      ))}
    </select>
  );
}

/** What the remarks need to know of an exercise. */
interface Exercise {
  line: Step[];
  ply: number;
  pupilToMove: boolean;
  mistake: object | undefined;
  result: object | undefined;
}

/** What the author says of the pupil's last move and of the reply, or of the starting position before any move. */
export function remarks(game: Exercise, wording: Wording): string[] {
  const { line, ply, mistake, pupilToMove } = game;
  const first = line[0]?.node;
  const recent = line.slice(pupilToMove ? Math.max(0, ply - 1) : ply);
  const nodes = ply ? recent.map(({ node }) => node) : [first?.parent, first];
  const texts = nodes.flatMap((node) => [node?.preface, node?.comment]);
  const own = line[ply - Number(pupilToMove)];
  const leftLine = own && !own.node && line[line.indexOf(own) - 1]?.node?.children.length;
  if (leftLine && own.kept && !mistake && !game.result) texts.push(wording.say('leftLesson'));
  return texts.filter((text): text is string => !!text);
}

export function Remarks({ game, wording }: { game: Exercise; wording: Wording }) {
  return (
    <>
      {remarks(game, wording).map((text) => (
        <p key={text} class="remark" part="comment">
          {text}
        </p>
      ))}
    </>
  );
}
