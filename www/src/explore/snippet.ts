// Turns the choices of the Share dialog into the attributes of a board, and those into HTML.
import { absolute } from '../app/route';
import { isPgn } from './pgn';

export const DEFAULT_CHOICES = {
  kind: 'explore',
  goal: '',
  task: '',
  /** The number of moves for `mate` and `hold`. */
  moves: '10',
  /** The ending or FEN for `reach`. */
  target: '',
  hideGoal: false,
  pgn: '',
  src: '',
  arrows: '',
  squares: '',
  explain: '',
  caption: '',
  resultsOnly: false,
  orientation: '',
  lang: '',
  theme: '',
  lightSquare: '#f0d9b5',
  darkSquare: '#b58863',
  /** The URL of a folder with `wK.svg`, `bQ.svg` and so on. */
  pieces: '',
};

export type Choices = typeof DEFAULT_CHOICES;
export type Attributes = [name: string, value: string][];

const LETTERS = { king: 'K', queen: 'Q', rook: 'R', bishop: 'B', knight: 'N', pawn: 'P' };

function styleOf({ lightSquare, darkSquare, pieces }: Choices): string {
  const variables: Attributes = [];
  if (lightSquare !== DEFAULT_CHOICES.lightSquare) variables.push(['light-square', lightSquare]);
  if (darkSquare !== DEFAULT_CHOICES.darkSquare) variables.push(['dark-square', darkSquare]);
  const folder = pieces.trim().replace(/\/$/, '');
  for (const side of folder ? ['white', 'black'] : []) {
    for (const [role, letter] of Object.entries(LETTERS)) {
      const url = `${folder}/${side[0]}${letter}.svg`.replace(/['\\]/g, '\\$&');
      variables.push([`${side}-${role}`, `url('${url}')`]);
    }
  }
  return variables.map(([name, value]) => `--endgame-${name}: ${value}`).join('; ');
}

function taskOf({ task, moves, target }: Choices): string {
  if (task === 'mate-in') return `mate ${moves}`;
  return task === 'hold' ? `hold ${moves}` : task === 'reach' ? `reach ${target}` : task;
}

/** Whether the text in the field for the PGN is only a sentence, with no brace, tag or move to begin it. */
const isSentence = (text: string) => !isPgn(text) && !/^\s*(\S{0,3}[a-h][1-8]\S*|O-O\S*)(\s|$)/.test(text);

export const captionOf = ({ kind, caption, pgn }: Choices): string =>
  `${caption.trim()} ${kind !== 'diagram' && isSentence(pgn) ? pgn : ''}`.trim();

/** `analysis` holds the site's own settings, which the embedded board takes over. */
export function attributesOf(
  fen: string,
  choices: Choices,
  analysis: { metric: string; rule50: boolean; assume: string | undefined },
): Attributes {
  const { kind, goal, hideGoal, src, arrows, squares, explain, orientation, lang, theme } = choices;
  const pgn = isSentence(choices.pgn) ? '' : choices.pgn;
  const metric = choices.resultsOnly ? 'wdl' : analysis.metric;
  const exercise = kind === 'practice' && { goal, task: taskOf(choices), 'hide-goal': hideGoal };
  const game = kind !== 'diagram' && {
    mode: kind,
    ...exercise,
    metric: metric !== 'dtm' && metric,
    rule50: !analysis.rule50 && 'false',
    assume: analysis.assume,
    src: !pgn.trim() && src,
  };
  const looks = { arrows, squares, explain, orientation, lang, theme, style: styleOf(choices) };
  const all = { fen, diagram: kind === 'diagram', ...game, ...looks, pgn: kind !== 'diagram' && pgn };
  return Object.entries<string | boolean | undefined>(all).flatMap(([name, value]): Attributes => {
    if (typeof value === 'string') return value.trim() ? [[name, value.trim()]] : [];
    return value ? [[name, '']] : [];
  });
}

export function snippetOf(attributes: Attributes, caption: string): string {
  const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('"', '&quot;').replaceAll('<', '&lt;');
  const written = attributes.map(([name, value]) => (value ? `${name}="${escaped(value)}"` : name));
  return [
    `<link rel="stylesheet" href="${absolute('embed/element.css')}">`,
    `<script type="module" src="${absolute('embed/element.js')}"></script>`,
    `<endgame-board ${written.join(' ')}>${caption && `<p>${escaped(caption)}</p>`}</endgame-board>`,
  ].join('\n');
}
