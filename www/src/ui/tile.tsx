import type { ComponentChildren } from 'preact';
import { Diagram } from './pieces';

interface TileProps {
  href: string;
  fen: string;
  title: string;
  onClick?: () => void;
  children?: ComponentChildren;
}

/** An item of a `.tiles` list: a position that links somewhere. */
export function Tile({ fen, title, children, ...link }: TileProps) {
  return (
    <li>
      <a class="card tile" {...link}>
        <Diagram fen={fen} />
        <span>
          <strong>{title}</strong>
          {children}
        </span>
      </a>
    </li>
  );
}
