import ground from '@lichess-org/chessground/assets/chessground.base.css?inline';
import pieces from '@lichess-org/chessground/assets/chessground.cburnett.css?inline';
import board from './board.css?inline';
import frame from './frame.css?inline';
import moves from './moves.css?inline';
import panel from './panel.css?inline';

let sheet: CSSStyleSheet | undefined;

/** One sheet for all boards. Being constructed, it needs no `unsafe-inline` in a CSP. */
export function styleSheet(): CSSStyleSheet {
  if (!sheet) {
    sheet = new CSSStyleSheet();
    sheet.replaceSync([ground, pieces, frame, board, panel, moves].join('\n'));
  }
  return sheet;
}
