import { Chessground } from '@lichess-org/chessground';
import type { Api } from '@lichess-org/chessground/api';
import type { Color, Key, Piece } from '@lichess-org/chessground/types';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button } from '../ui/controls';
import { PieceIcon, ROLES } from '../ui/pieces';

/** What a press on a square does: drag the man there, remove it, or put a spare one down. */
type Tool = 'move' | 'remove' | Piece;

const samePiece = (a: Tool | undefined, b: Piece) => typeof a === 'object' && a.color === b.color && a.role === b.role;

export function EditorBoard({ placement, onChange }: { placement: string; onChange: (placement: string) => void }) {
  const [tool, setTool] = useState<Tool>('move');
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
  }, [placement]);

  function squareUnder(event: MouseEvent): Key | undefined {
    // The board may have moved since chessground last measured it.
    ground.current?.state.dom.bounds.clear();
    return ground.current?.getKeyAtDomPos([event.clientX, event.clientY]);
  }

  function paint(event: MouseEvent) {
    const [api, square] = [ground.current, squareUnder(event)];
    if (!api || !square || tool === 'move') return;
    const there = api.state.pieces.get(square);
    const removing = tool === 'remove' || (there && samePiece(tool, there));
    api.setPieces(new Map([[square, removing ? undefined : tool]]));
    onChange(api.getFen());
  }

  function drag(piece: Piece, event: MouseEvent | TouchEvent) {
    ground.current?.state.dom.bounds.clear();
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
      {/* Keyboards and screen readers edit the FEN field, which always shows this position. */}
      <div class="editor-board" aria-hidden="true" onPointerDown={(event) => squareUnder(event)}>
        <div ref={frame} />
        {tool !== 'move' && <div class="brush" onPointerDown={paint} />}
      </div>
      {spares('white')}
    </div>
  );
}
