// `import 'endgame-tablebase/react'` defines <endgame-board>, and tells TypeScript how React's JSX may use it.
import type { DetailedHTMLProps, HTMLAttributes } from 'react';
import type { BoardAttributes, EndgameBoard } from './element.js';

export * from './element.js';

declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      'endgame-board': DetailedHTMLProps<HTMLAttributes<EndgameBoard>, EndgameBoard> & BoardAttributes;
    }
  }
}
