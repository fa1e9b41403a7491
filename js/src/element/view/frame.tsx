import type { Controller } from '../controller.js';
import { Explore } from '../explore.js';
import { Practice } from '../practice.js';
import type { Summary } from '../wording.js';
import { opposite } from '../wording.js';
import { describeBoard, Labels, Promotion } from './board.js';
import { ExplorePanel, exploreMarks, exploreVerdict } from './explore-panel.js';
import type { Mark } from './ground.js';
import { FaultNotice, Heading, SupplyNotice } from './notices.js';
import { feedback, PracticePanel, practiceMarks, practiceVerdict } from './practice-panel.js';

export function marksOf({ game, pointed, labels }: Controller): Mark[] {
  if (game instanceof Practice) return practiceMarks(game);
  if (!(game instanceof Explore) || labels.length) return [];
  if (!pointed || pointed.step !== game.step) return exploreMarks(game);
  const others = exploreMarks(game).filter(({ squares }) => squares.slice(0, 4) !== pointed.uci.slice(0, 4));
  return [...others, { squares: pointed.uci, brush: 'blue' }];
}

function verdictOf({ game, settings, wording }: Controller): Summary | undefined {
  if (game instanceof Practice) return practiceVerdict(game, settings, wording);
  return game instanceof Explore ? exploreVerdict(game, settings, wording) : undefined;
}

/** What a screen reader says as things change. */
function announcement(controller: Controller, verdict: Summary | undefined): string {
  const { game, wording, supply } = controller;
  if (!game?.step || !controller.engaged) return '';
  const { move, position, end } = game.step;
  const parts = move ? [wording.about(opposite(position.turn), 'played', { move: wording.san(move.san) })] : [];
  if (verdict && (game instanceof Explore || !move || end)) parts.push(`${verdict.headline}.`);
  if (game instanceof Practice && game.goal) {
    const { text, more } = feedback(game, wording);
    parts.push(text, more ?? '');
  }
  if (supply.status && 'offer' in supply.status)
    parts.push(wording.say(game.step.answer ? 'needsDistances' : 'needsTables'));
  return parts.join(' ').trim();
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

function Panel({ controller }: { controller: Controller }) {
  const { game, settings, wording, supply } = controller;
  const step = game?.step;
  const verdict = verdictOf(controller);
  const warnings = controller.warnings.map((fault) => <FaultNotice key={fault} fault={fault} wording={wording} />);
  const notices = (
    <>
      {warnings}
      {game?.fault && <FaultNotice fault={game.fault} fen={step ? undefined : settings.fen} wording={wording} />}
      {supply.status && <SupplyNotice status={supply.status} answered={!!step?.answer} wording={wording} />}
    </>
  );
  const pending: Summary = step
    ? { headline: wording.about(step.position.turn, 'toMove'), side: step.position.turn }
    : { headline: wording.say(game?.fault ? 'noPosition' : 'loading') };
  return (
    <div class="panel" part="panel">
      <Heading verdict={verdict ?? pending} />
      {!step && notices}
      {step && game instanceof Explore && (
        <ExplorePanel
          game={game}
          settings={settings}
          wording={wording}
          waiting={!!supply.status || !!game.fault}
          flip={() => controller.flip()}
          point={(uci) => controller.point(uci)}
        >
          {notices}
        </ExplorePanel>
      )}
      {step && game instanceof Practice && (
        <PracticePanel game={game} wording={wording} restart={() => controller.restart()}>
          {notices}
        </PracticePanel>
      )}
      {step && (game instanceof Explore || verdict) && <MoveEntry controller={controller} />}
      <slot />
    </div>
  );
}

/** The whole of a board, as a function of its controller. Chessground fills `.squares`. */
export function Frame({ controller }: { controller: Controller }) {
  const { game, settings, wording, labels, orientation, promoting } = controller;
  const step = game?.step;
  return (
    <div class={`root ${settings.theme}`}>
      <div class="frame" part="frame" tabIndex={-1}>
        <div class="board" part="board">
          <div class="squares cg-wrap" role="img" aria-label={describeBoard(step, wording)} />
          {labels.length > 0 && <Labels labels={labels} step={step} orientation={orientation} />}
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
        <Panel controller={controller} />
      </div>
    </div>
  );
}
