// `import 'endgame-tablebase/preact'` defines <endgame-board>, and tells TypeScript how Preact's JSX may use it.
import type { HTMLAttributes } from 'preact';
import type { BoardAttributes, EndgameBoard } from './element.js';

export * from './element.js';

declare module 'preact' {
  namespace JSX {
    interface IntrinsicElements {
      'endgame-board': HTMLAttributes<EndgameBoard> & BoardAttributes;
    }
  }
}
