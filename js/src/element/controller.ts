import type { Progress, Side } from '../index.js';
import { Explore } from './explore/explore.js';
import type { GameHost } from './game.js';
import type { Lesson } from './lesson/lesson.js';
import { innerPgn } from './lesson/source.js';
import { type Mark, readMarks } from './marks.js';
import { placementIn } from './men.js';
import { Practice } from './practice/practice.js';
import { attributes, type InvalidAttribute, readSettings, type Settings } from './settings.js';
import { page } from './shared.js';
import { CostGate } from './solving/cost-gate.js';
import type { Step } from './step.js';
import type { Texts } from './texts/english.js';
import { languageOf, loadTranslation } from './texts/languages.js';
import { type BoardError, boardError, opposite, Wording } from './texts/wording.js';
import type { BoardEvents, SquareLabel } from './types.js';
import type { Drawing } from './why/drawing.js';
import { Follower } from './why/follower.js';

/** Holds the state of one board, which the views draw. It uses the element only to read attributes and send events. */
export class Controller implements GameHost {
  settings: Settings;
  /** There is no game until the board scrolls into view or a method is called. A diagram never has one. */
  game: Explore | Practice | undefined;
  /** The lesson that was read last. It stays while the game restarts, so that the list of chapters keeps the focus. */
  lesson: Lesson | undefined;
  readonly gate = new CostGate(this);
  texts: Partial<Texts> | undefined;
  /** The labels that a script has set. They go ahead of the attribute. */
  labels: readonly SquareLabel[] | undefined;
  readonly follower = new Follower(this, (error) => this.#failToExplain(error));
  /** One warning for each attribute that was not understood. */
  warnings: BoardError[] = [];
  /** Whether the visitor has used this board. It announces nothing before that, or all boards would speak at once. */
  engaged = false;
  /** The listed move under the pointer or the focus. */
  pointed: { step: Step | undefined; uci: string } | undefined;
  /** Why a typed move was not played. */
  refusal: { step: Step | undefined; text: string } | undefined;
  /** Counts refused drags. When it changes, the view puts the dragged man back on its square. */
  undone = 0;

  readonly changed: () => void;
  readonly #element: HTMLElement;
  #promotion: { step: Step; fromTo: string } | undefined;
  #invalid: InvalidAttribute[] = [];
  #flipped = false;
  #started = false;
  #language = 'en';
  #translation: Texts | undefined;
  #loading: { key: string; lesson: Promise<Lesson> | undefined } | undefined;
  /** The position to which `arrows` and `squares` belong, by its `key`. Without one, it is the starting position. */
  #markedPosition: string | undefined;

  constructor(element: HTMLElement, changed: () => void) {
    this.#element = element;
    this.changed = changed;
    this.settings = readSettings(element).settings;
  }

  get wording(): Wording {
    return new Wording({ ...this.#translation, ...page.texts, ...this.settings.texts, ...this.texts });
  }

  get orientation(): Side {
    const { orientation, mode } = this.settings;
    const { line, chapter } = this.game ?? {};
    const side = orientation ?? (mode === 'practice' ? line?.[0]?.position.turn : chapter?.orientation) ?? 'white';
    return this.#flipped ? opposite(side) : side;
  }

  get started(): boolean {
    return this.#started;
  }

  /** The arrows and marked squares that the author has given for the position shown. */
  get authorMarks(): Mark[] {
    const { game, settings } = this;
    const isMarked = game?.step?.position.key === (this.#markedPosition ?? game?.line[0]?.position.key);
    const own = isMarked ? readMarks(`${settings.arrows} ${settings.squares}`) : [];
    return [...(own ?? []), ...(game?.step?.node?.marks ?? [])];
  }

  /** What `explain` draws or, after a mistake, the zone that the pupil has left. */
  get drawing(): Drawing | undefined {
    const why = this.game instanceof Practice ? this.game.mistake?.why : undefined;
    return why?.labels.length ? why : this.follower.drawing;
  }

  /** The labels of the position shown. On one square, the author's go ahead of those that are drawn for him. */
  get shownLabels(): SquareLabel[] {
    const all = [this.drawing?.labels, this.labels ?? this.settings.labels, this.game?.step?.node?.labels];
    const onBoard = all.flatMap((labels) => labels ?? []).filter(({ square }) => /^[a-h][1-8]$/.test(square));
    return [...new Map(onBoard.map((label) => [label.square, label])).values()];
  }

  /** Has the position shown explained, if the author has asked for that. */
  explain(): void {
    const { settings, game } = this;
    const step = game?.step;
    const isReady = settings.diagram ? this.#started : !!(step?.solution?.exact || step?.end);
    const fen = settings.diagram ? settings.fen : step?.position.fen;
    this.follower.follow(fen, settings.explain ?? game?.chapter?.explain, isReady);
  }

  #failToExplain(error: unknown): void {
    const { code, message } = boardError(error);
    this.warnings = [...this.warnings.filter((other) => other.code !== code), { code, message }];
    this.emit('endgame-error', { code, message: message(this.wording) });
  }

  get promoting(): boolean {
    return !!this.#promotion && this.#promotion.step === this.game?.step;
  }

  /** Reads the attributes again. The game restarts only if a change makes the moves played so far meaningless. */
  update(changedAttributes: Set<string>): void {
    const { settings: before, game } = this;
    const { settings, invalid } = readSettings(this.#element);
    settings.pgn ??= settings.src ? undefined : innerPgn(this.#element);
    this.settings = settings;
    this.#translate(languageOf(this.#element));
    if (settings.diagram && !placementIn(settings.fen)) {
      invalid.push({ name: 'fen', value: settings.fen.slice(0, 60), expected: attributes.fen.expected });
    }
    this.#warn(invalid);
    this.changed();
    const differs = (...keys: (keyof Settings)[]) =>
      keys.some((key) => JSON.stringify(settings[key]) !== JSON.stringify(before[key]));
    if (differs('fen', 'explain')) this.warnings = this.warnings.filter(({ code }) => code === 'invalid-attribute');
    if (differs('orientation', 'chapter')) this.#flipped = false;
    if (!this.#started) return;

    const exploring = game instanceof Explore;
    if (
      differs('mode', 'diagram', 'pgn', 'src', 'chapter') ||
      (exploring
        ? differs('fen') && !game.find(settings.fen)
        : differs('fen', 'goal', 'task', 'history', 'assume', 'rule50', 'seed'))
    ) {
      this.#markedPosition = undefined;
      this.restart();
    } else if (exploring && differs('metric', 'showDtz', 'rule50')) game.clearAnswers();
    else if (differs('mirror', 'acceptCost') && game?.step) {
      if (differs('mirror')) this.gate.reset();
      game.resume();
    }

    if (exploring && game === this.game && differs('fen', 'assume')) game.assume(settings.assume, settings.fen);
    if (changedAttributes.has('arrows') || changedAttributes.has('squares')) {
      this.#markedPosition = this.game?.step?.position.key;
    }
  }

  #translate(language: string): void {
    if (language === this.#language) return;
    this.#language = language;
    void loadTranslation(language).then((texts) => {
      if (language === this.#language) this.#translation = texts;
      this.changed();
    });
  }

  #warn(invalid: InvalidAttribute[]): void {
    if (JSON.stringify(invalid) === JSON.stringify(this.#invalid)) return;
    this.#invalid = invalid;
    const code = 'invalid-attribute';
    this.warnings = invalid.map((values) => ({
      code,
      message: (wording) => wording.say('invalidAttribute', { ...values }),
    }));
    for (const { message } of this.warnings) this.emit('endgame-error', { code, message: message(this.wording) });
  }

  restart(): void {
    const { diagram, mode } = this.settings;
    this.#started = true;
    this.game?.close();
    this.gate.reset();
    this.game = diagram ? undefined : mode === 'practice' ? new Practice(this) : new Explore(this);
    this.game?.start();
    this.changed();
  }

  resume(failure?: unknown): void {
    if (failure) this.game?.failWith(failure);
    else this.game?.resume();
  }

  /** The lesson is kept from one chapter or attempt to the next. One that failed to load is tried again. */
  async loadLesson(): Promise<Lesson | undefined> {
    const { settings } = this;
    const key = JSON.stringify([settings.pgn, settings.src, settings.fen]);
    if (this.#loading?.key !== key) {
      const read = async () => (await import('./lesson/lesson.js')).Lesson.load(settings);
      this.lesson = undefined;
      this.#loading = { key, lesson: settings.pgn || settings.src ? read() : undefined };
    }
    const loading = this.#loading;
    try {
      const lesson = await loading.lesson;
      if (loading === this.#loading) this.lesson = lesson;
      return lesson;
    } catch (error) {
      if (loading === this.#loading) this.#loading = undefined;
      throw error;
    }
  }

  showChapter(chapter: number): void {
    this.#element.setAttribute('chapter', `${chapter}`);
  }

  flip(): void {
    this.#flipped = !this.#flipped;
    this.emit('endgame-flip', { orientation: this.orientation });
    this.changed();
  }

  point(uci: string | undefined): void {
    this.pointed = uci ? { step: this.game?.step, uci } : undefined;
    this.changed();
  }

  /** Plays a move made on the board, such as `e2e4`. For a promotion, it first asks which piece. */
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

  /** Sends an event after the current update has finished, because a listener may call back into the board. */
  emit<Name extends keyof BoardEvents>(name: Name, detail: BoardEvents[Name]): void {
    queueMicrotask(() => this.#element.dispatchEvent(new CustomEvent(name, { detail, bubbles: true, composed: true })));
  }
}
