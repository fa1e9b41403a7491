import { Chessground } from '@lichess-org/chessground';
import type { Api } from '@lichess-org/chessground/api';
import type { Color, Key, Piece } from '@lichess-org/chessground/types';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button } from '../ui/controls';
import { PieceIcon, ROLES } from '../ui/pieces';
import { EditorSquares } from './editor-squares';

/** What a press on a square does: drag the man there, remove it, or put a spare one down. */
type Tool = 'move' | 'remove' | Piece;

const samePiece = (a: Tool | undefined, b: Piece) => typeof a === 'object' && a.color === b.color && a.role === b.role;

export function EditorBoard({ placement, onChange }: { placement: string; onChange: (placement: string) => void }) {
  const [tool, setTool] = useState<Tool>('move');
  const [held, setHeld] = useState<Key>();
  const frame = useRef<HTMLDivElement>(null);
  const ground = useRef<Api>(null);
  const report = useRef(onChange);
  report.current = onChange;

  useLayoutEffect(() => {
    if (!frame.current) return;
    const api = Chessground(frame.current, {
      autoCastle: false,
      animation: { enabled: false },
      highlight: { lastMove: false },
      draggable: { deleteOnDropOff: true },
      drawable: { enabled: false },
      premovable: { enabled: false },
      events: { change: () => report.current(api.getFen()) },
    });
    ground.current = api;
    return api.destroy;
  }, []);

  useLayoutEffect(() => {
    ground.current?.set({ fen: placement, movable: { color: 'both' } });
    setHeld(undefined);
  }, [placement]);

  // The board may have moved since chessground last measured it.
  const measure = () => ground.current?.state.dom.bounds.clear();

  function place(...men: [Key, Piece | undefined][]) {
    const api = ground.current;
    api?.setPieces(new Map(men));
    if (api) onChange(api.getFen());
  }

  /** With no tool but "Move", one press picks a man up and the next puts it down. */
  function press(square: Key) {
    const men = ground.current?.state.pieces;
    const there = men?.get(square);
    if (tool !== 'move') place([square, tool === 'remove' || (there && samePiece(tool, there)) ? undefined : tool]);
    else if (held) place([held, undefined], [square, men?.get(held)]);
    setHeld(tool === 'move' && there && !held ? square : undefined);
  }

  function drag(piece: Piece, event: MouseEvent | TouchEvent) {
    measure();
    ground.current?.dragNewPiece(piece, event as Parameters<Api['dragNewPiece']>[1], true);
  }

  const pick = (piece: Piece) => setTool(samePiece(tool, piece) ? 'move' : piece);

  /** Chessground cancels the click that would follow a touch. */
  function tap(piece: Piece, event: TouchEvent & { currentTarget: Element }) {
    event.preventDefault();
    const [touch] = event.changedTouches;
    if (touch && event.currentTarget.contains(document.elementFromPoint(touch.clientX, touch.clientY))) pick(piece);
  }

  const spares = (color: Color) => (
    <div class="spares">
      {Object.values(ROLES).map((role) => (
        <button
          key={role}
          type="button"
          class="button"
          aria-label={`${color} ${role}`}
          aria-pressed={samePiece(tool, { color, role })}
          onMouseDown={(event) => drag({ color, role }, event)}
          onTouchStart={(event) => drag({ color, role }, event)}
          onTouchEnd={(event) => tap({ color, role }, event)}
          onClick={() => pick({ color, role })}
        >
          <PieceIcon piece={{ color, role }} />
        </button>
      ))}
      {color === 'black' ? (
        <Button pressed={tool === 'move'} onClick={() => setTool('move')}>
          Move
        </Button>
      ) : (
        <Button pressed={tool === 'remove'} onClick={() => setTool('remove')}>
          Remove
        </Button>
      )}
    </div>
  );

  return (
    <div class="stack">
      {spares('black')}
      <div class="editor-board" onPointerDown={measure}>
        <div ref={frame} aria-hidden="true" />
        <EditorSquares
          placement={placement}
          takesPointer={tool !== 'move'}
          held={held}
          press={press}
          clear={(square) => place([square, undefined])}
        />
      </div>
      {spares('white')}
    </div>
  );
}
