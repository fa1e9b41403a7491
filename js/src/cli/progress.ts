import { formatBytes, formatSeconds } from './format.js';

/** The library's progress, of which checking and mining report only a part. */
export interface Step {
  fraction: number;
  table?: string;
  phase?: string;
  waitingFor?: string | undefined;
  secondsLeft?: number;
  tablesDone?: number;
  tablesTotal?: number;
  bytesDone?: number;
  bytesTotal?: number;
}

type Terminal = Pick<NodeJS.WriteStream, 'write' | 'isTTY' | 'columns'>;

const BAR_CELLS = 20;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

function describe(step: Step): string {
  return [
    `${Math.floor(step.fraction * 100)}%`.padStart(4),
    step.table,
    step.waitingFor ? `waiting for the ${step.waitingFor}` : step.phase,
    step.tablesTotal && `(${Math.min((step.tablesDone ?? 0) + 1, step.tablesTotal)}/${step.tablesTotal})`,
    step.bytesTotal && `${formatBytes(step.bytesDone ?? 0)} of ${formatBytes(step.bytesTotal)}`,
    step.secondsLeft && step.secondsLeft >= 1 && `${formatSeconds(step.secondsLeft)} left`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** A bar that is redrawn in place on a terminal. In a log it is one line for each table. */
export class ProgressBar {
  private drawnAt = 0;
  private visible = false;
  private readonly logged = new Set<string | undefined>();

  constructor(private readonly terminal: Terminal) {}

  readonly show = (step: Step): void => {
    if (this.terminal.isTTY) {
      this.draw(step);
    } else if ((step.phase !== 'waiting' || step.waitingFor) && !this.logged.has(step.waitingFor ?? step.table)) {
      this.logged.add(step.waitingFor ?? step.table);
      this.terminal.write(`${describe(step)}\n`);
    }
  };

  /** Makes room for other output. The next step brings the bar back. */
  clear(): void {
    if (this.visible) this.terminal.write(CLEAR_LINE);
    this.visible = false;
  }

  private draw(step: Step): void {
    if (this.visible && Date.now() - this.drawnAt < REDRAW_MS) return;
    const bar = '█'.repeat(Math.round(step.fraction * BAR_CELLS)).padEnd(BAR_CELLS, '░');
    // A line that wraps could not be cleared.
    this.terminal.write(CLEAR_LINE + `${bar} ${describe(step)}`.slice(0, (this.terminal.columns || 80) - 1));
    this.drawnAt = Date.now();
    this.visible = true;
  }
}
