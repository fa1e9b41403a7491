import ground from '@lichess-org/chessground/assets/chessground.base.css?inline';
import pieces from '@lichess-org/chessground/assets/chessground.cburnett.css?inline';
import board from './board.css?inline';
import frame from './frame.css?inline';
import moves from './moves.css?inline';
import panel from './panel.css?inline';

/** Lets a variable such as `--endgame-white-king` replace each of chessground's pictures. */
const replaceable = (css: string) =>
  css.replace(/piece\.(\w+)\.(\w+)\{background-image:([^}]*)/g, 'piece.$1.$2{background-image:var(--endgame-$2-$1,$3)');

const sheets = new WeakMap<Document, CSSStyleSheet>();

/** The one style sheet of all boards in a window. It is constructed, so it needs no `unsafe-inline` in a CSP. */
export function styleSheet(view: Window & typeof globalThis): CSSStyleSheet {
  let sheet = sheets.get(view.document);
  if (!sheet) {
    sheet = new view.CSSStyleSheet();
    sheet.replaceSync([ground, replaceable(pieces), frame, board, panel, moves].join('\n'));
    sheets.set(view.document, sheet);
  }
  return sheet;
}
