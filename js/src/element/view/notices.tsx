import type { Fault } from '../game.js';
import type { Status } from '../supply.js';
import type { Summary, Wording } from '../wording.js';

export function Heading({ verdict }: { verdict: Summary }) {
  return (
    <div class="verdict" part="verdict">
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

export function FaultNotice({ fault, fen, wording }: { fault: Fault; fen?: string | undefined; wording: Wording }) {
  return (
    <div class="notice bad" part="error" role="alert">
      <strong>{fault.message(wording)}</strong>
      {fen && <code>{fen.length > 120 ? `${fen.slice(0, 120)}…` : fen}</code>}
      {fault.retry && <Button label={wording.say('retry')} action={fault.retry} />}
    </div>
  );
}

/** What tables would cost, or how far they have come. `answered` if only distances are missing. */
export function SupplyNotice({ status, answered, wording }: { status: Status; answered: boolean; wording: Wording }) {
  if ('offer' in status) {
    return (
      <div class="notice" part="cost">
        <p>{wording.say(answered ? 'needsDistances' : 'needsTables')}</p>
        <Button primary label={wording.cost(status.offer)} action={status.accept} />
      </div>
    );
  }
  const { table, phase, fraction, secondsLeft, bytesDone, bytesTotal } = status.progress;
  const percent = Math.round(fraction * 100);
  const sizes = { done: wording.size(bytesDone), total: wording.size(bytesTotal) };
  return (
    <div class="notice" part="progress">
      <p>{wording.say('progress', { table, phase: wording.say(phase, sizes) })}</p>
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
