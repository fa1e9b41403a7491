// Numbered and coloured squares, as the `labels` attribute and the `[%label]` command of a PGN comment write them.
import type { SquareLabel } from './types.js';

const TONES: Record<string, SquareLabel['tone']> = {
  g: 'green',
  r: 'red',
  b: 'blue',
  y: 'yellow',
  w: 'white',
  k: 'black',
};

/** Reads a list such as `Wc4:1, Kb6:1, Gd6`. It gives `undefined` if any entry is no label. */
export function readLabels(text: string): SquareLabel[] | undefined {
  const labels: SquareLabel[] = [];
  // A comma only ends an entry before the next square, so that a square can have two numbers.
  for (const entry of text.split(/,?\s+,?|,(?=[a-z]{1,2}[1-8]\b|$)/i).filter(Boolean)) {
    const [, colour = '', square, caption = ''] = /^([grbywk]?)([a-h][1-8])(?:[:=](.{1,8}))?$/iu.exec(entry) ?? [];
    if (!square) return undefined;
    const tone = TONES[colour.toLowerCase()] ?? (caption ? 'plain' : 'green');
    labels.push({ square: square.toLowerCase(), text: caption, tone });
  }
  return labels;
}
