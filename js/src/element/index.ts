import { BoardElement } from './element.js';

export { type BoardOptions, configureBoards, sharedTablebase } from './shared.js';
export { english as defaultTexts, type Texts } from './texts/english.js';
export type { BoardAttributes, BoardEventMap, BoardEvents, EndgameBoard, Explained, SquareLabel } from './types.js';

// A server has no registry, and a page that pastes the snippet twice may load the script twice.
if (globalThis.customElements && !customElements.get('endgame-board')) {
  customElements.define('endgame-board', BoardElement);
}
