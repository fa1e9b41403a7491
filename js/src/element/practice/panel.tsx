import { read } from '@lichess-org/chessground/fen';
import type { Key } from '@lichess-org/chessground/types';
import type { ComponentChildren } from 'preact';
import type { Category } from '../../index.js';
import type { Mark } from '../marks.js';
import type { Settings } from '../settings.js';
import { fullAnswer } from '../step.js';
import type { TextName } from '../texts/english.js';
import { opposite, type Summary, type Wording } from '../texts/wording.js';
import { Line } from '../view/moves.js';
import { Button } from '../view/notices.js';
import type { Practice } from './practice.js';

const MISTAKES: Partial<Record<Category, TextName>> = {
  win: 'mistakeSlow',
  'cursed-win': 'mistakeFifty',
  loss: 'mistakeLoses',
};

export function practiceVerdict(game: Practice, settings: Settings, wording: Wording): Summary | undefined {
  const { goal, task, pupil, result, step } = game;
  if (!goal || !step) return undefined;
  if (result?.reason === 'task')
    return {
      headline: wording.assuming(game.isAssumed, wording.say(result.success ? 'taskDone' : 'taskFailed')),
      side: pupil,
    };
  if (result) return wording.ending(result.reason, step.position.turn);
  const text = settings.hideGoal ? 'goalHidden' : goal === 'win' ? 'goalWin' : 'goalDraw';
  return {
    headline: wording.assuming(game.isAssumed, wording.about(pupil, text)),
    detail: task?.describe(wording, game.line),
    side: pupil,
  };
}

export function practiceMarks({ mistake, hinted }: Practice): Mark[] {
  const reply = mistake?.refutation[0];
  if (reply) return [{ squares: reply.uci, brush: 'red' }];
  return hinted ? [{ squares: hinted.uci.slice(0, 2 * hinted.step), brush: 'green' }] : [];
}

export interface Feedback {
  tone: 'good' | 'bad' | '';
  text: string;
  /** Why a mistake fails. */
  why?: string | undefined;
  more?: string | undefined;
}

/** What the pupil is told about the state of play. */
export function feedback(game: Practice, wording: Wording): Feedback {
  const { mistake, result, hinted, step, pupil } = game;
  if (mistake) {
    const { outcome, refutation } = mistake;
    const text = MISTAKES[outcome] ?? 'mistakeWin';
    const line = refutation.map(({ san }) => wording.san(san)).join(' ');
    return {
      tone: 'bad',
      text: wording.assuming(
        game.isAssumed,
        wording.about(opposite(pupil), text, { move: wording.san(mistake.move.san) }),
      ),
      why: mistake.why?.legend(wording).join(' '),
      more: line && wording.say('refutation', { line }),
    };
  }
  if (result) {
    const praise = result.reason === 'task' ? 'wellDone' : result.reason === 'checkmate' ? 'won' : 'held';
    const more = wording.say('score', { moves: Math.ceil(game.ply / 2), ...game.score });
    return { tone: result.success ? 'good' : 'bad', text: wording.say(result.success ? praise : 'failed'), more };
  }
  const isWaiting = game.undecided || (game.isAheadOfProof && !game.pupilToMove);
  if (isWaiting) return { tone: '', text: wording.say('undecided', { move: wording.san(step?.move?.san ?? '') }) };
  // Tables answer too soon for that to be worth saying.
  const isInTables = game.line.slice(-2).some(fullAnswer);
  if (game.isAheadOfProof && !isInTables) return { tone: '', text: wording.say('proving') };
  if (hinted?.step === 2) return { tone: '', text: wording.say('hintMove', { move: wording.san(hinted.san) }) };
  if (hinted && step) {
    const square = hinted.uci.slice(0, 2) as Key;
    const piece = wording.say(read(step.position.fen).get(square)?.role ?? 'king');
    return { tone: '', text: wording.say('hintPiece', { piece, square }) };
  }
  return {
    tone: '',
    text: game.pupilToMove ? wording.say('yourMove') : wording.about(opposite(pupil), 'opponentMove'),
  };
}

interface Props {
  game: Practice;
  wording: Wording;
  restart(): void;
  /** Opens the next chapter, if there is one. */
  next: (() => void) | undefined;
  children: ComponentChildren;
}

export function PracticePanel({ game, wording, restart, next, children }: Props) {
  const { mistake, result, hinted, ply, lesson } = game;
  const goesOn = result?.success && next;
  if (!game.goal && ply === 0) return <>{children}</>;
  const { tone, text, why, more } = feedback(game, wording);
  return (
    <>
      {lesson && <lesson.views.Remarks game={game} wording={wording} />}
      <div class={`notice feedback ${tone}`} part="feedback">
        <p>{tone ? <strong>{text}</strong> : text}</p>
        {more && <p>{more}</p>}
        {why && <p part="reason">{why}</p>}
      </div>
      <div class="actions" part="controls">
        {goesOn ? (
          <Button primary label={wording.say('nextChapter')} action={goesOn} />
        ) : mistake || game.undecided ? (
          <Button label={wording.say('playOn')} enabled={!result} action={() => game.playOn()} />
        ) : (
          <Button label={wording.say(hinted ? 'showMove' : 'hint')} enabled={game.canHint} action={() => game.hint()} />
        )}
        <Button primary={!!mistake} label={wording.say('takeBack')} enabled={ply > 0} action={() => game.back()} />
        <Button
          primary={!!result && !mistake && !goesOn}
          label={wording.say('restart')}
          enabled={ply > 0}
          action={restart}
        />
      </div>
      {children}
      {ply > 0 && <Line line={game.line} ply={ply} wording={wording} />}
    </>
  );
}
