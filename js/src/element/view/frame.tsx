import type { Controller } from '../controller.js';
import { Explore } from '../explore/explore.js';
import { ExplorePanel, exploreMarks, exploreVerdict } from '../explore/panel.js';
import type { Mark } from '../marks.js';
import { placementIn } from '../men.js';
import { feedback, PracticePanel, practiceMarks, practiceVerdict } from '../practice/panel.js';
import { Practice } from '../practice/practice.js';
import { mayProve } from '../shared.js';
import { SolveNotice, statusText } from '../solving/views.js';
import { fullAnswer } from '../step.js';
import type { Summary } from '../texts/wording.js';
import { opposite } from '../texts/wording.js';
import { describeBoard, Labels, Promotion } from './board.js';
import { CostNotice, ErrorNotice, Heading } from './notices.js';

/** The arrows and rings to draw. The arrows for the best moves give way to the author's marks and to labels. */
export function marksOf({ game, pointed, shownLabels: labels, authorMarks, settings }: Controller): Mark[] {
  if (game instanceof Practice) return [...authorMarks, ...practiceMarks(game)];
  if (!(game instanceof Explore) || labels.length) return authorMarks;
  const marks = authorMarks.length ? authorMarks : exploreMarks(game, settings);
  if (!pointed || pointed.step !== game.step) return marks;
  const others = marks.filter(({ squares }) => squares.slice(0, 4) !== pointed.uci.slice(0, 4));
  return [...others, { squares: pointed.uci, brush: 'blue' }];
}

function verdictOf({ game, settings, wording }: Controller): Summary | undefined {
  if (game instanceof Practice) return practiceVerdict(game, settings, wording);
  return game instanceof Explore ? exploreVerdict(game, settings, wording) : undefined;
}

/** Whether tables are wanted only for their distances, because the result is known or the solver is finding it. */
function needsOnlyDistances({ game }: Controller): boolean {
  const { step, solver } = game ?? {};
  const hasGivenUp = !!solver?.status && 'stopped' in solver.status;
  return !!(step?.answer || step?.solution?.exact || (mayProve() && !hasGivenUp));
}

/** What a screen reader says as things change. */
function announcement(controller: Controller, verdict: Summary | undefined): string {
  const { game, wording, gate } = controller;
  if (!game?.step || !controller.engaged) return '';
  const { move, position, end, node } = game.step;
  const parts = move ? [wording.about(opposite(position.turn), 'played', { move: wording.san(move.san) })] : [];
  if (verdict && (game instanceof Explore || !move || end)) parts.push(`${verdict.headline}.`);
  if (game instanceof Practice && game.goal) {
    const { text, why, more } = feedback(game, wording);
    parts.push(text, more ?? '', why ?? '', ...(game.lesson?.views.remarks(game, wording) ?? []));
  } else
    parts.push(
      game.step.isZugzwang ? wording.about(position.turn, 'zugzwang') : '',
      node?.preface ?? '',
      node?.comment ?? '',
    );
  if (gate.status && 'offer' in gate.status)
    parts.push(wording.say(needsOnlyDistances(controller) ? 'needsDistances' : 'needsTables'));
  const { solver } = game;
  if (solver.status && 'stopped' in solver.status) parts.push(statusText(solver.status, wording));
  return parts.filter(Boolean).join(' ');
}

function MoveEntry({ controller }: { controller: Controller }) {
  const { wording, refusal, game } = controller;
  const refused = refusal?.step === game?.step ? refusal?.text : undefined;
  const submit = async (event: KeyboardEvent & { currentTarget: HTMLInputElement }) => {
    const input = event.currentTarget;
    const text = input.value.trim();
    if (event.key !== 'Enter' || event.isComposing || !text) return;
    // Cleared at once, since a quick typist starts the next move before this one is read.
    input.value = '';
    if (!(await controller.type(text)) && !input.value) {
      input.value = text;
      input.select();
    }
  };
  return (
    <div class="entry" part="entry">
      <p id="refusal" role="alert">
        {refused}
      </p>
      <input
        part="input"
        aria-label={wording.say('typeMove')}
        aria-describedby="refusal"
        aria-invalid={!!refused}
        placeholder={wording.say('typeMove')}
        maxLength={16}
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        enterkeyhint="go"
        onKeyDown={submit}
      />
    </div>
  );
}

interface Props {
  controller: Controller;
  /** Whether the element's children are shown. They are not if they are the text of a PGN. */
  hasCaption: boolean;
}

function Warnings({ controller: { game, warnings, wording } }: { controller: Controller }) {
  const mistakes = (game?.chapter && game.lesson?.mistakesIn(game.chapter)) ?? [];
  return (
    <>
      {[...warnings, ...mistakes].map((error) => (
        <ErrorNotice key={error} error={error} wording={wording} />
      ))}
    </>
  );
}

/** Says in words what `explain` draws. Without that attribute it only tells of a zugzwang. */
function Legend({ controller: { follower, drawing, game, wording } }: { controller: Controller }) {
  const step = game?.step;
  const own = step?.isZugzwang ? [wording.about(step.position.turn, 'zugzwang')] : [];
  const sentences = drawing === follower.drawing ? (drawing?.legend(wording) ?? own) : [];
  return sentences.length === 0 ? null : (
    <p class="legend" part="legend">
      {sentences.join(' ')}
    </p>
  );
}

function Panel({ controller, hasCaption }: Props) {
  const { game, settings, wording, gate } = controller;
  const step = game?.step;
  const verdict = verdictOf(controller);
  const { lesson } = controller;
  const solver = game?.solver;
  const hasNextChapter = settings.chapter < (lesson?.chapters.length ?? 0);
  const notices = (
    <>
      <Warnings controller={controller} />
      <Legend controller={controller} />
      {game?.error && <ErrorNotice error={game.error} fen={step ? undefined : settings.fen} wording={wording} />}
      {solver?.status && step && !fullAnswer(step) && <SolveNotice status={solver.status} wording={wording} />}
      {gate.status && <CostNotice status={gate.status} answered={needsOnlyDistances(controller)} wording={wording} />}
    </>
  );
  const pending: Summary = step
    ? { headline: wording.about(step.position.turn, 'toMove'), side: step.position.turn }
    : { headline: wording.say(game?.error ? 'noPosition' : 'loading') };
  return (
    <div class="panel" part="panel">
      {lesson && (
        <lesson.views.Chapters
          chapters={lesson.chapters}
          current={settings.chapter}
          wording={wording}
          choose={(chapter) => controller.showChapter(chapter)}
        />
      )}
      <Heading verdict={verdict ?? pending} isLive={settings.hideBoard} />
      {!step && notices}
      {step && game instanceof Explore && (
        <ExplorePanel
          game={game}
          settings={settings}
          wording={wording}
          flip={() => controller.flip()}
          point={(uci) => controller.point(uci)}
        >
          {notices}
        </ExplorePanel>
      )}
      {step && game instanceof Practice && (
        <PracticePanel
          game={game}
          wording={wording}
          restart={() => controller.restart()}
          next={hasNextChapter ? () => controller.showChapter(settings.chapter + 1) : undefined}
        >
          {notices}
        </PracticePanel>
      )}
      {step && (game instanceof Explore || verdict || !game?.error) && <MoveEntry controller={controller} />}
      {hasCaption && <slot />}
    </div>
  );
}

function Board({ controller }: { controller: Controller }) {
  const { game, settings, wording, shownLabels: labels, orientation, promoting } = controller;
  const step = game?.step;
  const fen = step?.position.fen ?? placementIn(settings.fen) ?? '';
  return (
    <div class="board" part="board">
      <div class="squares cg-wrap" role="img" aria-label={describeBoard(controller)} />
      {labels.length > 0 && <Labels labels={labels} fen={fen} orientation={orientation} wording={wording} />}
      <div class="overlay">
        <slot name="overlay" />
      </div>
      {promoting && step && (
        <Promotion side={step.position.turn} wording={wording} choose={(letter) => controller.promote(letter)} />
      )}
      <p class="unseen" role="status">
        {announcement(controller, verdictOf(controller))}
      </p>
    </div>
  );
}

/** Draws the whole element from its controller, except for the men: chessground draws those into `.squares`. */
export function Frame({ controller, hasCaption }: Props) {
  const { settings } = controller;
  return (
    <>
      <div class="sizer" />
      <div class={`root ${settings.theme}`}>
        <div class={settings.diagram ? 'frame diagram' : 'frame'} part="frame" tabIndex={-1}>
          {(settings.diagram || !settings.hideBoard) && <Board controller={controller} />}
          {settings.diagram ? (
            <div class="caption" part="caption">
              <Warnings controller={controller} />
              <slot />
              <Legend controller={controller} />
            </div>
          ) : (
            <Panel controller={controller} hasCaption={hasCaption} />
          )}
        </div>
      </div>
    </>
  );
}
