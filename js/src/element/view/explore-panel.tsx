import type { ComponentChildren } from 'preact';
import type { Explore } from '../explore.js';
import type { Settings } from '../settings.js';
import type { TextName } from '../texts.js';
import type { Summary, Wording } from '../wording.js';
import type { Mark } from './ground.js';
import { Line, Moves } from './moves.js';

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

export function exploreVerdict({ step }: Explore, settings: Settings, wording: Wording): Summary | undefined {
  const verdict = step?.answer ?? step?.verdict;
  if (!step || !verdict) return undefined;
  const { turn, halfmoves } = step.position;
  return wording.verdict(verdict, turn, settings.metric, settings.rule50 ? 100 - halfmoves : Infinity);
}

/** Arrows for the best moves, unless there are so many that they would say nothing. */
export function exploreMarks({ step }: Explore): Mark[] {
  const best = step?.answer?.moves.filter(({ note, outcome }) => note === '!' && outcome !== 'unknown') ?? [];
  const shown =
    best.length <= MOST_ARROWS ? best : best.slice(0, step?.complete && step.answer?.category !== 'draw' ? 1 : 0);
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
  const { step, line, ply } = game;
  const hasBest = !!step?.position.moves.length && !waiting && step.answer?.moves[0]?.outcome !== 'unknown';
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
      {step?.answer?.category === 'unknown' && step.position.uncovered && (
        <p class="notice" part="notice">
          {wording.error('too-many-men', step.position.uncovered)}
        </p>
      )}
      <Moves
        key={step}
        moves={step?.answer?.moves ?? []}
        metric={settings.metric}
        wording={wording}
        play={(uci) => game.play(uci)}
        point={point}
      />
      {line.length > 1 && <Line line={line} ply={ply} wording={wording} goTo={(to) => game.goTo(to)} />}
    </>
  );
}
