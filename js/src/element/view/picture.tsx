// The board as a picture for print: black on white and grey. This part is loaded when a picture is first asked for.
import pieces from '@lichess-org/chessground/assets/chessground.cburnett.css?inline';
import { read } from '@lichess-org/chessground/fen';
import type { Key, Piece } from '@lichess-org/chessground/types';
import { render } from 'preact';
import type { Side } from '../../index.js';
import type { Mark } from '../marks.js';
import type { SquareLabel } from '../types.js';

export interface Scene {
  fen: string;
  orientation: Side;
  labels: readonly SquareLabel[];
  marks: Mark[];
  description: string;
}

const SQUARE = 45;
const MARGIN = 24;
const SIZE = 8 * SQUARE + 2 * MARGIN;
/** A PNG has so many pixels for each unit, which makes ten centimetres at 400 dots an inch. */
const PIXELS = 4;
const FILES = [...'abcdefgh'];
const SQUARES = FILES.flatMap((file) => FILES.map((_, rank) => `${file}${rank + 1}`));

const INKS: Record<Mark['brush'], string> = {
  green: '#15781b',
  paleGreen: '#15781b',
  red: '#a01818',
  blue: '#003088',
  yellow: '#b87400',
};

const TINTS: Partial<Record<SquareLabel['tone'], string>> = {
  win: '#a8c6ea',
  'cursed-win': '#d3e2f4',
  'blessed-loss': '#fae1c6',
  loss: '#f5c48e',
  green: '#9fd6a2',
  red: '#eea3a3',
  blue: '#a8c6ea',
  yellow: '#f3de85',
};

/** The picture of a man, as the data URL that the board's style sheet has for it. */
const imageOf = ({ role, color }: Piece) =>
  new RegExp(`piece\\.${role}\\.${color}\\{background-image:url\\('(.*?)'\\)\\}`).exec(pieces)?.[1];

function Picture({ fen, orientation, labels, marks, description }: Scene) {
  const men = read(fen);
  const centre = (square: string) => {
    const [file, rank] = [FILES.indexOf(square.charAt(0)), Number(square[1]) - 1];
    const [column, row] = orientation === 'white' ? [file, 7 - rank] : [7 - file, rank];
    return { x: MARGIN + SQUARE * (column + 0.5), y: MARGIN + SQUARE * (row + 0.5) };
  };
  const box = (square: string) => {
    const { x, y } = centre(square);
    return { x: x - SQUARE / 2, y: y - SQUARE / 2, width: SQUARE, height: SQUARE };
  };
  const caption = ({ square, text, tone }: SquareLabel) => {
    const isOccupied = men.has(square as Key);
    const [shift, size] = isOccupied ? [14, 10] : [0, text.length > 2 ? 13 : 20];
    const [x, y] = [centre(square).x + shift, centre(square).y - shift];
    const hasDisc = tone === 'white' || tone === 'black' || isOccupied;
    return (
      <g key={square}>
        {hasDisc && (
          <circle cx={x} cy={y} r={isOccupied ? 8 : 16} fill={tone === 'black' ? 'black' : 'white'} stroke="black" />
        )}
        <text x={x} y={y + 0.35 * size} font-size={size} font-weight="bold" fill={tone === 'black' ? 'white' : 'black'}>
          {text}
        </text>
      </g>
    );
  };
  const mark = ({ squares, brush }: Mark) => {
    const [from, ink] = [centre(squares), INKS[brush]];
    if (squares.length < 4) return <circle cx={from.x} cy={from.y} r={20} fill="none" stroke={ink} stroke-width={3} />;
    const to = centre(squares.slice(2));
    const [length, angle] = [Math.hypot(to.x - from.x, to.y - from.y) - 5, Math.atan2(to.y - from.y, to.x - from.x)];
    const transform = `translate(${from.x} ${from.y}) rotate(${(180 * angle) / Math.PI})`;
    return <path d={`M12-3H${length - 14}v-6l14 9-14 9v-6H12z`} transform={transform} fill={ink} opacity={0.8} />;
  };
  const turn = / ([wb])\b/.exec(fen)?.[1];
  const isDark = (square: string) => (square.charCodeAt(0) + square.charCodeAt(1)) % 2 === 0;
  return (
    <svg viewBox={`0 0 ${SIZE} ${SIZE}`} width={SIZE} height={SIZE} font-family="sans-serif" text-anchor="middle">
      <title>{description}</title>
      <rect width={SIZE} height={SIZE} fill="white" />
      {SQUARES.filter(isDark).map((square) => (
        <rect key={square} {...box(square)} fill="#cfcfcf" />
      ))}
      {labels.map(
        ({ square, tone }) => TINTS[tone] && <rect key={square} {...box(square)} fill={TINTS[tone]} opacity={0.85} />,
      )}
      <rect x={MARGIN} y={MARGIN} width={8 * SQUARE} height={8 * SQUARE} fill="none" stroke="black" stroke-width={2} />
      {FILES.map((file, index) => (
        <g key={file} font-size={13}>
          <text x={centre(`${file}1`).x} y={SIZE - 8}>
            {file}
          </text>
          <text x={MARGIN / 2} y={centre(`a${index + 1}`).y + 5}>
            {index + 1}
          </text>
        </g>
      ))}
      {turn && (
        <circle
          cx={SIZE - MARGIN / 2}
          cy={centre(turn === 'w' ? 'a1' : 'a8').y}
          r={6}
          fill={turn === 'w' ? 'white' : 'black'}
          stroke="black"
        />
      )}
      {[...men].map(([square, piece]) => (
        <image key={square} {...box(square)} href={imageOf(piece)} />
      ))}
      {marks.map(mark)}
      {labels.filter(({ text }) => text).map(caption)}
    </svg>
  );
}

export async function pictureOf(scene: Scene, format: 'svg' | 'png'): Promise<Blob> {
  const holder = document.createElement('div');
  render(<Picture {...scene} />, holder);
  const svg = new XMLSerializer().serializeToString(holder.firstChild as Node);
  if (format === 'svg') return new Blob([svg], { type: 'image/svg+xml' });
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = new OffscreenCanvas(PIXELS * SIZE, PIXELS * SIZE);
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}
