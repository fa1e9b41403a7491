import type { CostStatus } from '../solving/cost-gate.js';
import type { BoardError, Summary, Wording } from '../texts/wording.js';

/** With `isLive`, a screen reader says each new verdict. That is otherwise left to the board. */
export function Heading({ verdict, isLive }: { verdict: Summary; isLive: boolean }) {
  return (
    <div class="verdict" part="verdict" aria-live={isLive ? 'polite' : undefined}>
      <span class={`disc ${verdict.side ?? ''}`} />
      <div>
        <p class="headline" part="headline">
          {verdict.headline}
        </p>
        {verdict.detail && <p class="detail">{verdict.detail}</p>}
      </div>
    </div>
  );
}

interface ButtonProps {
  label: string;
  primary?: boolean;
  /** A disabled button keeps the focus, which the `disabled` attribute would drop. */
  enabled?: boolean;
  action(): void;
}

export function Button({ label, primary, enabled = true, action }: ButtonProps) {
  return (
    <button
      type="button"
      class={primary ? 'button primary' : 'button'}
      part={primary ? 'button primary' : 'button'}
      aria-disabled={!enabled}
      onClick={() => enabled && action()}
    >
      {label}
    </button>
  );
}

export function ErrorNotice({
  error,
  fen,
  wording,
}: {
  error: BoardError;
  fen?: string | undefined;
  wording: Wording;
}) {
  return (
    <div class="notice bad" part="error" role="alert">
      <strong>{error.message(wording)}</strong>
      {fen && <code>{fen.length > 120 ? `${fen.slice(0, 120)}…` : fen}</code>}
      {error.retry && <Button label={wording.say('retry')} action={error.retry} />}
    </div>
  );
}

/** What tables would cost, or how far they have come. `answered` if only distances are missing. */
export function CostNotice({ status, answered, wording }: { status: CostStatus; answered: boolean; wording: Wording }) {
  if ('offer' in status) {
    return (
      <div class="notice" part="cost">
        <p>{wording.say(answered ? 'needsDistances' : 'needsTables')}</p>
        <Button primary label={wording.cost(status.offer)} action={status.accept} />
      </div>
    );
  }
  const { table, phase, fraction, secondsLeft, bytesDone, bytesTotal, waitingFor } = status.progress;
  const percent = Math.round(fraction * 100);
  const sizes = { done: wording.size(bytesDone), total: wording.size(bytesTotal) };
  return (
    <div class="notice" part="progress">
      <p>{wording.say('progress', { table, phase: wording.say(waitingFor ? 'waitingForMirror' : phase, sizes) })}</p>
      <div class="bar" role="progressbar" aria-label={wording.say('progressBar')} aria-valuenow={percent}>
        <div style={{ width: `${percent}%` }} />
      </div>
      <div class="row">
        <span class="detail">{wording.say('timeLeft', { time: wording.time(secondsLeft) })}</span>
        <Button label={wording.say('cancel')} action={status.cancel} />
      </div>
    </div>
  );
}
