import { h, render } from 'preact';
import { Controller } from './controller.js';
import { Explore } from './explore.js';
import { Practice } from './practice.js';
import { attributes, readSettings, type Settings } from './settings.js';
import { type BoardOptions, boards } from './shared.js';
import { styleSheet } from './styles/sheet.js';
import type { Texts } from './texts.js';
import type { EndgameBoard, SquareLabel } from './types.js';
import { Frame, marksOf } from './view/frame.js';
import { Ground } from './view/ground.js';

/** A server has no `HTMLElement`, and importing this there must not throw. */
const Base = globalThis.HTMLElement ?? Object;

type Reflected = Exclude<keyof Settings, 'texts'>;
const REFLECTED = Object.keys(attributes).filter((key) => key !== 'texts') as Reflected[];

/** Ties a controller to the document: attributes, visibility, rendering and keys. */
export class BoardElement extends Base implements Omit<EndgameBoard, Reflected> {
  static observedAttributes = Object.values(attributes).map(({ name }) => name);

  readonly #shadow = this.attachShadow({ mode: 'open' });
  readonly #controller = new Controller(this, () => this.#schedule());
  readonly #watcher = new IntersectionObserver((entries) => {
    if (entries.some(({ isIntersecting }) => isIntersecting)) this.#wake();
  });
  #ground: Ground | undefined;
  #scheduled = false;
  #stale = true;
  #paused = false;

  constructor() {
    super();
    this.#shadow.adoptedStyleSheets = [styleSheet()];
    this.#shadow.addEventListener('keydown', (event) => this.#key(event as KeyboardEvent));
    for (const name of ['focusin', 'pointerdown']) {
      this.#shadow.addEventListener(name, () => this.#engage());
    }
  }

  connectedCallback(): void {
    // A property set before the element was defined hides the accessor of that name.
    for (const key of [...REFLECTED, 'texts', 'labels']) {
      if (!Object.hasOwn(this, key)) continue;
      const value: unknown = Reflect.get(this, key);
      Reflect.deleteProperty(this, key);
      Reflect.set(this, key, value);
    }
    boards.add(this.#reconfigured);
    this.#watcher.observe(this);
    this.#render();
  }

  disconnectedCallback(): void {
    boards.delete(this.#reconfigured);
    this.#watcher.disconnect();
    this.#ground?.destroy();
    this.#ground = undefined;
    this.playLine(false);
    this.#controller.game?.pause();
    this.#paused = true;
  }

  /** Attributes set in a row are taken in together. */
  attributeChangedCallback(): void {
    this.#stale = true;
    this.#schedule();
  }

  readonly #reconfigured = ({ tablebase }: BoardOptions) => {
    if (tablebase && this.#controller.game) this.#controller.restart();
    this.#schedule();
  };

  #update(): Controller {
    if (this.#stale) {
      this.#stale = false;
      this.#controller.update();
    }
    return this.#controller;
  }

  /** Starts the board, when it comes into view or a method is called. */
  #wake(): Controller['game'] {
    const controller = this.#update();
    this.#watcher.disconnect();
    if (!controller.game) controller.restart();
    else if (this.#paused) controller.game.resume();
    this.#paused = false;
    return controller.game;
  }

  #engage(): void {
    this.#controller.engaged = true;
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    queueMicrotask(() => {
      if (this.isConnected) this.#render();
      this.#scheduled = false;
    });
  }

  #render(): void {
    const controller = this.#update();
    const focused = this.#shadow.activeElement;
    render(h(Frame, { controller }), this.#shadow);
    // The button that was pressed may be gone now, and the keys should go on working.
    if (focused && !this.#shadow.activeElement) this.#focus();

    const { game, orientation, undone } = controller;
    const wrap = this.#shadow.querySelector<HTMLElement>('.squares');
    if (!game || !wrap) return;
    this.#ground ??= new Ground(wrap, {
      move: (fromTo) => controller.drag(fromTo),
      select: (square) => {
        if (!this.#shadow.activeElement) this.#focus();
        controller.emit('endgame-select', { square });
      },
    });
    this.#ground.show({ step: game.step, movable: game.movable, marks: marksOf(controller), orientation, undone });
  }

  #focus(): void {
    const next = this.#shadow.querySelector<HTMLElement>('.frame');
    next?.focus({ preventScroll: true });
  }

  #key(event: KeyboardEvent): void {
    const { target, key, altKey, ctrlKey, metaKey } = event;
    // Slotted content is the host's, and a field with text in it needs these keys itself.
    if (!this.#shadow.contains(target as Node) || (target instanceof HTMLInputElement && target.value)) return;
    const game = this.#controller.game;
    if (!(game instanceof Explore) || altKey || ctrlKey || metaKey) return;
    const ply = { ArrowLeft: game.ply - 1, ArrowRight: game.ply + 1, Home: 0, End: game.line.length }[key];
    if (ply === undefined) return;
    game.goTo(ply);
    event.preventDefault();
  }

  /** For the methods that only `explore` has. */
  #explore(): Explore | undefined {
    const game = this.#wake();
    this.#engage();
    return game instanceof Explore ? game : undefined;
  }

  get texts(): Partial<Texts> {
    return this.#controller.texts ?? readSettings(this).settings.texts;
  }
  set texts(texts: Partial<Texts>) {
    // React hands an attribute's text to the property of the same name.
    if (typeof texts === 'string') this.setAttribute('texts', texts);
    else this.#controller.texts = texts;
    this.#schedule();
  }

  get labels(): readonly SquareLabel[] {
    return this.#controller.labels;
  }
  set labels(labels: readonly SquareLabel[]) {
    this.#controller.labels = labels ?? [];
    this.#schedule();
  }

  get position() {
    return this.#update().game?.step?.position.fen;
  }
  get answer() {
    return this.#update().game?.step?.answer;
  }
  get line() {
    return this.#update().game?.line.flatMap(({ move }) => move ?? []) ?? [];
  }
  get ply() {
    return this.#update().game?.ply ?? 0;
  }

  async play(move: string) {
    this.#engage();
    return (await this.#wake()?.play(move)) ?? false;
  }
  async setLine(moves: readonly string[], ply?: number) {
    const controller = this.#update();
    if (controller.game instanceof Explore && controller.game.fen !== controller.settings.fen) controller.restart();
    return (await this.#explore()?.setLine(moves, ply)) ?? false;
  }
  async playBest() {
    return (await this.#explore()?.playBest()) ?? false;
  }
  playLine(on?: boolean) {
    const game = on === false ? this.#controller.game : this.#explore();
    if (game instanceof Explore) game.playLine(on ?? !game.playing);
  }
  goTo(ply: number) {
    this.#explore()?.goTo(ply);
  }
  back() {
    this.#engage();
    this.#wake()?.back();
  }
  forward() {
    this.goTo(this.ply + 1);
  }
  hint() {
    const game = this.#wake();
    this.#engage();
    if (game instanceof Practice) game.hint();
  }
  restart() {
    this.#update().restart();
  }
  flip() {
    this.#update().flip();
  }
}

for (const key of REFLECTED) {
  const { name, fallback } = attributes[key];
  Object.defineProperty(BoardElement.prototype, key, {
    configurable: true,
    get(this: HTMLElement) {
      return readSettings(this).settings[key];
    },
    set(this: HTMLElement, value: unknown) {
      if (value === undefined || value === null || (value === false && !fallback)) this.removeAttribute(name);
      else this.setAttribute(name, value === true ? '' : String(value));
    },
  });
}
