// The page for an iframe: one board, with its attributes taken from the query string.
import { configureBoards } from './index.js';
import { attributes } from './settings.js';

const query = new URLSearchParams(location.search);
// Anybody can make a link to this page, and the page shares its store with every other page of the origin.
configureBoards({ options: { trustMirror: false } });
const board = document.createElement('endgame-board');
for (const { name } of Object.values(attributes)) {
  const value = query.get(name);
  if (value !== null) board.setAttribute(name, value);
}
document.documentElement.lang = query.get('lang') ?? 'en';
document.title = query.get('title') ?? document.title;

const heading = Object.assign(document.createElement('h1'), { textContent: document.title });
const sheet = new CSSStyleSheet();
// The widest at which board and panel, side by side, still fit the frame's height.
sheet.replaceSync(`
  body { margin: 0 }
  h1 { position: absolute; top: 0; margin: 0; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
  endgame-board { margin: auto; max-width: max(600px, min(100vh + 338px, 160vh)) }
`);
document.adoptedStyleSheets = [sheet];
document.querySelector('main')?.append(heading, board);
