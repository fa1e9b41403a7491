import type { ComponentChildren } from 'preact';
import { type Explore, provedBest } from '../explore.js';
import type { Mark } from '../marks.js';
import type { Settings } from '../settings.js';
import { fullAnswer } from '../step.js';
import type { TextName } from '../texts/english.js';
import { movesTo } from '../tree.js';
import type { Summary, Wording } from '../wording.js';
import { answerRows, Line, Moves } from './moves.js';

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

/** The solution of the position shown, unless the tables have more to say. */
function solutionOf({ step }: Explore) {
  const solution = step?.solution;
  if (!solution || fullAnswer(step)) return undefined;
  return solution.stopped === 'too-complex' && step.answer ? undefined : solution;
}

export function exploreVerdict(game: Explore, settings: Settings, wording: Wording): Summary | undefined {
  const { step, solver } = game;
  const solution = solutionOf(game);
  const proved = solution && step && solver?.views.summary(solution, step.position.turn, wording);
  const verdict = step?.answer ?? step?.verdict;
  // "Not in the tables" is no verdict while the solver may yet find one.
  if (proved || (verdict?.category === 'unknown' && step?.solution?.stopped !== 'too-complex' && solver)) return proved;
  if (!step || !verdict) return undefined;
  const { turn, halfmoves } = step.position;
  return wording.verdict(verdict, turn, settings, settings.rule50 ? 100 - halfmoves : Infinity);
}

/** Arrows for the best moves, unless there are so many that they would say nothing. */
export function exploreMarks(game: Explore): Mark[] {
  const { step } = game;
  if (step && solutionOf(game)) {
    const best = step.solution?.category === 'win' && provedBest(step);
    return best ? [{ squares: best, brush: 'green' }] : [];
  }
  const best = step?.answer?.moves.filter(({ note, outcome }) => note === '!' && outcome !== 'unknown') ?? [];
  const shown =
    best.length <= MOST_ARROWS
      ? best
      : best.slice(0, (step?.complete || step?.hasDtz) && step.answer?.category !== 'draw' ? 1 : 0);
  return shown.map(({ uci }, index) => ({ squares: uci, brush: index ? 'paleGreen' : 'green' }));
}

interface Props {
  game: Explore;
  settings: Settings;
  wording: Wording;
  /** Whether the board is waiting for tables. */
  waiting: boolean;
  flip(): void;
  point(uci: string | undefined): void;
  children: ComponentChildren;
}

export function ExplorePanel({ game, settings, wording, waiting, flip, point, children }: Props) {
  const { step, line, ply, root, chapter, solver, Variations } = game;
  const solution = solutionOf(game);
  const hasAnswer = (!waiting || !!step?.hasDtz) && step?.answer?.moves[0]?.outcome !== 'unknown';
  const hasBest = !!step?.position.moves.length && (solution ? !!provedBest(step) : hasAnswer);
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
      {step?.answer?.category === 'unknown' &&
        step.position.uncovered &&
        (!solver || step.solution?.stopped === 'too-complex') && (
          <p class="notice" part="notice">
            {wording.error('too-many-men', step.position.uncovered)}
          </p>
        )}
      <Moves
        key={step}
        moves={
          solution && solver
            ? solver.views.rows(solution, wording)
            : answerRows(step?.answer?.moves ?? [], settings, wording)
        }
        wording={wording}
        play={(uci) => game.play(uci)}
        point={point}
      />
      {!chapter && moves}
    </>
  );
}
