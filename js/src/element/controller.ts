import type { Progress, Side } from '../index.js';
import { Explore } from './explore.js';
import type { Fault, GameHost, Step } from './game.js';
import { Practice } from './practice.js';
import { type Misspelling, readSettings, type Settings } from './settings.js';
import { page } from './shared.js';
import { Supply } from './supply.js';
import type { Texts } from './texts.js';
import type { BoardEvents, SquareLabel } from './types.js';
import { opposite, Wording } from './wording.js';

/** The state of one board. It knows its element only to read attributes and to send events. */
export class Controller implements GameHost {
  settings: Settings;
  /** None until the board has come into view. */
  game: Explore | Practice | undefined;
  readonly supply = new Supply(this);
  texts: Partial<Texts> | undefined;
  labels: readonly SquareLabel[] = [];
  /** Attributes that were not understood. */
  warnings: Fault[] = [];
  /** Whether the person has used this board. Until then it is silent, or twenty boards would speak at once. */
  engaged = false;
  /** The listed move under the pointer or the focus. */
  pointed: { step: Step | undefined; uci: string } | undefined;
  /** Why a typed move was not played. */
  refusal: { step: Step | undefined; text: string } | undefined;
  /** Counts the times that a dragged man has to be put back. */
  undone = 0;

  readonly changed: () => void;
  readonly #element: HTMLElement;
  #promotion: { step: Step; fromTo: string } | undefined;
  #misspelt: Misspelling[] = [];
  #flipped = false;

  constructor(element: HTMLElement, changed: () => void) {
    this.#element = element;
    this.changed = changed;
    this.settings = readSettings(element).settings;
  }

  get wording(): Wording {
    return new Wording({ ...page.texts, ...this.settings.texts, ...this.texts });
  }

  get orientation(): Side {
    const { orientation, mode } = this.settings;
    const side = orientation ?? (mode === 'practice' ? this.game?.line[0]?.position.turn : undefined) ?? 'white';
    return this.#flipped ? opposite(side) : side;
  }

  get promoting(): boolean {
    return !!this.#promotion && this.#promotion.step === this.game?.step;
  }

  /** Takes in the attributes, and keeps as much of the play so far as still makes sense. */
  update(): void {
    const { settings: before, game } = this;
    const { settings, misspelt } = readSettings(this.#element);
    this.settings = settings;
    this.#warn(misspelt);
    this.changed();
    const differs = (...keys: (keyof Settings)[]) => keys.some((key) => settings[key] !== before[key]);
    if (differs('orientation')) this.#flipped = false;
    if (!game) return;

    const exploring = game instanceof Explore;
    if (differs('mode') || (!exploring && differs('fen', 'goal', 'rule50', 'seed'))) this.restart();
    else if (exploring && differs('fen') && !game.find(settings.fen)) this.restart();
    else if (exploring && differs('metric', 'rule50')) game.reconsider();
    else if (differs('mirror', 'acceptCost') && game.step) game.resume();
  }

  #warn(misspelt: Misspelling[]): void {
    if (JSON.stringify(misspelt) === JSON.stringify(this.#misspelt)) return;
    this.#misspelt = misspelt;
    const code = 'invalid-attribute';
    this.warnings = misspelt.map((values) => ({
      code,
      message: (wording) => wording.say('invalidAttribute', { ...values }),
    }));
    for (const { message } of this.warnings) this.emit('endgame-error', { code, message: message(this.wording) });
  }

  restart(): void {
    this.game?.close();
    this.supply.forgetCancel();
    this.game = this.settings.mode === 'practice' ? new Practice(this) : new Explore(this);
    this.game.start();
    this.changed();
  }

  flip(): void {
    this.#flipped = !this.#flipped;
    this.changed();
  }

  point(uci: string | undefined): void {
    this.pointed = uci ? { step: this.game?.step, uci } : undefined;
    this.changed();
  }

  /** A man was moved on the board. A pawn on the last rank still needs its piece. */
  drag(fromTo: string): void {
    const step = this.game?.step;
    if (step?.position.moves.some(({ uci }) => uci === `${fromTo}q`)) {
      this.#promotion = { step, fromTo };
      this.changed();
    } else void this.#drop(fromTo);
  }

  promote(letter: string | undefined): void {
    const fromTo = this.#promotion?.fromTo;
    this.#promotion = undefined;
    this.changed();
    void this.#drop(letter && `${fromTo}${letter}`);
  }

  async #drop(uci: string | undefined): Promise<void> {
    if (uci && (await this.game?.play(uci))) return;
    this.undone += 1;
    this.changed();
  }

  async type(move: string): Promise<boolean> {
    const { game, wording } = this;
    const played = !!(await game?.play(wording.typed(move)));
    const text = wording.say(game?.movable ? 'illegalMove' : 'notNow', { move });
    this.refusal = played ? undefined : { step: game?.step, text };
    this.changed();
    return played;
  }

  progressed(progress: Progress): void {
    this.emit('endgame-progress', progress);
  }

  /** Sent once the state is settled, since a listener may well call back into the board. */
  emit<Name extends keyof BoardEvents>(name: Name, detail: BoardEvents[Name]): void {
    queueMicrotask(() => this.#element.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true })));
  }
}
