import { h, render } from 'preact';
import { refuse } from '../errors.js';
import type { GameTree } from '../index.js';
import { Controller } from './controller.js';
import { Explore } from './explore/explore.js';
import { bareText } from './lesson/source.js';
import { placementIn } from './men.js';
import { Practice } from './practice/practice.js';
import { attributes, readSettings, type Settings } from './settings.js';
import { type BoardOptions, boards } from './shared.js';
import { fullAnswer } from './step.js';
import { styleSheet } from './styles/sheet.js';
import type { Texts } from './texts/english.js';
import type { EndgameBoard, SquareLabel } from './types.js';
import { describeBoard } from './view/board.js';
import { ChessgroundView } from './view/chessground.js';
import { Frame, marksOf } from './view/frame.js';

/** A server has no `HTMLElement`, and importing this there must not throw. */
const Base = globalThis.HTMLElement ?? Object;

type Reflected = Exclude<keyof Settings, 'texts' | 'labels'>;
const REFLECTED = Object.keys(attributes).filter((key) => key !== 'texts' && key !== 'labels') as Reflected[];

/**
 * When a shadow tree moves to another document, Chromium leaves its nodes with the old custom element registry.
 * Preact passes that on as it creates their children, which throws. The board's tree has no use for a registry.
 */
function hideRegistry(shadow: ShadowRoot): void {
  for (const node of [shadow, ...shadow.querySelectorAll('*')]) {
    Object.defineProperty(node, 'customElementRegistry', { value: undefined });
  }
}

/** `<endgame-board>`. It connects a controller to the document: attributes, visibility, rendering and keys. */
export class BoardElement extends Base implements Omit<EndgameBoard, Reflected> {
  static observedAttributes = [...Object.values(attributes).map(({ name }) => name), 'lang'];

  readonly #shadow = this.attachShadow({ mode: 'open' });
  readonly #controller = new Controller(this, () => this.#schedule());
  /** The element's own text may be a PGN, which is as live as the attributes are. */
  readonly #children = new MutationObserver(() => this.attributeChangedCallback('pgn'));
  #visibility: IntersectionObserver | undefined;
  #chessground: ChessgroundView | undefined;
  #scheduled = false;
  /** The attributes that have changed since the controller last read them. */
  #changed = new Set(['fen']);
  #paused = false;

  constructor() {
    super();
    this.#children.observe(this, { childList: true, characterData: true, subtree: true });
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
    // The element may have come from another document. Style sheets and observers work only in their own.
    const view = this.ownerDocument.defaultView;
    if (!view) return;
    this.#shadow.adoptedStyleSheets = [styleSheet(view)];
    this.#visibility = new view.IntersectionObserver((entries) => {
      if (entries.some(({ isIntersecting }) => isIntersecting)) this.#activate();
    });
    this.#visibility.observe(this);
    this.#changed.add('lang');
    this.#render();
  }

  disconnectedCallback(): void {
    boards.delete(this.#reconfigured);
    this.#visibility?.disconnect();
    this.#removeChessground();
    this.playLine(false);
    this.#controller.game?.pause();
    this.#controller.follower.pause();
    this.#paused = true;
  }

  /** Only notes the change, so that several attributes set in a row cause one update. */
  attributeChangedCallback(name: string): void {
    this.#changed.add(name);
    this.#schedule();
  }

  readonly #reconfigured = ({ tablebase }: BoardOptions) => {
    if (tablebase && this.#controller.game) this.#controller.restart();
    this.#schedule();
  };

  #update(): Controller {
    const changed = this.#changed;
    if (changed.size) {
      this.#changed = new Set();
      this.#controller.update(changed);
    }
    return this.#controller;
  }

  /** Starts the board, when it comes into view or a method is called. */
  #activate(): Controller['game'] {
    const controller = this.#update();
    this.#visibility?.disconnect();
    if (!controller.started) controller.restart();
    else if (this.#paused) controller.game?.resume();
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
    controller.explain();
    if (this.ownerDocument !== document) hideRegistry(this.#shadow);
    const focused = this.#shadow.activeElement;
    render(h(Frame, { controller, hasCaption: !bareText(this) }), this.#shadow);
    // The button that was pressed may be gone now, and the keys should go on working.
    if (focused && !this.#shadow.activeElement) this.#focus();

    const { game, settings, orientation, undone } = controller;
    const wrap = this.#shadow.querySelector<HTMLElement>('.squares');
    if (!wrap) this.#removeChessground();
    if (!wrap || !(controller.started || settings.diagram)) return;
    this.#chessground ??= new ChessgroundView(wrap, {
      move: (fromTo) => controller.drag(fromTo),
      select: (square) => {
        if (!this.#shadow.activeElement) this.#focus();
        controller.emit('endgame-select', { square });
      },
    });
    this.#chessground.show({
      step: game?.step,
      diagram: settings.diagram ? (placementIn(settings.fen) ?? '') : undefined,
      movable: !!game?.movable,
      marks: marksOf(controller),
      orientation,
      undone,
    });
  }

  #removeChessground(): void {
    this.#chessground?.destroy();
    this.#chessground = undefined;
  }

  #focus(): void {
    const next = this.#shadow.querySelector<HTMLElement>('.frame');
    next?.focus({ preventScroll: true });
  }

  #key(event: KeyboardEvent): void {
    const { target, key, altKey, ctrlKey, metaKey } = event;
    // Slotted content is the host's, and a field with text in it or a list of chapters needs these keys itself.
    if (!this.#shadow.contains(target as Node) || (target as HTMLInputElement).value) return;
    const game = this.#controller.game;
    if (!(game instanceof Explore) || altKey || ctrlKey || metaKey) return;
    const ply = { ArrowLeft: game.ply - 1, ArrowRight: game.ply + 1, Home: 0, End: game.line.length }[key];
    if (ply === undefined) return;
    game.goTo(ply);
    event.preventDefault();
  }

  /** Starts the board and gives its game, or nothing if the mode is not `explore`. */
  #explore(): Explore | undefined {
    const game = this.#activate();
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
    return this.#controller.labels ?? readSettings(this).settings.labels;
  }
  set labels(labels: string | readonly SquareLabel[]) {
    if (typeof labels === 'string') this.setAttribute('labels', labels);
    this.#controller.labels = typeof labels === 'string' ? undefined : (labels ?? undefined);
    this.#schedule();
  }

  get chapters() {
    return this.#update().lesson?.chapters.map(({ game }) => game.title) ?? [];
  }
  get position() {
    return this.#update().game?.step?.position.fen;
  }
  get answer() {
    return this.#update().game?.step?.answer;
  }
  get solution() {
    const step = this.#update().game?.step;
    return step && !fullAnswer(step) ? step.solution : undefined;
  }
  get assumptions() {
    return this.#update().game?.step?.assume;
  }
  get line() {
    return this.#update().game?.line.flatMap(({ move }) => move ?? []) ?? [];
  }
  get ply() {
    return this.#update().game?.ply ?? 0;
  }
  get tree() {
    const { game } = this.#update();
    return game instanceof Explore ? game.tree : undefined;
  }

  async play(move: string) {
    this.#engage();
    return (await this.#activate()?.play(move)) ?? false;
  }
  async setLine(moves: readonly string[], ply?: number) {
    const controller = this.#update();
    if (controller.settings.mode === 'practice') {
      const game = this.#activate();
      return game instanceof Practice && game.setLine(moves);
    }
    if (controller.game instanceof Explore && controller.game.fen !== controller.settings.fen) controller.restart();
    return (await this.#explore()?.setLine(moves, ply)) ?? false;
  }
  async goToLine(moves: readonly string[]) {
    return (await this.#explore()?.goToLine(moves)) ?? false;
  }
  async setTree(game: GameTree) {
    if (!this.#update().settings.fen) this.setAttribute('fen', game.fen ?? '');
    return (await this.#explore()?.setTree(game)) ?? false;
  }
  promoteVariation() {
    this.#explore()?.promoteVariation();
  }
  async deleteMove() {
    return (await this.#explore()?.deleteMove()) ?? false;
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
    this.#activate()?.back();
  }
  forward() {
    this.goTo(this.ply + 1);
  }
  hint() {
    const game = this.#activate();
    this.#engage();
    if (game instanceof Practice) game.hint();
  }
  restart() {
    this.#update().restart();
  }
  flip() {
    this.#update().flip();
  }
  async picture(format: 'svg' | 'png' = 'svg') {
    if (format !== 'svg' && format !== 'png') refuse('format', 'svg or png', format);
    const controller = this.#update();
    const { game, settings, orientation, shownLabels: labels, authorMarks: marks } = controller;
    const fen = game?.step?.position.fen ?? settings.fen.slice(settings.fen.indexOf(placementIn(settings.fen) ?? ''));
    const scene = { fen, orientation, labels, marks, description: describeBoard(controller) };
    return (await import('./view/picture.js')).pictureOf(scene, format);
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
      else if (key === 'assume' && typeof value === 'object') this.setAttribute(name, JSON.stringify(value));
      else this.setAttribute(name, value === true ? '' : String(value));
    },
  });
}
