import type { ComponentChildren } from 'preact';
import type { Answer } from '../../index.js';
import type { Mark } from '../marks.js';
import type { Settings } from '../settings.js';
import { rows, summary } from '../solving/views.js';
import { fullAnswer, type Step } from '../step.js';
import type { TextName } from '../texts/english.js';
import type { Summary, Wording } from '../texts/wording.js';
import { movesTo } from '../tree.js';
import { answerRows, Line, Moves } from '../view/moves.js';
import { bestMoveOf, type Explore } from './explore.js';

const MOST_ARROWS = 3;

const ICONS = {
  start: 'M6 5v14M18 5l-7 7 7 7',
  back: 'M15 5l-7 7 7 7',
  forward: 'M9 5l7 7-7 7',
  playBest: 'M12 3.5l2.6 5.6 6 .8-4.4 4.2 1.1 6-5.3-2.9-5.3 2.9 1.1-6L3.4 9.9l6-.8z',
  playLine: 'M7 4.5v15L19 12z',
  stopLine: 'M8 5v14M16 5v14',
  flip: 'M8 20V5L4 9M16 4v15l4-4',
} satisfies Partial<Record<TextName, string>>;

/** Whether neither a table nor a proof will ever say anything of a step. */
const isOutOfReach = ({ position, solution }: Step): boolean =>
  !!position.uncovered && solution?.stopped === 'too-complex';

/** The answer of the tables, unless it is a proof that knows how far the mate is. */
function shownAnswer(step: Step): Answer | undefined {
  const answer = fullAnswer(step);
  return answer?.dtm === null && step.solution?.mateWithin && step.solution.moves.length > 1 ? undefined : answer;
}

export function exploreVerdict({ step }: Explore, settings: Settings, wording: Wording): Summary | undefined {
  if (!step) return undefined;
  const [{ turn, halfmoves }, answer] = [step.position, shownAnswer(step)];
  if (answer) return wording.verdict(answer, turn, settings, settings.rule50 ? 100 - halfmoves : Infinity);
  const proved = step.solution && summary(step.solution, turn, wording);
  return proved ?? (isOutOfReach(step) ? wording.result('unknown', turn) : undefined);
}

/** Arrows for the best moves, unless there are so many that they would say nothing. */
export function exploreMarks({ step }: Explore, { metric }: Settings): Mark[] {
  const answer = step && shownAnswer(step);
  if (!answer) {
    const best = step?.solution?.category === 'win' && bestMoveOf(step);
    return best ? [{ squares: best, brush: 'green' }] : [];
  }
  // The quickest way to reset the clock may give a piece away, so without the mate the choice is left to `solve`.
  const chosen = answer.category === 'win' && answer.dtm === null && metric === 'dtm' && bestMoveOf(step);
  if (chosen) return [{ squares: chosen, brush: 'green' }];
  const best = answer.moves.filter(({ note }) => note === '!');
  const shown = best.length <= MOST_ARROWS ? best : best.slice(0, answer.category === 'draw' ? 0 : 1);
  return shown.map(({ uci }, index) => ({ squares: uci, brush: index ? 'paleGreen' : 'green' }));
}

interface Props {
  game: Explore;
  settings: Settings;
  wording: Wording;
  flip(): void;
  point(uci: string | undefined): void;
  children: ComponentChildren;
}

export function ExplorePanel({ game, settings, wording, flip, point, children }: Props) {
  const { step, line, ply, root, chapter, Variations } = game;
  const answer = step && shownAnswer(step);
  const hasBest = !!step && !!bestMoveOf(step);
  const control = (name: keyof typeof ICONS, enabled: boolean, action: () => unknown) => (
    <button
      type="button"
      part="control"
      aria-label={wording.say(name)}
      title={wording.say(name)}
      aria-disabled={!enabled}
      onClick={() => enabled && action()}
    >
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={ICONS[name]} />
      </svg>
    </button>
  );
  const tree = Variations && root && (
    <Variations
      root={root}
      current={step?.node}
      isLesson={!!chapter}
      wording={wording}
      choose={(node) => game.goToLine(movesTo(node))}
    />
  );
  const moves =
    tree || (line.length > 1 && <Line line={line} ply={ply} wording={wording} goTo={(to) => game.goTo(to)} />);
  return (
    <>
      <div class="controls" part="controls">
        {control('start', ply > 0, () => game.goTo(0))}
        {control('back', ply > 0, () => game.back())}
        {control('forward', ply + 1 < line.length, () => game.goTo(ply + 1))}
        {control('playBest', hasBest, () => game.playBest())}
        {control(game.playing ? 'stopLine' : 'playLine', hasBest || game.playing, () => game.playLine(!game.playing))}
        {control('flip', true, flip)}
      </div>
      {children}
      {chapter && moves}
      {step && !answer && isOutOfReach(step) && (
        <p class="notice" part="notice">
          {wording.error('too-many-men', step.position.uncovered ?? '')}
        </p>
      )}
      <Moves
        key={step}
        moves={
          answer ? answerRows(answer.moves, settings, wording) : step?.solution ? rows(step.solution, wording) : []
        }
        wording={wording}
        play={(uci) => game.play(uci)}
        point={point}
      />
      {!chapter && moves}
    </>
  );
}
