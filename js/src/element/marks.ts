// Arrows and marked squares, written as in the `[%cal]` and `[%csl]` commands of a PGN comment.

/** An arrow if `squares` names two squares, as in `e2e4`, or a ring if it names one. */
export interface Mark {
  squares: string;
  brush: 'green' | 'paleGreen' | 'red' | 'blue' | 'yellow';
}

const BRUSHES: Record<string, Mark['brush']> = { r: 'red', b: 'blue', y: 'yellow' };

/** Reads a list such as `Ge2e4,Rd5`. A mark with no colour is green. It gives `undefined` if any entry is no mark. */
export function readMarks(text: string): Mark[] | undefined {
  const marks: Mark[] = [];
  for (const entry of text.toLowerCase().match(/[^\s,]+/g) ?? []) {
    const [, colour = '', from, to = ''] = /^([grby]?)([a-h][1-8])(?:-?([a-h][1-8]))?$/.exec(entry) ?? [];
    if (!from) return undefined;
    marks.push({ squares: from === to ? from : from + to, brush: BRUSHES[colour] ?? 'green' });
  }
  return marks;
}
